"""Finds the runs of lines that are tables. Distances are in ems."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from briefwire.documents.pdf.geometry import Line, Phrase, overlap, pitch
from briefwire.documents.tables.cells import is_figure, names_period
from briefwire.documents.wrapping import runs_on

MOST_HEADER_LINES = 9
LABEL_ZONE = 4
"""How far a row's label may be indented."""

_MOST_LINES_BETWEEN = 8
_WIDEST_ROW_GAP = 4.5
_WIDEST_HEADER_GAP = 2.6
_LONGEST_LABEL = 70


def table_runs(lines: Sequence[Line]) -> Iterator[range]:
    done = at = 0
    while at < len(lines):
        end = _end_of_run(lines, at) if len(lines[at]) > 1 else at
        if _is_table(lines[at:end]):
            yield range(_start_of_header(lines, done, range(at, end)), end)
            done = at = end
        else:
            at += 1


def has_figures(line: Line) -> bool:
    """Beside its label. A lone "(1)" is a footnote's mark."""
    values = [phrase.text for phrase in line[1:] or line]
    figures = [text for text in values if is_figure(text)]
    return len(figures) == len(values) or any(len(text) != 3 or text[0] != "(" for text in figures)


def _end_of_run(lines: Sequence[Line], start: int) -> int:
    """A table goes on through lines of one phrase, such as its sections, but not through prose."""
    end, left = start + 1, lines[start][0].left
    for at in range(start + 1, len(lines)):
        first, step = lines[at][0], pitch(lines[at - 1], lines[at])
        if step > _WIDEST_ROW_GAP or at - end > _MOST_LINES_BETWEEN:
            break
        if len(lines[at]) > 1:
            end, left = at + 1, min(left, first.left)
            continue
        is_at_left = first.left < left + LABEL_ZONE * first.size
        if is_at_left and (_is_prose(first, lines[end - 1]) or _is_next_title(lines, at)):
            break
        is_wrapped = is_figure(first.text) or first.text[0].islower() or not is_at_left
        end += end == at and step < 1.5 and is_wrapped
    return end


def _is_prose(phrase: Phrase, row: Line) -> bool:
    values = row[1] if len(row) > 1 and is_figure(row[1].text) else row[-1]
    crosses = phrase.right > values.left + phrase.size
    is_long = len(phrase.text) > _LONGEST_LABEL and not phrase.bold
    return crosses and (is_long or phrase.right > row[-1].right)


def _is_next_title(lines: Sequence[Line], at: int) -> bool:
    """Set off in larger type, or in bold with a line of words under it."""
    title, above, below = lines[at][0], lines[at - 1], lines[at + 1 : at + 2]
    if pitch(above, lines[at]) < 1.7 or not below or len(below[0]) < 2:
        return False
    has_words = not has_figures(below[0]) and not any(names_period(p.text) for p in below[0][1:])
    is_larger = title.size > 1.1 * above[0].size and has_figures(above)
    return is_larger or (title.bold and has_words)


def _is_table(lines: Sequence[Line]) -> bool:
    """Justified prose has wide gaps too, but they do not line up."""
    parted = [line for line in lines if len(line) > 1]
    if len(parted) == 1:
        label, *_, last = parted[0]
        return has_figures(parted[0]) and last.left - label.right > 3 * label.size
    aligned = sum(
        any(_share_a_gap(line, other) for other in parted[at + 1 : at + 3])
        for at, line in enumerate(parted)
    )
    return bool(aligned) and aligned >= (len(parted) - 1) / 2 and len(parted) >= len(lines) / 6


def _share_a_gap(one: Line, other: Line) -> bool:
    return any(
        overlap(a.right, b.left, c.right, d.left) > 0.5 * a.size
        for a, b in pairwise(one)
        for c, d in pairwise(other)
    )


def _start_of_header(lines: Sequence[Line], earliest: int, run: range) -> int:
    """Takes in the lone phrases above that stand over the figures, and a first label's start."""
    own = lines[run.start : run.stop]
    size = max(phrase.size for phrase in own[0])
    left, right = min(line[0].left for line in own), max(line[-1].right for line in own)
    labelled = [line for line in own if len(line) > 1 and line[0].left < left + 8 * size] or own
    values = sorted(line[:2][-1].left for line in labelled)[len(labelled) // 4]
    start = run.start
    for at in reversed(range(max(earliest, start - MOST_HEADER_LINES), start)):
        phrase = lines[at][0]
        if pitch(lines[at], lines[at + 1]) > _WIDEST_HEADER_GAP or phrase.size > 1.3 * size:
            break
        is_title = abs(phrase.middle - (left + right) / 2) < 1.5 * size < values - phrase.left
        is_indented = phrase.left > max(values - 9 * size, left + LABEL_ZONE * size)
        is_over_values = phrase.right > values and is_indented and not is_title
        begins_label = start == at + 1 and runs_on(phrase.text, lines[start][0].text)
        if len(lines[at]) > 1 or is_over_values or (begins_label and phrase.right < values):
            start = at
        elif phrase.right > values or start - at > 2:
            break
    return start
