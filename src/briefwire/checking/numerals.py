"""Reading one number, in digits or in words."""

import re
from functools import lru_cache

_ENGLISH = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    " fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
    " fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
# From two upwards. A dash holds the place of a number that is also a common word.
_ELSEWHERE = {
    "de": "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "es": "dos tres cuatro cinco seis siete ocho nueve diez once doce",
    "fr": "deux trois quatre cinq six sept huit - dix onze douze",
    "it": "due tre quattro cinque - sette otto nove dieci undici dodici",
    "nl": "twee drie vier vijf zes zeven acht negen tien elf twaalf",
    "pt": "dois três quatro cinco seis sete oito nove dez onze doze",
}
_HAN_DIGITS = {**{digit: n for n, digit in enumerate("零一二三四五六七八九")}, "两": 2, "〇": 0}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8, "億": 10**8}


def _counted(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + n * step for n, word in enumerate(words.split()) if word != "-"}


ORDINALS = _counted(_ORDINALS, 1)
_VALUES = {**_counted(_ENGLISH, 0), **_counted(_TENS, 20, 10), **ORDINALS, "a": 1}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}

_SMALL = "|".join(_ENGLISH.split())
_ONES = "|".join(_ENGLISH.split()[1:10] + _ORDINALS.split()[:9])
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS.split())})(?:[- ](?:{_ONES}))?|{_SMALL})(?=\b|fold)"
_SCALED = rf"(?:{_BELOW_100}|a)(?: (?:{'|'.join(_SCALES)})\b){{1,3}}"
IN_ENGLISH = (
    rf"\b(?:{_SCALED}(?: (?:and )?(?:{_SCALED}|{_BELOW_100})){{0,4}}|{_BELOW_100}"
    rf"|(?:{'|'.join(ORDINALS)})\b)"
)
IN_HAN = "[一二两三四五六七八九十][零〇一二两三四五六七八九十百千万亿億]{0,15}"
IN_DIGITS = (
    r"[0-9]{1,3}(?:[ '][0-9]{3}(?![0-9]|[.,][0-9]{3}))+(?:[.,][0-9]+)?"
    r"|[0-9]+(?:[.,·][0-9]+)*|(?<![\w.)])\.[0-9]+"
)
_WHOLE = re.compile(r"[0-9]*|[1-9][0-9]{0,2}(?:[.,][0-9]{2,3})*[.,][0-9]{3}")
_MOST_DIGITS = 14


def words_of(language: str) -> dict[str, int]:
    """The small numbers of a language other than English."""
    return _counted(_ELSEWHERE.get(language, ""), 2)


def from_english(words: str) -> int:
    total = current = 0
    for word in re.split("[- ]", words.casefold()):
        scale = _SCALES.get(word)
        if scale is None:
            current += _VALUES.get(word, 0)
        elif scale <= 100:
            current *= scale
        else:
            total, current = _scaled(total, current, scale), 0
    return total + current


def from_han(numeral: str) -> int:
    total = group = digit = 0
    for character in numeral:
        scale = _HAN_SCALES.get(character)
        if scale is None:
            digit = digit * 10 + _HAN_DIGITS[character]
        elif scale < 10**4:
            group, digit = group + (digit or 1) * scale, 0
        else:
            total, group, digit = _scaled(total, group + digit, scale), 0, 0
    return total + group + digit


def _scaled(total: int, group: int, scale: int) -> int:
    """A scale applies to the group before it, or else to all: "a thousand million"."""
    return total + group * scale if group else total * scale


@lru_cache(maxsize=4096)
def from_digits(digits: str, english: bool) -> tuple[tuple[float, float], ...]:
    """Each value that the digits can have, with the size of its last place.

    Outside English "1.234" has two. A version such as "2.4.1" has none, nor has a long id.
    """
    joined = re.sub("[ ']", "", digits).replace("·", ".")
    if sum(map(str.isdigit, joined)) > _MOST_DIGITS:
        return ()
    readings = []
    for point, comma in (".,", ",."):
        whole, _, decimals = joined.partition(point)
        if _WHOLE.fullmatch(whole) and point not in decimals and comma not in decimals:
            value = float(f"{whole.replace(comma, '')}.{decimals}0")
            readings.append((value, 10.0 ** -len(decimals)))
    return tuple(dict.fromkeys(readings[:1] if english else readings))
