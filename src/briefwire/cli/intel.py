from typing import Annotated

from typer import Argument, Option

from briefwire.cli import options as flag
from briefwire.errors import UsageError


def intel(
    company: Annotated[str, Argument(help="The company whose competitors are studied.")],
    description: Annotated[str, Option(metavar="TEXT", help="What it does.")] = "",
    competitors: Annotated[
        str, Option(metavar="A,B", help="Its competitors. Default: a model finds them.")
    ] = "",
    industry: Annotated[str, Option(metavar="TEXT", help="Where to look for competitors.")] = "",
    geography: Annotated[str, Option(metavar="TEXT", help="The market that matters.")] = "",
    focus: flag.Focus = None,
    recency: flag.Recency = None,
    documents: flag.Documents = None,
    sources: flag.Sources = None,
    depth: flag.Depth = None,
    max_sources: flag.MaxSources = None,
    rounds: flag.Rounds = None,
    language: flag.Language = None,
    include_domain: flag.IncludeDomain = None,
    exclude_domain: flag.ExcludeDomain = None,
    budget_usd: flag.BudgetUsd = None,
    budget_tokens: flag.BudgetTokens = None,
    timeout: flag.Timeout = None,
    fresh: flag.Fresh = False,
    out: flag.Out = flag.DEFAULT_OUT,
    json: flag.Json = False,
) -> int:
    """Profile a company's competitors, compare them and recommend what to do.

    Run again, it says what each has changed. To watch it, give `watch add` the flags
    `--playbook intel --input company=NAME`.
    """
    fields = flag.given(**locals())
    from briefwire.cli.running import run_research
    from briefwire.models.endpoints import endpoints
    from briefwire.settings import load_settings

    if not company.strip():
        raise UsageError("the company's name is empty")
    settings = load_settings()
    if not (competitors.strip(", ") or settings.nats_url or endpoints(settings.environment)):
        raise UsageError("competitors: is needed, since no model is set that could find them")
    names = ("company", "description", "competitors", "industry", "geography")
    inputs = {name: value for name in names if (value := fields.pop(name))}
    for name in ("documents", "out", "json"):
        fields.pop(name, None)
    fields |= {"topic": f"Competitors of {company}", "playbook": "intel", "inputs": inputs}
    return run_research(fields, documents or [], out, json)
