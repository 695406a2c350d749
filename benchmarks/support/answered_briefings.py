"""Sample briefings of edition 2. Every name, figure and address in them is invented."""

from benchmarks.support.briefings import GAPS, PROCESS, SOURCES, Draft, rated
from briefwire.schemas import briefing as b

FILINGS = SOURCES | {
    "voltara": {"url": "document:voltara-2025-annual-report.pdf", "title": ""},
    "kestrel": {"url": "https://kestrel.example/investors/2025", "title": "Kestrel: 2025 results"},
}
SCALE = "(In Millions, Except per Share Data)"
SALES = (
    "Net sales | Fiscal Year 2025: $16,865.2 | Fiscal Year 2024: $15,740.4"
    f" | Fiscal Year 2023: $15,619.8 | {SCALE}"
)
COSTS = (
    "Cost of sales | Fiscal Year 2025: 11,108.4 | Fiscal Year 2024: 10,304.8"
    f" | Fiscal Year 2023: 10,052.0 | {SCALE}"
)
STOCK = "Current assets – Inventories | May 25, 2025: 1,559.3 | May 26, 2024: 1,642.2 | " + SCALE
SEGMENTS = (
    "Revenue 2025 | Home Storage: 4,210 | Grid Storage: 2,950 | Vehicles: 1,105 | Services: 640"
    " | Eliminations: (85) | Total: 8,820 | ($ in millions)"
)
EARNINGS = ("Item 8. Financial Statements", "Consolidated Statements of Earnings", SCALE)
DAYS = "Voltara held its inventory for 52.6 days on average in fiscal 2025."
AGEING = "How do they age after ten years?"


def _coverage(*rows):
    return [
        b.Coverage(
            id=f"q{n}",
            question=question,
            findings=0 if answered == "no" else 4,
            sources=0 if answered == "no" else 1,
            covered=answered == "yes",
            answered=answered,
            confidence=rated(level, reason),
        )
        for n, (question, answered, level, reason) in enumerate(rows, 1)
    ]


def _briefing(draft, answer, body, fields, title="Answer", **usual):
    ids = [key for block in answer for key in b.statement_ids(block)]
    sections = ({title: answer} if answer else {}) | body
    usual = {"edition": 2, "answered": "yes", "answer": ids, "source_quality": ""} | usual
    return draft.briefing(sections, **usual | fields)


def lookup(**fields):
    d = Draft(FILINGS)
    stock = d.cite_under("voltara", "Consolidated Balance Sheets", SCALE, STOCK, locator="p. 55")
    costs = d.cite_under("voltara", *EARNINGS, COSTS, locator="p. 53")
    mean = "(1559.3 + 1642.2) / 2 = 1600.75"
    answer = [d.say(DAYS, stock, costs, working=[mean, "365 * 1600.75 / 11108.4 = 52.6"])]
    steps = [
        d.say("Inventories were $1,559.3 million at the end of fiscal 2025.", stock),
        d.say("With the year before, they averaged $1,600.75 million.", stock, working=[mean]),
        d.say("Cost of sales was $11.1 billion.", costs),
    ]
    topic = "What were Voltara’s days of inventory in fiscal 2025?"
    sure = ("high", "The company’s audited statements.")
    return _briefing(
        d,
        [b.Paragraph(statements=answer)],
        {"Working": [b.Items(kind="steps", items=[[step] for step in steps])]},
        fields,
        topic=topic,
        category="answer",
        gaps=[],
        consulted=[],
        confidence=rated(*sure),
        coverage=_coverage((topic, "yes", *sure)),
    )


def fact_check(**fields):
    d = Draft(FILINGS)
    cold = d.cite_under(
        "lab",
        "Results",
        "Capacity in the cold",
        "The Voltara Home was left outdoors at −15 °C for a month.",
        "It kept 91% of its rated capacity.",
    )
    price = d.cite_under("maker", "Pricing", "Each plan includes fitting:", "Home costs $9,000.")
    rival = d.cite_under("file", "Kestrel Cell, supplied and fitted: $6,000.")
    rulings = [
        ("supported", "It keeps 90% of its capacity in frost", "It kept 91% at −15 °C.", [cold]),
        ("unsupported", "It is the cheapest", "The Kestrel Cell costs less.", [price, rival]),
        ("inconclusive", "It lasts twenty years", "The study ran for only a month.", [cold]),
    ]
    answer = [
        b.Verdict(ruling=ruling, claim=claim, statements=[d.say(text, *cited)])
        for ruling, claim, text, cited in rulings
    ]
    view = d.say("The premium pays only in an unheated space.", cold, price, check="analysis")
    return _briefing(
        d,
        answer,
        {"What it means": [b.Paragraph(statements=[view])]},
        fields,
        topic="The Voltara Home keeps 90% in frost, is the cheapest, and lasts twenty years",
        category="factcheck",
        coverage=_coverage(("Does it hold up in frost?", "yes", "medium", "One field study.")),
    )


def comparison(**fields):
    """Partly answered, and its first section holds more than the answer."""
    d = Draft(FILINGS)
    sales = d.cite_under("voltara", *EARNINGS, SALES, locator="p. 53")
    segments = d.cite_under("kestrel", "Results by segment", SEGMENTS)
    lead = d.say("Voltara sold nearly twice as much as Kestrel in 2025.", sales, segments)
    growth = d.say("7.1%", sales, working=["(16865.2 - 15740.4) / 15740.4 = 7.1%"])
    cells = {
        "Voltara": [[d.say("$16.9 billion", sales)], [d.say("$15.7 billion", sales)], [growth]],
        "Kestrel": [[d.say("$8.8 billion", segments)], [], []],
    }
    table = b.Table(
        columns=["Sales, 2025", "Sales, 2024", "Growth"],
        rows=[b.Row(label=name, cells=row) for name, row in cells.items()],
    )
    view = d.say("Kestrel leans on home storage.", segments, check="analysis")
    home = d.say("Home storage brought Kestrel $4,210 million.", segments)
    earlier = "What did Kestrel sell in 2024?"
    answer = [b.Paragraph(statements=[lead]), table]
    return _briefing(
        d,
        answer,
        {
            "At a Glance": [
                *answer,
                b.Heading(text="Segments"),
                b.Paragraph(statements=[home, view]),
            ]
        },
        fields,
        title="At a Glance",
        topic="Which sold more, and which grew faster: Voltara or Kestrel?",
        category="comparison",
        answered="partly",
        gaps=[b.Gap(subject=earlier, reason="Its results give only 2025."), *GAPS[1:]],
        coverage=_coverage(
            ("What did each sell in 2025?", "yes", "high", "Each company’s own report."),
            ("How fast did each grow?", "partly", "medium", "Only Voltara gives both years."),
            (earlier, "no", "low", "No source was found."),
        ),
    )


def unanswered(**fields):
    return _briefing(
        Draft(),
        [],
        {},
        fields,
        topic="How much capacity does a Kestrel Cell have left after ten years?",
        category="answer",
        status="no_evidence",
        answered="no",
        confidence=None,
        coverage=_coverage((AGEING, "no", "low", "No source was found.")),
    )


def best_quotes(**fields):
    d = Draft(FILINGS)
    rise = "Net sales rose 7 percent in fiscal 2025, led by home storage."
    quotes = {
        SALES: d.cite_under("voltara", *EARNINGS, SALES, locator="p. 53"),
        rise: d.cite_under("voltara", "Item 7. Management’s Discussion", rise, locator="p. 17"),
    }
    topic = "What were Voltara’s net sales in fiscal 2025?"
    return _briefing(
        d,
        [b.Excerpt(statement=d.say(text, key, check="quoted")) for text, key in quotes.items()],
        {},
        fields,
        topic=topic,
        category="answer",
        answered=None,
        quotes_only=True,
        confidence=None,
        gaps=[],
        consulted=[],
        usage=b.Usage(),
        process=PROCESS.model_copy(update={"statements": b.Tally(), "models": {}}),
        coverage=_coverage(
            (topic, None, "high", "Every word of the question is in one row."),
            ("What drove them?", None, "low", "One word of the question is in the quote."),
        ),
    )


SAMPLES = (lookup, fact_check, comparison, unanswered, best_quotes)
