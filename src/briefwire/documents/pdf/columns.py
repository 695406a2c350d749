"""Puts columns of prose in reading order, and leaves the columns of a table side by side."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from statistics import median

from briefwire.documents.pdf.geometry import Line, Phrase
from briefwire.documents.pdf.lines import regrouped
from briefwire.documents.tables.cells import is_figure
from briefwire.documents.wrapping import is_ended
from briefwire.text.characters import RIGHT_TO_LEFT_LETTER

_FEWEST_LINES = 3
_PROSE_CHARACTERS = 22
_MOST_GUTTERS = 6


def regions_of(lines: list[Line]) -> Iterator[list[Line]]:
    """Parts of the page in reading order, each of which is read from top to bottom."""
    for gutter in _gutters(lines):
        bands = [list(band) for _, band in groupby(lines, partial(_crosses, gutter=gutter))]
        sides = [_sides(band, gutter) for band in bands]
        if not any(sides):
            continue
        for is_split, group in groupby(zip(bands, sides, strict=True), lambda pair: bool(pair[1])):
            if is_split:
                yield from (r for _, parts in group for part in parts for r in regions_of(part))
            else:
                yield from regions_of([line for band, _ in group for line in band])
        return
    if lines:
        yield lines


def _gutters(lines: Sequence[Line]) -> list[float]:
    """Just left of where many lines of prose begin, or just right of where they end."""
    if len(lines) < _FEWEST_LINES:
        return []
    prose = [phrase for line in lines for phrase in line if _is_wordy(phrase)]
    left, right = min(line[0].left for line in lines), max(line[-1].right for line in lines)
    edges = Counter(round(p.left) - 2 for p in prose if p.left > left + 6 * p.size)
    edges.update(round(p.right) + 2 for p in prose if p.right < right - 6 * p.size)
    return [edge for edge, count in edges.most_common(_MOST_GUTTERS) if count >= 2]


def _crosses(line: Line, gutter: float) -> bool:
    return any(phrase.left < gutter < phrase.right for phrase in line)


def _sides(band: list[Line], gutter: float) -> list[list[Line]]:
    """The band's parts in reading order, if it has columns at this gutter."""
    if len(band) < _FEWEST_LINES or _crosses(band[0], gutter):
        return []
    # A table may lie over the columns, with a gap of its own at the gutter.
    start = next((at for at, line in enumerate(band) if all(map(_is_wordy, line))), 0)
    start = start if sum(_is_row(line, gutter) for line in band[:start]) > max(1, start / 2) else 0
    above, band = band[:start], band[start:]
    left = regrouped(p for line in band for p in line if p.left < gutter)
    right = regrouped(p for line in band for p in line if p.left >= gutter)
    if min(len(left), len(right)) < 2 or not _are_columns(left, right):
        return []
    is_reversed = RIGHT_TO_LEFT_LETTER.search(right[0][-1].text) and RIGHT_TO_LEFT_LETTER.search(
        left[0][0].text
    )
    return [above, right, left] if is_reversed else [above, left, right]


def _is_row(line: Line, gutter: float) -> bool:
    """It has figures on both sides."""
    return len({phrase.left < gutter for phrase in line if is_figure(phrase.text)}) == 2


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    inner = [line[-1] for line in left], [line[0] for line in right]
    (left_width, left_flow), (right_width, right_flow) = map(_prose, inner)
    drawn = sorted((p.words[0].order, side) for side, phrases in enumerate(inner) for p in phrases)
    crossings = sum(one[1] != other[1] for one, other in pairwise(drawn))
    if min(left_flow, right_flow) >= 0.4:
        return crossings <= 3 or 0.7 < left_width / right_width < 1.43
    flowing = max(left_flow * (len(left) - 1), right_flow * (len(right) - 1))
    if crossings > 3 or max(left_flow, right_flow) < 0.3 or flowing < _FEWEST_LINES:
        return False
    # Drawn one after the other, beside prose. A table's labels and figures would share lines.
    bases = {round(phrase.base) for phrase in inner[0]}
    beside = [p for p in inner[1] if round(p.base) in bases]
    return (
        right_flow >= 0.3
        or sum(is_figure(p.text) or len(p.text) < 3 for p in beside) < len(inner[1]) / 2
    )


def _prose(phrases: Sequence[Phrase]) -> tuple[float, float]:
    """A column's width, and the share of its lines that fill it and run on into the next."""
    wordy = [phrase for phrase in phrases if _is_wordy(phrase)]
    if len(wordy) < 2:
        return 1, 0
    widths = sorted(phrase.right - phrase.left for phrase in wordy)
    width = median(widths[len(widths) // 2 :])
    flowing = sum(
        _is_wordy(phrase)
        and phrase.right - phrase.left > 0.75 * width
        and following.base - phrase.base < 2.2 * phrase.size
        and not is_ended(phrase.text)
        and not following.text[0].isupper()
        for phrase, following in pairwise(phrases)
    )
    return width, flowing / (len(phrases) - 1)


def _is_wordy(phrase: Phrase) -> bool:
    return len(phrase.text) >= _PROSE_CHARACTERS or phrase.right - phrase.left > 11 * phrase.size
