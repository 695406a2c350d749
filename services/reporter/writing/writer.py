"""Writes the body of a briefing: outline, draft, check, close."""

from collections.abc import Sequence
from dataclasses import replace

from briefwire.errors import BudgetSpent, Failure, Refused
from briefwire.llm.client import ModelClient
from briefwire.schemas.layout import Layout
from briefwire.schemas.setback import Setback
from briefwire.services.reporter.research import Body, Quote, Research
from briefwire.services.reporter.writing import outline
from briefwire.services.reporter.writing.calls import together
from briefwire.services.reporter.writing.composing import Composer
from briefwire.services.reporter.writing.desk import Desk
from briefwire.services.reporter.writing.drafting import Commission, draft
from briefwire.services.reporter.writing.drafts import Draft, Note, Part
from briefwire.services.reporter.writing.headings import Headings
from briefwire.services.reporter.writing.judging import Hearing
from briefwire.services.reporter.writing.layouts import layout_for, with_questions
from briefwire.services.reporter.writing.sizing import Scale


async def write(
    research: Research,
    quotes: Sequence[Quote],
    client: ModelClient,
    *,
    layout: Layout | None = None,
) -> Body:
    """The document, in which every statement is a quote or has passed both code and judge.

    A model's failure costs only its section, which falls back to quotes. Raises `Failure` if
    nothing that the model wrote survives, and `Refused` as it comes.
    """
    layout = layout or layout_for(research)
    desk = Desk(research, quotes, min(client.window("medium"), client.window("large")))
    scale = Scale.within_means(desk, client, layout)
    layout, parts, setbacks = await _outline(scale, layout)
    headings = Headings(desk, layout, parts)
    hearings = await _draft_body(scale, parts, headings)
    drafts = await _check_and_close(scale, layout, hearings)
    body = Composer(desk, layout, headings, drafts).body()
    if all(statement.check == "quoted" for statement in body.statements):
        raise _nothing_survived(body, drafts)
    return replace(body, setbacks=(*setbacks, *headings.setbacks, *body.setbacks))


async def _outline(scale: Scale, layout: Layout) -> tuple[Layout, list[Part], list[Setback]]:
    parts, setbacks = [], []
    try:
        parts = await outline.model_outline(scale.desk, layout, scale.quotes, scale.client)
    except Refused:
        raise
    except Failure as failure:
        layout = with_questions(layout)
        text = f"The outline failed, so the evidence is set out by sub-question: {failure}"
        setbacks.append(Setback.of(failure, text))
    placed = {quote.id for part in parts for quote in part.quotes}
    rest = [quote for quote in scale.quotes if quote.id not in placed]
    return layout, parts + outline.plain_outline(scale.desk, layout, rest), setbacks


async def _draft_body(scale: Scale, parts: list[Part], headings: Headings) -> list[Hearing]:
    desk, calls = scale.desk, scale.body_calls(parts)
    titles = list(dict.fromkeys(part.heading or part.section.title for part in parts))
    weights = [scale.writing_share(call) for call in calls]
    translator, *writers = scale.client.split([max(weights) * bool(headings.missing), *weights])

    async def write_call(n: int, client: ModelClient) -> Hearing:
        drafts = await draft(desk, Commission(f"write-{n}", calls[n - 1], others=titles), client)
        return Hearing(desk, f"write-{n}", drafts)

    work = (write_call(n, client) for n, client in enumerate(writers, 1))
    done = await together(headings.translate(translator), *work)
    return [hearing for hearing in done if hearing]


async def _check_and_close(scale: Scale, layout: Layout, hearings: list[Hearing]) -> list[Draft]:
    """The closing sections are written while the body's failed lines are mended.

    A quick run does not wait for the body's judge either. That saves a call in series and risks
    nothing, as closing statements are checked against their own quotes.
    """
    weights = [scale.judging_share([found.part for found in one.drafts]) for one in hearings]
    if scale.desk.research.request.depth != "quick":
        judges = zip(hearings, scale.client.split(weights), strict=True)
        await together(*(hearing.judge(client) for hearing, client in judges))
        weights = [
            weight * hearing.is_open for weight, hearing in zip(weights, hearings, strict=True)
        ]
    body = [found for hearing in hearings for found in hearing.drafts]
    notes = _notes(body)
    calls = scale.closing_calls(layout) if notes else []
    weights += [scale.writing_share(call) + scale.judging_share(call) for call in calls]
    shares = scale.client.split(weights) if any(weights) else []

    async def close(n: int, client: ModelClient) -> list[Draft]:
        commission = Commission(
            f"close-{n}", calls[n - 1], notes=notes, note_tokens=scale.note_tokens
        )
        drafts = await draft(scale.desk, commission, client)
        await Hearing(scale.desk, commission.step, drafts, notes).settle(client)
        return drafts

    done = await together(
        *(hearing.settle(client) for hearing, client in zip(hearings, shares, strict=False)),
        *(close(n, client) for n, client in enumerate(shares[len(hearings) :], 1)),
    )
    return body + [found for drafts in done for found in drafts or ()]


def _notes(body: list[Draft]) -> list[Note]:
    """What the body says so far. A part with no line left speaks through its quotes, so that a
    verdict never hears only one side. There are none if no part has a line left."""
    notes, any_written = [], False
    for found in body:
        part = found.part
        passed = (
            line for line in found.lines if line.approved or not (line.fault or found.failure)
        )
        said = [(line.text, line.cites) for line in passed]
        any_written |= bool(said)
        said = said or [(quote.text, (quote.id,)) for quote in part.quotes]
        under = part.heading or part.section.title
        notes += [Note(under, text, cites, rank) for rank, (text, cites) in enumerate(said)]
    return notes if any_written else []


def _nothing_survived(body: Body, drafts: list[Draft]) -> Failure:
    cause = next((found.failure for found in drafts if found.failure), None)
    tally, kind = body.tally, BudgetSpent if isinstance(cause, BudgetSpent) else Failure
    return kind(
        f"{cause or 'no statement that the model wrote passed its checks'} ({tally.drafted}"
        f" drafted, {tally.replaced} replaced by quotes, {tally.dropped} dropped)"
    )
