"""The flags that describe a piece of research. The request checks their values."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Topic = Annotated[str, Argument(help="What to research: a subject, a question or a claim.")]
Focus = Annotated[str | None, Option(metavar="TEXT", help="What matters most to you about it.")]
Recency = Annotated[
    str | None, Option(metavar="PERIOD", help="Only what is this recent: 30d, 2mo, 1y.")
]
Documents = Annotated[
    list[str] | None,
    Option(metavar="PATH", help="Your own files or folders to search too. Repeatable."),
]
Sources = Annotated[
    list[str] | None,
    Option(metavar="A,B", help="Search only these. Default: all that are ready (see doctor)."),
]
Depth = Annotated[
    str | None, Option(metavar="quick|standard|deep", help="How much to read. Default: standard.")
]
MaxSources = Annotated[int | None, Option(metavar="N", help="Pages to read in each round.")]
Rounds = Annotated[int | None, Option(metavar="N", help="The most rounds of searching.")]
Review = Annotated[bool, Option("--review", help="Approve or edit the sub-questions first.")]
Angle = Annotated[
    list[str] | None,
    Option(metavar="NAME[:PROMPT]", help="Your own sub-question, for the planner's. Repeatable."),
]
Category = Annotated[
    str | None,
    Option(metavar="NAME", help="The layout: product, comparison, howto, factcheck, landscape."),
]
Language = Annotated[
    str | None, Option(metavar="CODE", help="The briefing's language. Default: the topic's.")
]
IncludeDomain = Annotated[
    list[str] | None, Option(metavar="D", help="Only pages from this domain. Repeatable.")
]
ExcludeDomain = Annotated[
    list[str] | None, Option(metavar="D", help="No pages from this domain. Repeatable.")
]
BudgetUsd = Annotated[float | None, Option(metavar="X", help="Never spend more dollars on models.")]
BudgetTokens = Annotated[int | None, Option(metavar="N", help="Never spend more tokens.")]
Timeout = Annotated[
    str | None, Option(metavar="TIME", help="Stop with what is found by then: 90s, 30m, 2h.")
]
Playbook = Annotated[
    str | None, Option(metavar="FILE", help="A TOML file of angles and sections to follow.")
]
Input = Annotated[
    list[str] | None, Option(metavar="NAME=VALUE", help="An input of the playbook. Repeatable.")
]
Fresh = Annotated[
    bool, Option("--fresh", "--force", help="Start anew: neither resume nor continue.")
]
Out = Annotated[Path, Option(metavar="FOLDER", help="Where to write the HTML, Markdown and JSON.")]
Json = Annotated[bool, Option("--json", help="Print the JSON in place of the paths.")]

DEFAULT_OUT = Path("research-output")


def given(**values: object) -> dict[str, object]:
    """Leaves out the flags that were not typed, so that the request's own defaults apply."""
    return {name: value for name, value in values.items() if value is not None}
