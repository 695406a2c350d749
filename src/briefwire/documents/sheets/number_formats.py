"""Shows a value as its Excel number format does: 0.123 as "12.3%", 1234567 as "1,235k".

Dates are written as ISO has them, since the order of day and month depends on the viewer's machine.
"""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from typing import NamedTuple

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|[eE][-+]0+|.', re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[\d.]+)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_PLACES = ("0", "#", "?")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


class _Section(NamedTuple):
    tokens: tuple[str, ...]
    condition: re.Match[str] | None


def shown(value: object, format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, format)
        case date():
            return _date(value, format)
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            sign = "-" if value.days < 0 else ""
            return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return "" if format == ";;;" else str(value)


def _date(value: date, format: str) -> str:
    letters = {token.lower() for token in _sections(format)[0].tokens}
    if "h" in letters and isinstance(value, datetime):
        return value.isoformat(" ", "seconds" if "s" in letters else "minutes")
    if "d" in letters:
        return f"{value:%Y-%m-%d}"
    return f"{value:%b %Y}" if "m" in letters else str(value.year)


@cache
def _sections(format: str) -> list[_Section]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [_Section(tuple(tokens), _CONDITION.search("".join(tokens))) for tokens in sections]


def _number(value: float, format: str) -> str:
    if format in ("General", "@", ""):
        return f"{value:.15g}"
    sections = _sections(format)
    if any(section.condition for section in sections):
        chosen, has_sign = next((s for s in sections if _holds(s, value)), sections[0]), False
    else:
        at = 1 if value < 0 else 2 if value == 0 else 0
        chosen, has_sign = (sections[at], True) if at < len(sections) else (sections[0], False)
    text = _filled(chosen.tokens, abs(value))
    # A loss that only its colour marks needs a sign here.
    is_coloured = has_sign and text == _filled(sections[0].tokens, abs(value))
    return f"-{text}" if value < 0 and text and (is_coloured or not has_sign) else text


def _holds(section: _Section, value: float) -> bool:
    test = section.condition
    return not test or _COMPARISONS[test[1]](value, float(test[2]))


def _filled(tokens: tuple[str, ...], value: float) -> str:
    places = [at for at, token in enumerate(tokens) if token in _PLACES or _is_exponent(token)]
    if not places:
        general = f"{value:.15g}"
        parts = (
            general if token.lower() in ("general", "@") else _literal(token) for token in tokens
        )
        return "".join(parts).strip()
    first, last = places[0] - (tokens[places[0] - 1] == "."), places[-1] + 1
    while tokens[last : last + 1] == (",",):
        last += 1
    digits = _digits("".join(tokens[first:last]), value * 100 ** tokens.count("%"))
    return "".join([*map(_literal, tokens[:first]), digits, *map(_literal, tokens[last:])]).strip()


def _digits(pattern: str, value: float) -> str:
    if "/" in pattern:
        return f"{value:.15g}"
    whole, _, fraction = re.split("[eE][-+]", pattern)[0].partition(".")
    decimals = sum(map(fraction.count, _PLACES))
    if re.search("[eE][-+]", pattern):
        return f"{value:.{decimals}E}"
    thousands = len(pattern) - len(pattern.rstrip(",")) + (whole.endswith(",") and bool(fraction))
    number = Decimal(f"{value:.15g}").scaleb(-3 * thousands)
    number = number.quantize(Decimal(1).scaleb(-decimals), context=_EXACT)
    left, _, right = f"{number:{',' if ',' in whole.rstrip(',') else ''}f}".partition(".")
    right = right.rstrip("0").ljust(fraction.count("0"), "0")
    left = left.zfill(whole.count("0")) if number or "0" in whole else ""
    return f"{left}.{right}" if right else left


def _is_exponent(token: str) -> bool:
    return token[:2].lower() in ("e+", "e-")


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1:
        return {'"': token[1:-1], "\\": token[1:], "_": ""}.get(token[0], "")
    return token
