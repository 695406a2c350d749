"""Sample briefings. Every name, figure and address in them is invented."""

import hashlib
from datetime import date

from briefwire.schemas import briefing as b
from briefwire.schemas.page import Engagement, Mark, Search

TODAY = date(2026, 3, 9)
FAR_FROM_ANY_QUOTE = "This closing remark is private, and far from any quote."
LEAD_IN = "The figures below were gathered over the winter, and revised in February."
LEAD_OUT = "The method is set out in the appendix, with the raw readings for every site."


def rated(level, reason):
    return b.Rating(level=level, reason=reason)


SOURCES = {
    "lab": {
        "url": "https://www.gridlab.example/reports/home-batteries",
        "title": "Home batteries after three winters: a field study",
        "author": "Ines Varga",
        "published": date(2026, 2, 17),
        "via": "searxng",
        "credibility": rated("high", "A public research institute, with its method published."),
    },
    "maker": {
        "url": "https://voltara.example/pricing",
        "title": "Voltara Home: plans and pricing",
        "via": "tavily",
        "credibility": rated("medium", "The maker’s own page."),
    },
    "forum": {
        "url": "https://forum.example/item?id=41",
        "title": "Two years with a Kestrel Cell",
        "published": date(2026, 1, 22),
        "via": "hackernews",
        "engagement": Engagement(points=412, comments=230),
        "credibility": rated("low", "A discussion among anonymous users."),
    },
    "video": {
        "url": "https://video.example/watch?v=7",
        "title": "We pulled the plug on three batteries",
        "published": date(2026, 2, 2),
        "via": "youtube",
        "engagement": Engagement(views=1_284_000),
        "marks": (Mark(start=0, label="12:40", url="https://video.example/watch?v=7&t=760"),),
    },
    "file": {
        "url": "document:quotes/installer.pdf",
        "title": "",
        "marks": (Mark(start=0, label="p. 3"),),
    },
}
CONSULTED = (
    b.Consulted(id="copy", url="https://wire.example/a", title="Batteries tested", copy_of="lab"),
    b.Consulted(
        id="code",
        url="https://code.example/cellwatch",
        title="cellwatch: log a home battery",
        engagement=Engagement(stars=3204),
    ),
    b.Consulted(
        id="market",
        url="https://market.example/cells",
        title="Will cell prices fall this year?",
        engagement=Engagement(volume_usd=1_234_000, odds=0.62),
    ),
    b.Consulted(id="wall", url="https://daily.example/b", title="Storage", problem="A paywall."),
)
GAPS = (
    b.Gap(subject="How do they age after ten years?", reason="No study runs beyond three winters."),
    b.Gap(subject="arxiv", reason="No paper matched the queries.", kind="nothing"),
    b.Gap(subject="duckduckgo", reason="It asked us to slow down.", kind="rate_limited"),
    b.Gap(subject="reddit", reason="REDDIT_CLIENT_ID is not set.", kind="not_configured"),
)
COVERAGE = tuple(
    b.Coverage(
        id=f"q{n}", question=q, findings=f, sources=s, covered=s > 1, confidence=rated(*confidence)
    )
    for n, (q, f, s, *confidence) in enumerate(
        [
            ("What does each cost, installed?", 14, 4, "high", "Four independent sources agree."),
            ("How do they hold up in the cold?", 9, 3, "medium", "Three sources; one disagrees."),
            ("How do they age after ten years?", 0, 0, "low", "No source was found."),
        ]
    )
)
PROCESS = b.Process(
    rounds=2,
    stopped_because="The last round added nothing new.",
    searches=(
        Search(round=1, source="searxng", query="home battery cold test", outcome="found", hits=9),
        Search(round=1, source="arxiv", query="residential storage ageing", outcome="nothing"),
        Search(round=2, source="github", query="battery logs", outcome="failed", reason="HTTP 502"),
    ),
    pages_read=8,
    findings=b.Funnel(extracted=41, repeated=11, left_out=7, offered=23, cited=14),
    statements=b.Tally(drafted=24, rewritten=3, replaced=1, dropped=2),
    models={"small": "acme/mini", "large": "acme/grand"},
    seconds=94.2,
    review=b.WeakPoint(
        weakness="Ageing rests on no source.", remedy="Run again with --depth deep."
    ),
)


class Draft:
    """Builds a briefing whose quotes really are cut from their sources."""

    def __init__(self, sources=SOURCES):
        self.listings, self.texts, self.evidence, self.statements = sources, {}, [], []

    def cite(self, source, quote):
        text = self.texts.get(source, "") + f"{LEAD_IN} "
        self.texts[source] = f"{text}{quote} {LEAD_OUT}\n"
        key, span = f"e{len(self.evidence)}", {"start": len(text), "end": len(text) + len(quote)}
        self.evidence.append(b.Evidence(id=key, source=source, quote=quote, **span))
        return key

    def cite_under(self, source, *lines, part=None, locator=""):
        """Quotes the last line, or `part` of it. The others are its context."""
        text, spans = self.texts.get(source, ""), []
        for line in lines:
            text += f"{LEAD_IN}\n"
            spans.append(b.Stretch(start=len(text), end=len(text) + len(line)))
            text += f"{line}\n"
        self.texts[source] = f"{text}{LEAD_OUT}\n"
        key, quote = f"e{len(self.evidence)}", part or lines[-1]
        start = spans.pop().start + lines[-1].index(quote)
        place = {"start": start, "end": start + len(quote), "locator": locator}
        self.evidence.append(b.Evidence(id=key, source=source, quote=quote, context=spans, **place))
        return key

    def say(self, text, *evidence, check="checked", working=()):
        key = f"s{len(self.statements)}"
        self.statements.append(
            b.Statement(id=key, text=text, evidence=evidence, check=check, working=working)
        )
        return key

    def quote(self, source, text):
        return self.say(text, self.cite(source, text), check="quoted")

    def briefing(self, sections, /, **fields):
        texts = {key: text + FAR_FROM_ANY_QUOTE for key, text in self.texts.items()}
        sources = [
            b.Source(
                id=key,
                text=text,
                sha256=hashlib.sha256(text.encode()).hexdigest(),
                **self.listings[key],
            )
            for key, text in texts.items()
        ]
        usual = {
            "run": "7f3a9c21",
            "topic": "Which home battery is the best buy for a cold climate?",
            "category": "landscape",
            "status": "complete",
            "date": TODAY,
            "sections": [
                b.Section(title=title, blocks=blocks) for title, blocks in sections.items()
            ],
            "statements": self.statements,
            "evidence": self.evidence,
            "sources": sources,
            "consulted": CONSULTED,
            "gaps": GAPS,
            "coverage": COVERAGE,
            "confidence": rated(
                "medium", "Five independent sources, and they disagree on one point."
            ),
            "source_quality": "One of five sources is rated high. Two carry no date.",
            "process": PROCESS,
            "usage": b.Usage(
                model_calls=19, prompt_tokens=61_200, completion_tokens=7_450, cost_usd=0.084
            ),
        }
        return b.Briefing(**usual | fields)


LAYOUTS = {
    "product": "Executive Summary=summary,Quick Comparison=table,Detailed Reviews=detail,"
    "Verdict=list",
    "comparison": "At a Glance=table,By Option=detail,Head-to-Head=contrast,Best For=list",
    "howto": "Prerequisites=list,Quick Guide=summary,Step-by-Step=steps,Troubleshooting=detail",
    "factcheck": "The Claim=summary,Evidence For=detail,Evidence Against=contrast,Verdict=verdict",
    "landscape": "Executive Summary=summary,Key Findings=list,By Sub-Question=detail,"
    "Contradictions=contrast",
}


def _parts(d):
    cold = d.cite("lab", "At −15 °C the Voltara Home kept 91% of its rated capacity.")
    rival = d.cite("lab", "The Kestrel Cell kept 74% under the same conditions.")
    price = d.cite("maker", "Voltara Home costs $9,000, installed.")
    cheap = d.cite("file", "Kestrel Cell, supplied and fitted: $6,000.")
    switch = d.cite("video", "the Voltara took over in under a second")
    summary = [
        d.say("The Voltara Home holds up best in the cold, keeping 91% of its capacity.", cold),
        d.say("The Kestrel Cell kept only 74% in the same field study.", rival),
        d.say("The Voltara costs $3,000 more.", price, cheap, working=("9,000 − 6,000 = 3,000",)),
    ]
    advice = "The premium pays only where the battery must stand in an unheated space."
    rows = {
        "Voltara Home": [d.say("$9,000", price), d.say("91%", cold), d.say("Under 1 s", switch)],
        "Kestrel Cell": [d.say("$6,000", cheap), d.say("74%", rival), None],
    }
    return {
        "summary": [
            b.Paragraph(statements=summary),
            b.Paragraph(statements=[d.say(advice, cold, rival, check="analysis")]),
        ],
        "table": [
            b.Table(
                columns=["Price, installed", "Capacity at −15 °C", "Switch-over"],
                rows=[b.Row(label=k, cells=[[c] if c else [] for c in v]) for k, v in rows.items()],
            )
        ],
        "detail": [
            b.Heading(text="Voltara Home"),
            b.Paragraph(
                statements=[d.say("In a filmed test it took over almost at once.", switch)]
            ),
            b.Excerpt(statement=d.quote("lab", "Heated packs lost least, at every site we saw.")),
        ],
        "list": [
            b.Items(
                items=[
                    [d.say("For a garage or a shed, the Voltara loses least.", cold)],
                    [d.quote("forum", "Indoors, mine has never missed a beat.")],
                ]
            )
        ],
        "steps": [
            b.Items(kind="steps", items=[[d.say("Ask for a fitted price.", cheap)], summary[:1]]),
            b.Excerpt(kind="code", statement=d.quote("forum", "cellwatch log \\\n  --every 60s")),
        ],
        "contrast": [
            b.Contrast(
                statements=[d.say("Owners report less loss than the study found.", rival)],
                sides=[
                    d.quote("lab", "Every Kestrel unit lost a fifth of its capacity in January."),
                    d.quote("forum", "My Kestrel lost nothing at all in January."),
                ],
            )
        ],
        "verdict": [b.Verdict(ruling="mixed", statements=[d.say("It depends on heating.", cold)])],
    }


def sample(category="product", **fields):
    draft = Draft()
    parts = _parts(draft)
    layout = dict(section.split("=") for section in LAYOUTS[category].split(","))
    sections = {title: parts[part] for title, part in layout.items()}
    return draft.briefing(sections, category=category, **fields)


def refreshed(**fields):
    """Has every kind of block, change and notice that a finished run can have."""
    draft = Draft()
    was, now = (f"Voltara Home costs {price}, installed." for price in ("$9,500", "$9,000"))
    changes = [
        b.Change(kind="new", source="video", before=None, after="It took over in a second."),
        b.Change(kind="changed", source="maker", before=was, after=now),
        b.Change(kind="contradicted", source="forum", before="All units fade.", after="Mine held."),
        b.Change(
            kind="withdrawn",
            source="gone",
            before="A grant covers a third.",
            after=None,
            title="Storage grants",
            url="https://grants.example/storage",
        ),
    ]
    usual = {
        "changed_since": date(2026, 3, 2),
        "changes": changes,
        "recency_days": 90,
        "focus": "Cost",
    }
    sections = {name.title(): blocks for name, blocks in _parts(draft).items()}
    return draft.briefing(sections, **usual | fields)


def quotes_only(**fields):
    draft = Draft()
    quotes = {
        "lab": "At −15 °C the Voltara Home kept 91% of its rated capacity.",
        "file": "Kestrel Cell, supplied and fitted: $6,000.",
        "forum": "Indoors, mine has never missed a beat.",
    }
    blocks = [b.Excerpt(statement=draft.quote(*pair)) for pair in quotes.items()]
    process = PROCESS.model_copy(update={"statements": b.Tally(), "models": {}})
    usual = {"quotes_only": True, "usage": b.Usage(), "process": process}
    return draft.briefing({"Key Findings": blocks}, **usual | fields)


def empty(status="no_evidence", **fields):
    process = b.Process(rounds=2, searches=PROCESS.searches[1:], review=PROCESS.review)
    usual = {"consulted": CONSULTED[-1:], "coverage": COVERAGE[-1:], "process": process}
    return Draft().briefing({}, status=status, confidence=None, source_quality="", **usual | fields)
