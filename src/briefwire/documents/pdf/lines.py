"""From a page's words to its lines, each cut into phrases at the wide gaps."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

from briefwire.documents.inline import Run, line_of
from briefwire.documents.lines import clean_line
from briefwire.documents.pdf.geometry import Leaf, Line, Phrase, Rule, Word
from briefwire.documents.wrapping import BROKEN_WORD
from briefwire.text.characters import RIGHT_TO_LEFT, RIGHT_TO_LEFT_LETTER

# In ems.
_SAME_LINE = 0.3
_SPACE = 0.13
_USUAL_SPACE = 0.28
_WIDE, _WIDEST = 0.62, 1.6

_LEFT_TO_RIGHT = re.compile(f"[^\\W{RIGHT_TO_LEFT}]|[٠-٩۰-۹]")
_NUMERAL = re.compile(r"[-−–—($€£]*[\d.,]*[)%]*")
_NOTE_MARK = re.compile(r"\(?(\d{1,3}|[a-z])\)?\.?")
_PRESENTATION_FORM = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]")
_left, _base = attrgetter("left"), attrgetter("base")


def lines_of(leaf: Leaf) -> list[Line]:
    words = sorted(leaf.words, key=_base)
    _seat_scripts(words, leaf.rules)
    words.sort(key=_base)
    rows = [_without_leaders(sorted(row, key=_left)) for row in _rows(words)]
    notes = _note_marks(rows)
    lines = ([phrase_of(part, notes) for part in _cut(row, leaf.uprights)] for row in rows if row)
    return [kept for line in lines if (kept := [phrase for phrase in line if phrase.text])]


def regrouped(phrases: Iterable[Phrase]) -> list[Line]:
    """The lines that these phrases make when no others are beside them."""
    lines: list[Line] = []
    for phrase in sorted(phrases, key=_base):
        if lines and phrase.base - lines[-1][0].base < _SAME_LINE * phrase.size:
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=_left) for line in lines]


def phrase_of(words: list[Word], notes: Container[str] = ()) -> Phrase:
    texts = _spaced(words)
    if RIGHT_TO_LEFT_LETTER.search(text := "".join(texts)):
        text = clean_line(_in_reading_order(words, texts))
    elif any(word.script != "level" for word in words):
        text = line_of((Run(t, w.script) for t, w in zip(texts, words, strict=True)), notes)
    else:
        text = clean_line(text.replace(BROKEN_WORD, "-"))
    if words[-1].text.endswith((BROKEN_WORD, "\xad")):
        text = text.rstrip("-\xad") + BROKEN_WORD
    longest = max(words, key=lambda word: len(word.text))
    bold = longest.bold and all(word.bold or not word.text[:1].isalpha() for word in words)
    right = max(word.right for word in words[-2:])
    return Phrase(text, words[0].left, right, longest.base, longest.size, bold, words)


def _spaced(words: Sequence[Word]) -> list[str]:
    texts, reach = [words[0].text], words[0].right
    for last, word in pairwise(words):
        gap = (word.left - reach) / word.size
        if word.right > reach:
            reach = word.right
        if word.script != "level":
            is_apart = gap > 0.2
        elif not (is_apart := gap > _SPACE) and word.spaced and word.order > last.order:
            is_apart = gap > -0.5 and not RIGHT_TO_LEFT_LETTER.match(word.text)
        texts.append(f" {word.text}" if is_apart else word.text)
    return texts


def _rows(words: Sequence[Word]) -> Iterator[list[Word]]:
    row: list[Word] = []
    for word in words:
        if (
            row
            and (drop := word.base - row[0].base)
            and drop > _SAME_LINE * min(word.size, row[0].size)
        ):
            yield row
            row = []
        row.append(word)
    yield row


def _seat_scripts(words: list[Word], rules: Sequence[Rule]) -> None:
    """Moves raised and lowered words onto the line of the word that they touch."""
    strips = [sorted(strip, key=_left) for _, strip in groupby(words, lambda w: round(w.base * 2))]
    bases = [strip[0].base for strip in strips]
    sizes = [max(word.size for word in strip) for strip in strips]
    for strip, base, size in zip(strips, bases, sizes, strict=True):
        near = range(bisect_left(bases, base - size), bisect_left(bases, base + 1.5 * size))
        for at in near:
            lift = (bases[at] - base) / sizes[at]
            if 0.12 < lift < 0.65 or -0.4 < lift < -0.08:
                _seat_on(strip, strips[at])
    scripts = [word for word in words if word.script != "level" and word.text.isdecimal()]
    for above, below in pairwise(sorted(scripts, key=lambda w: (w.base, w.left + w.right))):
        _join_fraction(above, below, rules)


def _seat_on(strip: Sequence[Word], hosts: Sequence[Word]) -> None:
    seated: Word | None = None
    for word in strip:
        if word.script != "level":
            continue
        at = bisect_left(hosts, word.left - 0.01, key=_left)
        host = next((one for one in hosts[max(at - 1, 0) : at + 1] if _is_script(word, one)), None)
        if seated and not host and word.left - seated.right < 0.5 * word.size < 0.45 * seated.size:
            word.script, word.base, word.size = seated.script, seated.base, seated.size
        elif host:
            word.script = "raised" if word.base < host.base else "lowered"
            word.base, word.size = host.base, host.size
        else:
            continue
        seated = word


def _is_script(word: Word, host: Word) -> bool:
    if host.script != "level" or len(word.text) > 16:
        return False
    lift = (host.base - word.base) / host.size
    after, before = (word.left - host.right) / host.size, (host.left - word.right) / host.size
    if word.size < 0.88 * host.size:
        is_near = -0.3 < after < 0.45 or (lift > 0 and -0.3 < before < 0.6)
        return (
            is_near and (0.12 < lift < 0.65 or -0.4 < lift < -0.08) and word.size > 0.3 * host.size
        )
    is_short = len(word.text) <= 3 and word.text[-1:].isdigit()
    return is_short and word.size <= host.size and abs(after) < 0.12 and 0.25 < lift < 0.65


def _join_fraction(one: Word, other: Word, rules: Sequence[Rule]) -> None:
    """One figure over another, with a bar between."""
    middle = (one.left + one.right) / 2
    if (
        one.script == other.script
        or one.base != other.base
        or not other.left < middle < other.right
    ):
        return
    bars = rules[bisect_left(rules, (one.base - one.size / 2,)) : bisect_left(rules, (one.base,))]
    if any(bar.start < middle < bar.end for bar in bars):
        above, below = (one, other) if one.script == "raised" else (other, one)
        above.text, below.text = f" {above.text}/{below.text}", ""
        above.script = below.script = "level"


def _without_leaders(row: list[Word]) -> list[Word]:
    """Nor the second copy of a word that is printed twice to look bold."""
    kept: list[Word] = []
    for is_dot, group in groupby(row, lambda word: word.text in (".", "..", "...", "…", "·")):
        words = list(group)
        if not (is_dot and len(words) > 3):
            kept += words
    twice = {
        id(b)
        for a, b in pairwise(kept)
        if a.text == b.text and 0 <= b.left - a.left < 0.08 * a.size
    }
    return [word for word in kept if id(word) not in twice] if twice else kept


def _note_marks(rows: Sequence[list[Word]]) -> set[str]:
    """Those that open a line raised, or in smaller type than the page's."""
    sizes = sorted(row[-1].size for row in rows if row)
    marks = set()
    for row in (row for row in rows if len(row) > 2):
        is_small = row[-1].size < 0.92 * sizes[len(sizes) * 2 // 3]
        if (is_small or row[0].script == "raised") and (mark := _NOTE_MARK.fullmatch(row[0].text)):
            marks.add(mark[1])
    return marks


def _cut(row: list[Word], uprights: Sequence[Rule]) -> Iterator[list[Word]]:
    gaps = [(word.left - last.right) / word.size for last, word in pairwise(row)]
    if not gaps or (max(gaps) < 0.4 and not uprights):
        yield row
        return
    between_words = sorted(
        gap
        for gap, word in zip(gaps, row[1:], strict=True)
        if word.text.isalpha() and _SPACE < gap < _WIDEST
    )
    # Justified text may have wide spaces, but then all of them are wide.
    usual = between_words[len(between_words) // 4] if len(between_words) > 3 else _USUAL_SPACE
    walls = [rule.at for rule in uprights if rule.start < row[0].base - 2 < rule.end]
    start = 0
    for at, gap in enumerate(gaps, 1):
        last, word = row[at - 1], row[at]
        is_walled = gap > 0.1 and any(last.right - 1 < wall < word.left + 1 for wall in walls)
        if is_walled or (gap > 0.4 and gap > _widest_space(last, word, usual)):
            yield row[start:at]
            start = at
    yield row[start:]


def _widest_space(last: Word, word: Word, usual: float) -> float:
    usual = max(usual, 0.6) if word.mono else usual
    if _NUMERAL.fullmatch(last.text) and _NUMERAL.fullmatch(word.text):
        return 1.5 * usual
    after_sentence = last.text.endswith((".", ":", "?", ",", ";", "”")) and word.text[:1].isalpha()
    return min(max(_WIDE, (3 if after_sentence else 1.9) * usual), _WIDEST)


def _in_reading_order(words: Sequence[Word], texts: Sequence[str]) -> str:
    """From the order on the page. Figures and Latin words keep theirs within an Arabic line."""
    units: list[str] = []
    for at, (word, text) in enumerate(zip(words, texts, strict=True)):
        is_ligature = (
            at and abs(word.left - words[at - 1].left) < 0.01 and RIGHT_TO_LEFT_LETTER.match(text)
        )
        if is_ligature:
            units[-1] = _ligature(units[-1] + text)
        elif len(text) > 1 and RIGHT_TO_LEFT_LETTER.match(word.text[:1]) and len(word.text) > 1:
            units += [" ", word.text]
        else:
            units += text
    kinds = [
        "L" if _LEFT_TO_RIGHT.match(u) else "R" if RIGHT_TO_LEFT_LETTER.match(u) else "N"
        for u in units
    ]
    pattern = "".join(kinds)
    is_mostly_latin = pattern.count("L") > 2 * pattern.count("R")
    island = "R(?:N*R)*" if is_mostly_latin else "L(?:N*L)*"
    for found in re.finditer(island, pattern):
        start, end = found.span()
        end += not is_mostly_latin and units[end : end + 1] == ["%"]
        units[start:end] = units[start:end][::-1]
    text = "".join(units if is_mostly_latin else units[::-1])
    return _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)


def _ligature(letters: str) -> str:
    """pdfium gives the letters of one glyph in either order. Lam and alef join only one way."""
    return letters[::-1] if re.fullmatch("[اأإآ]ل", letters) else letters
