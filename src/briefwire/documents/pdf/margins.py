"""Takes away what is no part of the text: running headers, page numbers and line numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from briefwire.documents.lines import is_page_number
from briefwire.documents.pdf.geometry import Box, Line
from briefwire.documents.pdf.lines import phrase_of
from briefwire.documents.tables.cells import is_figure, names_period
from briefwire.documents.tables.scale import split_scale
from briefwire.documents.wrapping import is_ended, runs_on

_PAGE_NUMBER = re.compile(r"^(\d{1,3})\b|\b(\d{1,3})(?: ?(?:of|/) ?\d+)?\W*$")
_EDGE_LINES = 3
_SET_OFF = 1.9
"""In ems, from one baseline to the next."""
_MARGIN = 0.12
_PLEADING_LINES = 20


def split_margins(pages: Sequence[list[Line]], boxes: Sequence[Box]) -> list[list[str]]:
    """Removes the running lines. Returns for each page those that it is the first to have."""
    edges = [dict(_edges(lines, number)) for number, lines in enumerate(pages, 1)]
    counts = Counter(shape for page in edges for shape in set(page.values()))
    least = max(min(3, len(pages)), 0.3 * len(pages), 2)
    running = {
        shape for shape, count in counts.items() if count >= least or ("<" in shape and count > 2)
    }
    seen, firsts = set[str](), []
    for lines, shapes, box in zip(pages, edges, boxes, strict=True):
        repeated = {at for at, shape in shapes.items() if shape in running}
        numbered = {at for at in shapes if _is_page_number(lines, at, at in repeated, box)}
        top = _furniture(lines, range(len(lines)), repeated, numbered)
        bottom = _furniture(lines, range(len(lines))[::-1], repeated, numbered)
        gone = sorted({*top, *bottom})
        firsts.append(
            [_text(lines[at]) for at in gone if at not in numbered and shapes[at] not in seen]
        )
        seen.update(shapes[at] for at in gone)
        for at in reversed(gone):
            del lines[at]
    return firsts


def _edges(lines: Sequence[Line], number: int) -> Iterator[tuple[int, str]]:
    """The first and last lines, written so that they are equal if they count with the pages."""

    def offset(figure: re.Match[str]) -> str:
        return f"<{int(figure[1] or figure[2]) - number}>"

    for at in {*range(len(lines))[:_EDGE_LINES], *range(len(lines))[-_EDGE_LINES:]}:
        texts = [phrase.text for phrase in lines[at]]
        is_of_table = len(texts) > 3 or any(
            sum(map(is_one, texts)) > 1 for is_one in (is_figure, names_period)
        )
        if not is_of_table and not split_scale(texts[0])[0]:
            yield at, _PAGE_NUMBER.sub(offset, _text(lines[at]))


def _is_page_number(lines: Sequence[Line], at: int, counts_up: bool, box: Box) -> bool:
    text = _text(lines[at])
    if len(text) > 16 or not is_page_number(text) or at not in (0, len(lines) - 1):
        return False
    place = (lines[at][0].base - box.top) / (box.bottom - box.top)
    is_alone = len(lines) > 1 and _gap(lines, at, 1 if at == 0 else at - 1) > _SET_OFF
    in_margin = is_alone and not _MARGIN < place < 1 - _MARGIN and re.fullmatch(r"\d{1,3}", text)
    return counts_up or text[0].isalpha() or bool(in_margin)


def _furniture(
    lines: Sequence[Line], inwards: range, repeated: set[int], numbered: set[int]
) -> range:
    """A line that repeats may be content, as a verdict on each form is. Furniture stands off."""
    count = 0
    for depth, (at, following) in enumerate(pairwise(inwards), 1):
        if at not in repeated and at not in numbered:
            break
        cuts_sentence = at < following and _text(lines[following])[0].islower()
        if at in numbered or cuts_sentence or _gap(lines, at, following) > _SET_OFF:
            count = depth
    if inwards.step > 0 and len(lines) > 1 and not count and 0 in repeated:
        count = int(not is_ended(_text(lines[0])) and runs_on(_text(lines[0]), _text(lines[1])))
    return inwards[:count]


def _gap(lines: Sequence[Line], at: int, other: int) -> float:
    one, two = lines[at][0], lines[other][0]
    return abs(one.base - two.base) / min(one.size, two.size)


def _text(line: Line) -> str:
    return " ".join(phrase.text for phrase in line)


def without_line_numbers(lines: list[Line]) -> list[Line]:
    """Of bills, transcripts and preprints. They count through sentences, as a list's do not."""
    for side in (0, -1):
        numbered = [line for line in lines if _edge_word(line, side).isdecimal()]
        if len(numbered) < 3:
            continue
        edge = sorted(line[side].words[side].right for line in numbered)[len(numbered) // 2]
        numbered = [n for n in numbered if abs(n[side].words[side].right - edge) < n[side].size]
        if _are_line_numbers(numbered, lines, side):
            for line in numbered:
                rest = line[side].words[1:] if side == 0 else line[side].words[:-1]
                if rest:
                    line[side] = phrase_of(rest)
                else:
                    del line[side]
            lines = [line for line in lines if line]
    return lines


def _are_line_numbers(numbered: Sequence[Line], lines: Sequence[Line], side: int) -> bool:
    numbers = [int(_edge_word(line, side)) for line in numbered]
    steps = Counter(after - before for before, after in pairwise(numbers))
    if len(numbers) < 3 or max(steps[1], steps[5]) < 0.8 * steps.total():
        return False
    first, last = numbered[0][0].base, numbered[-1][0].base
    spanned = [line for line in lines if first <= line[0].base <= last]
    if steps[5] > steps[1] and len(spanned) < 3 * len(numbered):
        return False
    ids = {id(line) for line in numbered}
    texts, columned = [], 0
    for line in spanned:
        words = [word.text for phrase in line for word in phrase.words]
        texts.append(
            " ".join((words[1:] if side == 0 else words[:-1]) if id(line) in ids else words)
        )
        columned += len(line) > 2
    pairs = [(text, following) for text, following in pairwise(texts) if text and following]
    cut = sum(runs_on(*pair) and pair[0].count(" ") > 3 for pair in pairs)
    is_pleading = numbers[0] == 1 and _PLEADING_LINES <= len(numbers) <= 28 and cut
    return (
        columned < len(spanned) / 2 and bool(pairs) and (cut >= len(pairs) / 4 or bool(is_pleading))
    )


def _edge_word(line: Line, side: int) -> str:
    return line[side].words[side].text[:6]
