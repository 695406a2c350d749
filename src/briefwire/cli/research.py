from briefwire.cli.flags import DEFAULT_OUT, Json, Out, ResearchFlags, Topic, with_research_flags


@with_research_flags()
def research(topic: Topic, flags: ResearchFlags, out: Out = DEFAULT_OUT, json: Json = False) -> int:
    """The same command again resumes an unfinished run. Exits with 0 for a briefing, 1 for a
    failed or cancelled run, 2 for bad usage and 3 when there is no evidence.
    """
    from briefwire.cli.follow import run_research  # Not for `--help`.

    fields = {"topic": topic, **flags.request_fields()}
    return run_research(fields, flags.documents or [], out, json)
