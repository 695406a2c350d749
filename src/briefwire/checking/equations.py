"""Reads a line of working as people write it: "DIO = 365 × $1,600.75 ÷ 11,108.4 ≈ 52.6 days"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from briefwire.checking import numerals
from briefwire.checking.grounds import FORM
from briefwire.checking.spelling import normal
from briefwire.checking.units import SCALE, UNIT, scale_named, units_named

_SIGNS = str.maketrans("×·∙⋅÷–—[]{}", "****/--()()", "$€£¥₹`")
_EQUALS = re.compile(r"(=>|->|[=≈≃≅→⇒]+|, or |,? i\.e\.,? |, (?:which|rounded|about) )")
_EQUATIONS = re.compile(r";|\n|(?<=[\d%a-z])[,.] (?=[^=≈;]*[-+*/][^=≈;]*[=≈]|[A-Za-z][^=≈;]*=)")
_SAID_AGAIN = re.compile(r"([=≈] ?-?[\d.,]+) \((?:or |~)?([-+]?[\d.,]+ ?%)\)\W*\Z")
_RATE = re.compile(r" (?:per|pro|je|pour|por) 10{1,2}(?:[,. ]?000)*\b")
_RAISED = re.compile(r"[⁰¹²³⁴-⁹]+")
_REMARK = re.compile(
    r"(?<=[\w%)]) ?(?<![-+*/^] )(?<!\bx )(?<!\bx)(?<!sqrt)(?<!abs)\("
    r"(?=[^()]*[^\W\d])(?![^()]* [-+*/] )[^()]*\)"
    r"|(?<=[\d%a-wyz]) \((?:19|20)\d\d\)"
)
_TOKEN = re.compile(
    rf"(?P<number>{numerals.IN_DIGITS})(?: ?(?P<scale>{SCALE}))?"
    rf"(?: ?(?!x ?[\d(])(?P<unit>{UNIT}))?"
    r"(?:-[a-z]+|/(?=[a-z])[a-z]+)?"
    r"|(?P<sign>\*\*|[-+*/^()√]|(?<![a-z])x(?= ?[\d(])|\bsqrt\b|\babs\b)"
    r"|[^\W\d](?:\w|[-&/'.](?=[^\W\d]))*",
    re.IGNORECASE,
)
_YEAR_OF_A_LABEL = re.compile(
    rf"(?<=[^\W\d] )(?:19|20)\d\d\b(?![.,]\d)"
    rf"|(?<![\d.,])(?:19|20)\d\d(?= (?!{UNIT}|{SCALE})[^\W\d])",
    re.IGNORECASE,
)
_LONGEST_LINE = 600
_MOST_TOKENS = 160


class Number(NamedTuple):
    digits: float
    place: float = 1
    scale: int = 1
    unit: str = ""
    bracketed: bool = False


@dataclass(frozen=True)
class Operation:
    sign: str
    """One of + - * / ^, or "neg" or "abs", which ignore `right`."""
    left: "Term"
    right: "Term" = Number(0)  # noqa: RUF009


Term = Number | Operation


class Side(NamedTuple):
    """What stands between two equals signs."""

    text: str
    term: Term | None
    """None for a label or a formula in words."""
    is_rough: bool = False

    @property
    def number(self) -> Number | None:
        """Its signed value, if it is one number and computes nothing."""
        match self.term:
            case Number():
                return self.term
            case Operation("neg", Number() as number):
                return number._replace(digits=-number.digits)
        return None

    @property
    def computes(self) -> bool:
        return self.term is not None and self.number is None


def equations_in(line: str, english: bool) -> list[list[Side]]:
    """Each chain of equal sides. Where "1.234" has two values, `english` chooses."""
    plain = _RAISED.sub(lambda found: f"^{normal(found[0])}", line[:_LONGEST_LINE])
    plain = FORM.sub("", normal(plain).translate(_SIGNS))
    plain = re.sub(r"\|([^|]+)\|", r"abs(\1)", plain)
    chains = []
    for equation in _EQUATIONS.split(plain):
        parts = ["=", *_EQUALS.split(_SAID_AGAIN.sub(r"\1 ≈ \2", equation))]
        pairs = zip(parts[::2], parts[1::2], strict=True)
        chains.append([_side(text, sign != "=", english) for sign, text in pairs])
    return [chain for chain in chains if any(side.text for side in chain)]


def _side(text: str, is_rough: bool, english: bool) -> Side:
    is_rough = is_rough or bool(re.search(r"~|\b(?:about|approx|roughly|rund|ca)\b", text))
    # A colon ends a label, unless it divides, as in German.
    body = re.sub(r"(?<=[\d)]) : (?=[\d(])", " / ", text).rpartition(":")[2]
    body = _RATE.sub("", re.split(r"[<>≤≥]", body)[0])
    term = None
    for wording in (_YEAR_OF_A_LABEL.sub("", _REMARK.sub(" ", body)), _REMARK.sub(" ", body), body):
        term = term or _Parser(list(_tokens(wording, english))).whole()
    return Side(text.strip(), term, is_rough)


def _tokens(text: str, english: bool) -> Iterator[Number | str]:
    for token in _TOKEN.finditer(text):
        if token["sign"]:
            sign = token["sign"].lower()
            yield {"**": "^", "x": "*", "√": "sqrt"}.get(sign, sign)
        elif token["number"]:
            values = numerals.from_digits(token["number"], english=False)
            if not values:
                yield "?"
                continue
            scale, unit = token["scale"], token["unit"]
            # "5 m" is metres or millions, and the sums come out the same either way.
            unit = unit or ("m" if scale == "m" else "")
            yield Number(
                *values[0 if english else -1],
                scale=scale_named(scale) if scale else 1,
                unit=units_named(unit)[0] if unit else "",
            )


class _Parser:
    def __init__(self, tokens: list[Number | str]) -> None:
        self._waiting = tokens[::-1]

    def whole(self) -> Term | None:
        if len(self._waiting) > _MOST_TOKENS:
            return None
        try:
            term = self._sum()
        except SyntaxError:
            return None
        return None if self._waiting else term

    def _take(self, *signs: str) -> str:
        found = self._waiting and self._waiting[-1] in signs
        return str(self._waiting.pop()) if found else ""

    def _sum(self) -> Term:
        term = self._product()
        while sign := self._take("+", "-"):
            term = Operation(sign, term, self._product())
        return term

    def _product(self) -> Term:
        term = self._power()
        while sign := self._take("*", "/"):
            term = Operation(sign, term, self._power())
        return term

    def _power(self) -> Term:
        if sign := self._take("+", "-"):
            return self._power() if sign == "+" else Operation("neg", self._power())
        term = self._atom()
        return Operation("^", term, self._power()) if self._take("^") else term

    def _atom(self) -> Term:
        if self._take("sqrt"):
            return Operation("^", self._atom(), Number(0.5, 0.1))
        if self._take("abs"):
            return Operation("abs", self._atom())
        if self._take("("):
            term = self._sum()
            if not self._take(")"):
                raise SyntaxError
            return term._replace(bracketed=True) if isinstance(term, Number) else term
        if self._waiting and isinstance(token := self._waiting.pop(), Number):
            return token
        raise SyntaxError


def numbers_of(term: Term | None) -> list[Number]:
    if isinstance(term, Operation):
        is_unary = term.sign in ("neg", "abs")
        return numbers_of(term.left) + ([] if is_unary else numbers_of(term.right))
    return [term] if term else []
