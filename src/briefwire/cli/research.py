from briefwire.cli import options as flag


def research(
    topic: flag.Topic,
    focus: flag.Focus = None,
    recency: flag.Recency = None,
    documents: flag.Documents = None,
    sources: flag.Sources = None,
    depth: flag.Depth = None,
    max_sources: flag.MaxSources = None,
    rounds: flag.Rounds = None,
    review: flag.Review = False,
    angle: flag.Angle = None,
    category: flag.Category = None,
    language: flag.Language = None,
    include_domain: flag.IncludeDomain = None,
    exclude_domain: flag.ExcludeDomain = None,
    budget_usd: flag.BudgetUsd = None,
    budget_tokens: flag.BudgetTokens = None,
    timeout: flag.Timeout = None,
    playbook: flag.Playbook = None,
    input: flag.Input = None,
    fresh: flag.Fresh = False,
    out: flag.Out = flag.DEFAULT_OUT,
    json: flag.Json = False,
) -> int:
    """Research a topic and write a cited briefing.

    The same command again resumes an unfinished run. Exits with 0 for a briefing, 1 for a failed
    or cancelled run, 2 for bad usage and 3 when there is no evidence.
    """
    fields = flag.given(**locals())
    from briefwire.cli.playbooks import with_playbook
    from briefwire.cli.running import run_research

    for name in ("documents", "playbook", "input", "out", "json"):
        fields.pop(name, None)
    return run_research(with_playbook(fields, playbook, input), documents or [], out, json)
