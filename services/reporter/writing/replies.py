"""What the models answer with. Docstrings would be sent with each schema, so there are none."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from briefwire.llm.replies import at_most
from briefwire.schemas.briefing import Ruling

# In the schema only: a small model would else fill the list with the quotes themselves.
_Id = Annotated[str, Field(json_schema_extra={"pattern": "^e[0-9]{1,4}$"})]


class _Reply(BaseModel):
    model_config = ConfigDict(defer_build=True)


class OutlineGroup(_Reply):
    section: int
    heading: str = ""
    cites: list[_Id]


class BriefingOutline(_Reply):
    groups: list[OutlineGroup]


class _Sentence(_Reply):
    # The evidence comes first, so that the text is written from it and not the other way round.
    cites: Annotated[list[_Id], at_most(6)]
    working: Annotated[list[str], at_most(4)] = []
    text: str


class DraftLine(_Sentence):
    kind: Literal["fact", "analysis"] = "fact"


class DraftBlock(_Reply):
    part: int
    form: Literal["paragraph", "list", "steps", "code", "conflict"]
    lines: list[DraftLine]


class SectionDraft(_Reply):
    blocks: list[DraftBlock]


class VerdictDraft(_Reply):
    lines: list[DraftLine]
    ruling: Ruling


class DraftCell(DraftLine):
    row: str
    column: str


class TableDraft(_Reply):
    cells: list[DraftCell]


class StatementRuling(_Reply):
    id: str
    problem: str = ""
    supported: bool


class StatementRulings(_Reply):
    rulings: list[StatementRuling]


class StatementRewrite(_Sentence):
    id: str


class StatementRewrites(_Reply):
    rewrites: list[StatementRewrite]


class TranslatedHeadings(_Reply):
    headings: list[str]
