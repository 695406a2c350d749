"""A stand-in model, for measuring cost and time. It needs only the standard library.

It works from the prompt alone, knows no gold answers, writes as much as it is asked to, and always
asks for another round. It says nothing about how a briefing reads.
"""

import json
import re
import runpy
from pathlib import Path

ASPECTS = ("evidence for", "limits of", "figures on", "disputes over", "context of")
FOLLOW_UPS = ("results", "details", "analysis", "data", "review", "report", "study", "history")


def words(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\w{4,}", text.lower())))


def field(material: str, name: str) -> str:
    match = re.search(rf"^{name}:? (.*)$", material, re.MULTILINE)
    return match[1] if match else ""


def listed(material: str, name: str) -> list[str]:
    match = re.search(rf"^{name}:\n((?:\d+\. .*\n?)+)", material, re.MULTILINE)
    return re.findall(r"^\d+\. (.*)$", match[1], re.MULTILINE) if match else []


def plan(_: str, material: str) -> dict:
    topic = field(material, "Topic")
    asked = [part.strip() for part in re.split(r"(?<=\?) ", topic)]
    angles = [f"{angle} {topic}" for angle in listed(material, "Angles")]
    more = [
        f"What are the {aspect} {' '.join(words(asked[n % len(asked)])[-4:])}?"
        for n, aspect in enumerate(ASPECTS)
    ]
    return {
        "questions": [
            {
                "question": question,
                "queries": [" ".join(words(question)[:8]), " ".join(words(question)[-5:])],
                "keywords": " ".join(sorted(words(question), key=len)[-3:]),
                "terms": [],
                "sources": [],
            }
            for question in angles or [*asked, *more][: max(5, len(asked))]
        ],
        "category": "landscape",
        "criteria": ["Direct evidence on each question"],
    }


def reading_order(_: str, material: str) -> dict:
    return {"best": list(range(1, int(field(material, "Choose")) + 1))}


def findings(_: str, material: str) -> dict:
    questions = [set(words(question)) for question in listed(material, "Sub-questions")]
    scored = []
    for number, sentence in re.findall(r"^\[(\d+)\] (.*)$", material, re.MULTILINE):
        shares = [len(asked & set(words(sentence))) / (len(asked) + 3) for asked in questions]
        if max(shares) >= 0.2 and len(sentence) > 40:
            scored.append((-max(shares), int(number), shares.index(max(shares)) + 1, sentence))
    most = int(field(material, "At most").split()[0])
    return {
        "findings": [
            {
                "question": question,
                "sentences": [number],
                "claim": " ".join(sentence.split()[:12]),
                "certainty": "high" if -share > 0.35 else "medium",
            }
            for share, number, question, sentence in sorted(scored)[:most]
        ]
    }


def review(_: str, material: str) -> dict:
    made = field(material, "Searches made")
    fresh = [word for word in FOLLOW_UPS if f" {word};" not in f"{made};"] or list(FOLLOW_UPS)
    notes = re.findall(r"^- on [^:]*: (.*)$", material, re.MULTILINE)
    counts = [int(n) for n in re.findall(r"\d+", field(material, "Pages with evidence so far,"))]
    questions = list(enumerate(listed(material, "Sub-questions"), 1))
    thinnest = sorted(questions, key=lambda numbered: counts[numbered[0] - 1])[:3]
    return {
        "summary": " ".join(" ".join(notes).split()[:70]),
        "themes": words(" ".join(notes))[:4],
        "gaps": [
            {
                "question": number,
                "missing": "A second source",
                "queries": [f"{' '.join(words(question)[-6:])} {word}" for word in fresh[:2]],
            }
            for number, question in thinnest
        ],
    }


def subjects(_: str, material: str) -> dict:
    quotes = material.partition("Quotes:")[2]
    return {"names": list(dict.fromkeys(re.findall(r"(?<=[a-z,] )[A-Z][a-z]{3,}", quotes)))[:8]}


def relations(_: str, material: str) -> dict:
    news = enumerate(listed(material, "New"), 1)
    return {"relations": [{"new": n, "relation": "new", "earlier": 0} for n, _ in news]}


REPLIES = {
    "FoundSubjects": subjects,
    "QuoteRelations": relations,
    "ResearchPlan": plan,
    "ReadingOrder": reading_order,
    "PageFindings": findings,
    "RoundReview": review,
    # By path, so that this file also works outside the project.
    **runpy.run_path(str(Path(__file__).with_name("writing_replies.py")))["REPLIES"],
}


def step_of(body: dict) -> str:
    """The name of the reply that is asked for, whether by `response_format` or in the prompt."""
    if name := (body.get("response_format") or {}).get("json_schema", {}).get("name"):
        return name
    titles = re.findall(r'"title": "(\w+)"', json.dumps(body.get("format")) + instructions(body))
    return titles[-1] if titles else ""


def instructions(body: dict) -> str:
    return str(body["messages"][0].get("content"))


def reply(body: dict) -> str | None:
    answer = REPLIES.get(step_of(body))
    return answer and json.dumps(answer(instructions(body), body["messages"][-1]["content"]))
