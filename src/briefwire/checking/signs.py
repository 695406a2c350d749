"""Whether a statement keeps a figure's sign, in a minus or in words such as "fell"."""

import re

from briefwire.checking.figures import Figure
from briefwire.checking.units import CURRENCIES, PERCENT, POINTS

# In other languages the sign is left to the judge.
_LANGUAGES = ("en", "de", "es", "fr", "it", "nl", "pt")
_WORD_AFTER = 16
_DOWN = re.compile(
    r"\b(?:fell|fall|declin|decreas|drop|down|lower|less|fewer|below|under\b|minus|negativ|los[sti]"
    r"|lose|reduc|cut|shr[aiu]nk|contract|slip|slid|sank|dip|plung|plumm|collaps|crash|halv|retreat|trail|lag(?:s|ged)?\b|gap"
    r"|slump|tumbl|narrow|short|weak"
    r"|wors|deteriorat|erod|deficit|drag|headwind|unfavo|advers|offset|subtract|invers|smaller"
    r"|slow|compress|eas(?:ed|ing)|shed|hurt|cool|cold|cheaper|earlier|younger|behind|sav(?:e|ing)"
    r"|s[iu]nk|gesunken|fiel|gefallen|zurück|weniger|niedriger|geringer|unter\b|verlor"
    r"|verringer|schrumpf|nahm|abgenommen|abnahme|senk|gesenkt"
    r"|baiss|recul|chut|diminu|perte|perdu|moins|négati|inf[ée]rie?[ou]r|rédu"
    r"|ca[yíi]|baj[óoa]|dismin|descen|p[ée]rdid|perd[aei]|meno|redu|queda|recu|prejuízo"
    r"|cal[oa]|sces|rid[ou]|daal|gedaald|daling|lager|minder|kromp|afname|negatie)"
    r"|rückg[aä]ng|rückläufig|verlust|fehlbetrag|defizit|verlies",
    re.IGNORECASE,
)
_OUTFLOW = re.compile(
    r"\b(?:spen[dt]|paid|pay|outflow|outlay|used\b|burn|consum|cost|expen|capex|purchas|repurchas"
    r"|buyback|bought|acqui|invest(?:ed|ment)|repa[iy]|charge|(?<!pre-)(?<!after-)tax|dividend|deduct"
    r"|depreciat|amorti|impair|writ|provision|zahlte|dépens|gast|spes)"
    r"|ausgab|abfl[uü]ss|aufw[ae]nd|kosten|steuer|investition",
    re.IGNORECASE,
)
_RISE = (
    r"rose|risen|grew|grown|up|increased?|gain(?:ed)?|climbed|jumped|rise|stiegen?|stieg|wuchs"
    r"|anstieg|plus"
)
_PROFIT = r"profit|surplus|inflow|positive|gewinn|überschuss|bénéfice|beneficio|lucro|utile|winst"
_THEN = r"(?: (?:by|of|was|um|von|de|di|van|about|roughly|rund))* ?\+?[$€£¥₹]?\Z"
_RISES = re.compile(rf"\b(?:{_RISE})\b|improv|expand|higher|rais|surg|soar|erhöh", re.IGNORECASE)
_AFTER_A_RISE = re.compile(rf"\b(?:{_RISE}){_THEN}|\+[$€£¥₹]?\Z", re.IGNORECASE)
_AFTER_A_PROFIT = re.compile(rf"(?:{_PROFIT}){_THEN}", re.IGNORECASE)
_AFTER_A_LOSS = re.compile(rf"\b(?:lost|(?<![/(])loss){_THEN}", re.IGNORECASE)
_LOSS_IN_BRACKETS = re.compile(r"\(loss(?:es)?\)", re.IGNORECASE)
_BEFORE_A_RISE = re.compile(r" (?:increase|rise|higher)\b(?! in (?:the )?loss)", re.IGNORECASE)
_GAIN = re.compile(
    rf"{_PROFIT}|\b(?:earned|made|generated|provided|(?:net|operating|pre-?tax) (?:income|earnings)"
    r"|per share|eps|ebit|ebitda|cash flow|equity|retained)\b|ergebnis",
    re.IGNORECASE,
)
_INCOME = re.compile(r"\b(?:income|earnings|gains?)\b", re.IGNORECASE)
# Accounts print these in brackets because they subtract them.
_SUBTRACTED = re.compile(r"non-?controlling|minority|treasury|\bless\b|eliminat", re.IGNORECASE)
_COMPARES = re.compile(
    r"\b(?:than|difference|gap|apart|ahead|before|after|exceed\w*|als|differenz|unterschied)\b",
    re.I,
)


def is_negative(quoted: Figure) -> bool:
    """In a source, where a dash may also be a bullet or the middle of a range."""
    if quoted.cell:
        return quoted.negative or quoted.bracketed
    if quoted.bracketed and re.match(r"(?:US)?[$€£¥₹] ?\(|\([\d.,]+\) ?%", quoted.written):
        return True
    return quoted.negative and not re.search(r"(?:\n|[\d%] )\Z", quoted.lead)


def keeps_sign(stated: Figure, text: str, quoted: Figure, source: str, language: str) -> bool:
    """`text` is the statement with its label after it, and `source` is what was quoted."""
    if stated.negative:
        around = source[max(0, quoted.start - 80) : quoted.end + 40]
        said = quoted.cell.label if quoted.cell else around
        return quoted.negative or quoted.bracketed or _is_a_loss(said)
    if quoted.cell and not is_negative(quoted) and _LOSS_IN_BRACKETS.search(quoted.cell.label):
        return not _AFTER_A_LOSS.search(text[: stated.start][-40:])
    if not is_negative(quoted) or stated.bracketed or language not in _LANGUAGES:
        return True
    units = {reading.unit for reading in stated.readings}
    is_share = bool(units & {PERCENT, POINTS})
    if is_share or not (
        quoted.bracketed or units & CURRENCIES or (quoted.cell and quoted.cell.scale)
    ):
        return _says_it_fell(stated, text)
    # An outflow is printed as negative and spoken of as positive, so only a gain is wrong.
    label = quoted.cell.label if quoted.cell else ""
    if _SUBTRACTED.search(label):
        return True
    if _AFTER_A_PROFIT.search(text[: stated.start][-40:]) and not _DOWN.search(stated.lead):
        return bool(re.search(r"\b(?:reduc|cut|lower|hit|decreas)", text[: stated.start]))
    is_called_income = _INCOME.search(label) and not _is_a_loss(label)
    said = text[: stated.end + _WORD_AFTER] if re.search(r"\w{3}", text[: stated.start]) else text
    claims_gain = _GAIN.search(said) or (_INCOME.search(said) and not is_called_income)
    return not claims_gain or _is_a_loss(text)


def keeps_result_sign(stated: Figure, text: str, value: float, language: str) -> bool:
    """A difference may be taken either way round, so words of comparison excuse its sign."""
    if value >= 0 or stated.negative or stated.bracketed or language not in _LANGUAGES:
        return True
    is_amount = all(reading.unit != PERCENT for reading in stated.readings)
    is_outflow = is_amount and _OUTFLOW.search(text) and not _GAIN.search(text)
    return _says_it_fell(stated, text) or bool(is_outflow or _COMPARES.search(text))


def _is_a_loss(words: str) -> bool:
    return bool(_DOWN.search(words) or _OUTFLOW.search(words))


def _says_it_fell(stated: Figure, text: str) -> bool:
    before = text[: stated.start][-40:]
    rose = _AFTER_A_RISE.search(before) or _BEFORE_A_RISE.match(text, stated.end)
    # There are too many verbs of falling to list, so "by 5%" passes unless something rose.
    may_be_a_fall = re.search(r"\b(?:by|um) \Z", stated.lead) and not _RISES.search(before)
    return not rose and bool(_DOWN.search(text) or may_be_a_fall)
