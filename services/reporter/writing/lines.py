"""Turns a model's sentences into lines, and runs the code checks on them."""

import re
from collections.abc import Collection, Iterable, Sequence

from briefwire.checking.statements import asserts_nothing_new, faults
from briefwire.services.reporter.writing.desk import Desk
from briefwire.services.reporter.writing.drafts import Line, Note
from briefwire.services.reporter.writing.replies import DraftLine
from briefwire.text.overlap import repeats

MOST_CITES = 6
MOST_CHARACTERS = 900
_LONGEST_LABEL = 80
_MOST_WORKING = 4

_CITATION = re.compile(r"\s*[\[(]\s*e\d+(?:[\s,;]+e\d+)*\s*[\])]")
_MARKDOWN = re.compile(r"\A(?:#{1,6}|[-*•>]) |\*\*")
_FINISHED = re.compile(r"(?<!\.\.)[.!?:。！？：।۔؟።։။។][\s\"'”’“»«)\]」』）]*\Z")
_NO_FULL_STOP = ("th", "lo")


def tidy(text: str) -> str:
    """One line of printable text, without the markup and citations that models add by habit."""
    printable = "".join(c for c in " ".join(text.split()) if c.isprintable() or c in "\u200c\u200d")
    return _MARKDOWN.sub("", _CITATION.sub("", printable)).strip()


def cited_ids(cites: Iterable[str], shown: Collection[str]) -> tuple[str, ...]:
    """The ids that the model was shown, however it wrote them. It made up the others."""
    ids = (
        f"e{n}"
        for cite in cites
        for n in re.findall(r"\be?([0-9]+)\b", cite.lower())
        if "/" not in cite
    )
    return tuple(name for name in dict.fromkeys(ids) if name in shown)


def label(desk: Desk, text: str, cites: Iterable[str]) -> str:
    """A model's heading for this evidence; empty if it says what neither that nor the topic do."""
    text, request = tidy(text), desk.research.request
    allowed = [request.topic, request.focus, *(ground.text for ground in desk.grounds(cites))]
    return text if len(text) <= _LONGEST_LABEL and asserts_nothing_new(text, allowed) else ""


def line_from(drafted: DraftLine, shown: Collection[str]) -> Line:
    return Line(
        text=tidy(drafted.text),
        cites=cited_ids(drafted.cites, shown)[:MOST_CITES],
        check="analysis" if drafted.kind == "analysis" else "checked",
        working=working_from(drafted.working),
    )


def working_from(lines: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(tidy, lines)))[:_MOST_WORKING]


def check_in_code(desk: Desk, line: Line, body: Sequence[Note] = ()) -> None:
    """Set the line's fault. No later step clears one, except by checking a rewrite here."""
    if not line.cites:
        line.fault = "it cites no evidence"
    elif len(line.text) > MOST_CHARACTERS:
        line.fault = "it is too long for one statement"
    elif not _is_whole(line, desk.language):
        line.fault = "it is not a whole sentence"
    elif not line.cell and any(repeats(line.text, note.text) for note in body):
        line.fault = "it repeats a sentence of the body; make the point in fewer, fresh words"
    else:
        line.fault = "; ".join(_faults(desk, line))


def _is_whole(line: Line, language: str) -> bool:
    if not any(character.isalnum() for character in line.text):
        return False
    return bool(line.cell or language[:2] in _NO_FULL_STOP or _FINISHED.search(line.text))


def _faults(desk: Desk, line: Line) -> list[str]:
    grounds = desk.grounds(line.cites)
    found = faults(line.text, grounds, desk.language)
    if found and line.working:
        return faults(line.text, grounds, desk.language, line.working)
    # Working that no figure needs has not been recomputed, so it must not be shown.
    line.working = ()
    return found
