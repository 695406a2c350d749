"""From bytes to text."""

import re
from contextlib import suppress

from briefwire.documents.kinds import HEAD_BYTES, unicode_encoding

_CHARSET = re.compile(r"(?:charset|encoding)\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_DECLARATION = re.compile(r"<(?:meta|\?xml)\b[^<>]*>", re.IGNORECASE)
# Pages that name the first of each pair mean the second, and browsers read them so.
_MEANT = {"iso-8859-1": "cp1252", "latin1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932"}
# Left to choose among all codecs, detection picks rare ones for short texts.
_COMMON = (
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("gb18030", "big5", "cp932", "euc_jp", "cp949", "koi8_r", "iso8859_2"),
)
# What other encodings look like when they are read as Windows-1252.
_NOT_WESTERN = re.compile(r"[^\0-\x7f\xa0]{4}|[a-z][³¹¿¾¼±£¥¯][a-z]|[ýþðƒ\ufffd]|õ(?!e)")


def decode(data: bytes, content_type: str = "") -> str:
    """The text, with "\\n" for every kind of line ending."""
    text = data.decode(unicode_encoding(data) or _encoding(data, content_type), errors="replace")
    return re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text


def _encoding(data: bytes, content_type: str) -> str:
    # Other encodings hardly ever make valid UTF-8, so mostly valid means UTF-8 with some damage.
    text = data.decode(errors="replace")
    damaged = text.count("\ufffd")
    if not damaged or _non_ascii(text) > 5 * damaged:
        return "utf-8"
    return _declared(data, content_type) or _detected(data)


def _declared(data: bytes, content_type: str) -> str | None:
    declarations = _DECLARATION.findall(data[:HEAD_BYTES].decode("latin-1"))
    for name in _CHARSET.findall(" ".join([content_type, *declarations]).lower()):
        with suppress(LookupError, ValueError):
            if b"<a>".decode(encoding := _MEANT.get(name, name)) == "<a>" and data.decode(encoding):
                return str(encoding)
    return None


def _detected(data: bytes) -> str:
    # Windows-1252 is by far the most common, and detection takes its "£30" for "Ł30".
    western = data.decode("cp1252", errors="replace")
    if 50 * len(_NOT_WESTERN.findall(western)) < _non_ascii(western):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=list(_COMMON), preemptive_behaviour=False).best()
    return best.encoding if best else "cp1252"


def _non_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))
