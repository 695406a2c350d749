"""Equations as one line of ordinary characters, such as "(a + b)/2" and "10^6"."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from lxml.etree import _Element as Element

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_ONE_TERM = re.compile(r"[-−+]?(?:\d+(?:\.\d+)?|[^\W\d_]+)|\([^()]*\)|.?")
_SIGNS = dict.fromkeys((",", ";", " ", "\\", "quad", "qquad"), " ") | dict(
    re.findall(
        r"([a-z]+) (\S)",
        "times × cdot · pm ± mp ∓ div ÷ approx ≈ sim ∼ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ infty ∞ "
        "sum ∑ prod ∏ int ∫ partial ∂ to → rightarrow → ldots … cdots … dots … in ∈ "
        "circ ° lambda λ",
    )
)
_ONLY_STYLE = re.compile(
    r"left|right|(display|text|script)style|math[a-z]+|text(rm|it|bf)?|operatorname|[bB]igg?[lr]?|!"
)


def from_latex(source: str) -> str:
    """A command that is not known stays as it is written."""
    tokens = iter(_TOKEN.findall(source))
    groups = (_group(chain([first], tokens)) for first in tokens)  # Past a stray closing brace.
    return " ".join("".join(groups).split())


def _group(tokens: Iterator[str]) -> str:
    terms = [""]
    for token in tokens:
        if token == "}":
            break
        term = _term(token, tokens)
        if token == "^" and re.search(r".[-+/]", terms[-1]) and terms[-1][0] not in "_^":
            terms[-1] = _bracketed(terms[-1])
        # 4\frac{1}{2} is not 41/2.
        terms.append(f" {term}" if token.endswith("frac") and terms[-1][-1:].isalnum() else term)
    return "".join(terms)


def _term(token: str, tokens: Iterator[str]) -> str:
    def argument() -> str:
        return _term(next((one for one in tokens if not one.isspace()), ""), tokens).strip()

    name = token[1:]
    if token == "{":
        return _group(tokens)
    if token in ("^", "_"):
        return token + _bracketed(argument())
    if not token.startswith("\\"):
        return token
    if name in ("frac", "dfrac", "tfrac"):
        return _fraction(argument(), argument())
    if name == "sqrt":
        if (radicand := argument()) != "[":
            return f"√{_bracketed(radicand)}"
        degree = "".join(iter(lambda: next(tokens, "]"), "]"))
        return f"{_bracketed(argument())}^(1/{degree})"
    return "" if _ONLY_STYLE.fullmatch(name) else _sign(name)


def _sign(name: str) -> str:
    if name in _SIGNS or not name.isalpha():
        return _SIGNS.get(name, name)
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name}")
    return f"\\{name} "


def from_mathml(element: Element) -> str:
    name = str(element.tag).rpartition("}")[2].rpartition(":")[2]
    if name.startswith("annotation") or name == "mphantom" or not isinstance(element.tag, str):
        return ""
    parts = [from_mathml(child) for child in element]
    match name, parts:
        case "mfrac", [above, below]:
            return f" {_fraction(above, below)} "
        case "msup" | "mover", [base, power]:
            return f"{_bracketed(base)}^{_bracketed(power)}"
        case "msub" | "munder", [base, index]:
            return f"{base}_{_bracketed(index)}"
        case "msubsup" | "munderover", [base, index, power]:
            return f"{base}_{_bracketed(index)}^{_bracketed(power)}"
        case "mroot", [radicand, degree]:
            return f"{_bracketed(radicand)}^(1/{degree})"
        case "msqrt", _:
            return f"√{_bracketed(''.join(parts))}"
        case "mfenced", _:
            return f"({', '.join(parts)})"
        case "mtable" | "mtr", _:
            return f"[{', '.join(parts)}]"
    return (element.text or "").strip() + "".join(parts)


def _fraction(above: str, below: str) -> str:
    return f"{_bracketed(above)}/{_bracketed(below)}"


def _bracketed(term: str) -> str:
    return term if _ONE_TERM.fullmatch(term := term.strip()) else f"({term})"
