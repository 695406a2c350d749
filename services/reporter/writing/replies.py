"""What the models answer with. Docstrings would be sent with each schema, so there are none."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

from briefwire.llm.replies import at_most
from briefwire.schemas.briefing import Answered, Ruling

MOST_CITES = 16
MOST_WORKING = 10


def _number(value: object) -> object:
    """A model with no schema writes "[#12]" or "s3". What is no number names nothing."""
    if not isinstance(value, str):
        return value
    return int(match[1]) if (match := re.fullmatch(r"\W*s?([0-9]{1,6})\W*", value)) else 0


Number = Annotated[int, BeforeValidator(_number)]


class _Reply(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Sentence(_Reply):
    # The evidence comes first, so that the text is written from it and not the other way round.
    cites: Annotated[list[Number], at_most(MOST_CITES)]
    working: Annotated[list[str], at_most(MOST_WORKING)] = []
    text: str


class DraftLine(_Sentence):
    kind: Literal["fact", "analysis"] = "fact"


class DraftBlock(_Reply):
    part: int
    heading: str = ""
    form: Literal["paragraph", "list", "steps", "code", "conflict"]
    lines: list[DraftLine]


class DraftCell(DraftLine):
    row: str
    column: str


class DraftTable(_Reply):
    part: int
    heading: str = ""
    cells: list[DraftCell]


class DraftRuling(_Reply):
    claim: str = ""
    lines: list[DraftLine]
    ruling: Ruling


class DraftOutcome(_Reply):
    question: int
    cites: Annotated[list[Number], at_most(MOST_CITES)] = []
    note: str = ""
    answered: Answered


class BriefingDraft(_Reply):
    questions: list[DraftOutcome] = []
    answered: Answered
    answer: list[DraftLine] = []
    rulings: list[DraftRuling] = []
    tables: list[DraftTable] = []
    blocks: list[DraftBlock] = []
    titles: list[str] = []


Judgement = Literal["supported", "confirmed", "repeat", "unsupported"]


class StatementRuling(_Reply):
    id: Number
    problem: str = ""
    ruling: Judgement


class StatementRulings(_Reply):
    rulings: list[StatementRuling]
    answers: Answered


class StatementRewrite(_Sentence):
    id: Number


class StatementRewrites(_Reply):
    rewrites: list[StatementRewrite]
