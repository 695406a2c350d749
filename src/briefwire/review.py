from collections.abc import Sequence

from pydantic import Field

from briefwire.schemas.base import Record
from briefwire.schemas.plan import Plan, SubQuestion
from briefwire.schemas.request import MAX_ANGLES, Words
from briefwire.validation import validated


class _Edit(Record):
    questions: tuple[Words, ...] = Field(min_length=1, max_length=MAX_ANGLES)


def edited_plan(plan: Plan, questions: Sequence[str]) -> Plan:
    """A reviewer's sub-questions. Those left as they were keep the queries planned for them."""
    texts = validated(_Edit, {"questions": questions}).questions
    known = {name: q for q in plan.questions for name in (q.heading, q.text)}
    kept = (known.get(text) or SubQuestion(id="", text=text, queries=(text,)) for text in texts)
    numbered = (q.model_copy(update={"id": f"q{n}"}) for n, q in enumerate(dict.fromkeys(kept), 1))
    return plan.model_copy(update={"questions": tuple(numbered)})
