from typing import Annotated

from typer import Argument, Option

from briefwire.cli.flags import DEFAULT_OUT, Json, Out, ResearchFlags, with_research_flags
from briefwire.cli.follow import run_research
from briefwire.errors import UsageError
from briefwire.llm.endpoints import endpoints
from briefwire.settings import load_settings


@with_research_flags(without=("review", "angle", "category", "playbook", "input"))
def intel(
    company: Annotated[str, Argument(help="The company whose competitors are studied.")],
    description: Annotated[str, Option(metavar="TEXT", help="What it does.")] = "",
    competitors: Annotated[
        str, Option(metavar="A,B", help="Its competitors. Default: a model finds them.")
    ] = "",
    industry: Annotated[str, Option(metavar="TEXT", help="Where to look for competitors.")] = "",
    geography: Annotated[str, Option(metavar="TEXT", help="The market that matters.")] = "",
    *,
    flags: ResearchFlags,
    out: Out = DEFAULT_OUT,
    json: Json = False,
) -> int:
    """Run again, it says what each has changed. To watch it, give `watch add` the flags
    `--playbook intel --input company=NAME`.
    """
    if not company.strip():
        raise UsageError("the company's name is empty")
    settings = load_settings()
    if not (competitors.strip(", ") or settings.nats_url or endpoints(settings.environment)):
        raise UsageError("competitors: is needed, since no model is set that could find them")
    inputs = {
        "company": company,
        "description": description,
        "competitors": competitors,
        "industry": industry,
        "geography": geography,
    }
    fields = flags.request_fields() | {
        "topic": f"Competitors of {company}",
        "playbook": "intel",
        "inputs": {name: value for name, value in inputs.items() if value},
    }
    return run_research(fields, flags.documents or [], out, json)
