"""Units and scales: how they are spelt, and how they convert."""

import re
from collections.abc import Iterable

PERCENT = "%"
POINTS = "pp"
BASIS_POINTS = "bp"
TIMES = "×"
CENTS = "cent"
ANY = "*"
"""The unit of a number that has one which code cannot see."""

# By dimension, each unit's size and its spellings. The first spelling is the unit's name.
_MEASURES: dict[str, list[tuple[float, str]]] = {
    "length": [
        (1e-9, "nm|nanometre|nanometer"),
        (1e-6, "μm|micrometre|micrometer|micron"),
        (0.001, "mm|millimetre|millimeter"),
        (0.01, "cm|centimetre|centimeter"),
        (1, "m|metre|meter"),
        (1000, "km|kilometre|kilometer"),
        (0.0254, "inch|inches"),
        (0.3048, "ft|foot|feet"),
        (0.9144, "yard|yd"),
        (1609.344, "mile|mi"),
    ],
    "mass": [
        (1e-9, "ng|nanogram"),
        (1e-6, "μg|mcg|ug|microgram"),
        (0.001, "mg|milligram"),
        (1, "g|gram"),
        (1000, "kg|kilogram|kilo"),
        (1e6, "tonne|ton"),
        (28.3495, "oz|ounce"),
        (453.592, "lb"),
    ],
    "volume": [
        (0.001, "ml|millilitre|milliliter"),
        (0.1, "dl|decilitre|deciliter"),
        (1, "litre|liter|l"),
        (3.78541, "gallon|gal"),
    ],
    "time": [
        (0.001, "ms|millisecond"),
        (1, "second|sec"),
        (60, "minute|min"),
        (3600, "hour|hr|h"),
        (86_400, "day"),
        (604_800, "week|wk"),
        (2_629_800, "month|mo"),
        (31_557_600, "year|yr|annum"),
    ],
    "data": [
        (1e3, "kb|kib|kilobyte"),
        (1e6, "mb|mib|megabyte"),
        (1e9, "gb|gib|gigabyte"),
        (1e12, "tb|tib|terabyte"),
    ],
    "data rate": [(1e3, "kbps|kbit"), (1e6, "mbps|mbit"), (1e9, "gbps|gbit")],
    "power": [
        (0.001, "milliwatt"),
        (1, "watt|w"),
        (1e3, "kw|kilowatt"),
        (1e6, "mw|megawatt"),
        (1e9, "gw|gigawatt"),
    ],
    "energy": [
        (1, "wh|watt-hour|watt hour"),
        (1e3, "kwh|kilowatt-hour|kilowatt hour"),
        (1e6, "mwh|megawatt-hour|megawatt hour"),
        (1e9, "gwh|gigawatt-hour|gigawatt hour"),
        (1e12, "twh|terawatt-hour|terawatt hour"),
    ],
    "frequency": [(1, "hz|hertz"), (1e3, "khz"), (1e6, "mhz"), (1e9, "ghz")],
    "speed": [
        (1, "km/h|kph|kmh|kilometres per hour|kilometers per hour"),
        (1.609344, "mph|miles per hour|miles an hour"),
    ],
    "area": [(1, "hectare|ha"), (0.404686, "acre")],
}
_CURRENCIES = (
    "$|usd|dollar|us dollar|美元",
    "€|eur|euro",
    "£|gbp",
    "jpy|yen",
    "cny|yuan",
    "₹|inr|rupee",
)
_OTHERS = (
    f"{PERCENT}|percent|per cent|pct|prozent|pour cent|por ciento|por cento|per cento|procent"
    "|phần trăm|百分之",
    f"{POINTS}|percentage point|percentage-point|prozentpunkte",
    f"{TIMES}|x|time|fold|倍",
    "°c|° c|celsius|degrees celsius|degrees c",
    "°f|° f|fahrenheit|degrees fahrenheit|degrees f",
)
# Spellings that the first edition could not read, and so did not hold against a statement.
_LATER_UNITS = (
    "$|us-dollar|u.s. dollar|dólar|dólares|dollari",
    "jpy|円|日元",
    "cny|rmb|renminbi|人民币",
    "milliwatt",
    "kbps|kilobit",
    "mbps|megabit",
    "gbps|gigabit",
    f"{POINTS}|ppt|prozentpunkt|prozentpunkten|point de pourcentage|points de pourcentage"
    "|puntos porcentuales|pontos percentuais|punti percentuali|procentpunt|procentpunten",
    f"{BASIS_POINTS}|basis point|basis-point|basispunkte|basispunkten|points de base"
    "|puntos básicos|pontos base|punti base|basispunten",
    f"{CENTS}|us cent|¢",
)
_LATER_SCALES = {"tsd": 10**3, "md": 10**9, "mld": 10**9, "billones": 10**12}
# A capital is all that tells these apart. In other cases they may be either.
_BY_CASE = {
    "mW": "milliwatt",
    "MW": "mw",
    **{f"{prefix}b": f"{prefix.lower()}bps" for prefix in "kKMG"},
    **{f"{prefix}B{rate}": f"{prefix.lower()}b" for prefix in "kKMG" for rate in ("", "ps")},
}
_EITHER = {
    "¥": ("jpy", "cny"),
    "mw": ("mw", "milliwatt"),
    **{f"{prefix}b": (f"{prefix}b", f"{prefix}bps") for prefix in "kmg"},
}
_SCALES = {
    100: "hundred",
    10**3: "k|thousand|tausend|mil|nghìn|ngàn|тыс|千|천",
    10**4: "万|萬|만",
    10**5: "lakh",
    10**6: "m|mn|mln|million|millionen|mio|millón|millones|milhão|milhões|milione|milioni|miljoen"
    "|triệu|млн|百万|百萬",
    10**7: "crore|千万|千萬",
    10**8: "亿|億|억",
    10**9: "b|bn|billion|milliard|milliarde|milliarden|mrd|mil millones|bilhão|bilhões|miliardo"
    "|miliardi|miljard|tỷ|млрд",
    10**12: "tn|trillion|billionen|万亿|兆",
}


def _names(groups: Iterable[str]) -> dict[str, str]:
    return {spelling: group.split("|")[0] for group in groups for spelling in group.split("|")}


def _pattern(spellings: Iterable[str]) -> str:
    """Matches any of the spellings, or its plural, where no further letter follows."""
    longest_first = sorted(spellings, key=len, reverse=True)
    words = "|".join(re.escape(s) for s in longest_first if s[-1].isalpha() and s[-1] < "\u2e80")
    signs = [re.escape(s) for s in longest_first if not s[-1].isalpha() or s[-1] >= "\u2e80"]
    return "|".join([rf"(?:{words})s?(?![a-zà-ỹ])", *signs])


_SIZES = {
    spellings.split("|")[0]: (dimension, size)
    for dimension, units in _MEASURES.items()
    for size, spellings in units
}
_UNITS = _names([*(s for units in _MEASURES.values() for _, s in units), *_CURRENCIES, *_OTHERS])
_SCALE_OF = {word: scale for scale, words in _SCALES.items() for word in words.split("|")}

FIRST_UNIT = _pattern([*(_UNITS.keys() - {"milliwatt"}), "pound", "¥"])
FIRST_SCALE = _pattern(_SCALE_OF)
_UNITS |= _names(_LATER_UNITS)
_SCALE_OF |= _LATER_SCALES

CURRENCIES = {spellings.split("|")[0] for spellings in _CURRENCIES}
PERIODS = {unit for unit, (dimension, _) in _SIZES.items() if dimension == "time"}
UNIT = _pattern([*_UNITS, "pound", "¥"])
SCALE = _pattern(_SCALE_OF)
UNIT_ALONE = re.compile(rf"(?:(?<![a-z'&])|(?![a-z]))(?:{UNIT})(?!&)", re.IGNORECASE)


def units_named(spelling: str, first_edition: bool = False) -> tuple[str, ...]:
    """The units that a spelling can mean. To the first edition, case and yuan made no odds."""
    word = spelling.lower()
    if word.startswith("pound"):
        return ("lb", "£")
    if spelling in _BY_CASE and not first_edition:
        return (_BY_CASE[spelling],)
    unit = _UNITS.get(word) or _UNITS.get(word[:-1], word)
    if first_edition:
        return _EITHER["¥"] if unit in ("¥", *_EITHER["¥"]) else (unit,)
    return _EITHER.get(word, (unit,))


def units_in(text: str) -> set[str]:
    return {unit for spelling in UNIT_ALONE.findall(text) for unit in units_named(spelling)}


def scale_named(spelling: str) -> int:
    word = spelling.lower()
    return _SCALE_OF.get(word) or _SCALE_OF.get(word[:-1], 1)


def conversions(unit: str) -> dict[str, float]:
    """Each other unit of the same kind, with how many of it make one of this."""
    dimension, size = _SIZES.get(unit, ("", 1))
    return {
        other: size / other_size
        for other, (other_dimension, other_size) in _SIZES.items()
        if other_dimension == dimension and other != unit
    }
