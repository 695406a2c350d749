"""From bytes to text."""

import re
from email.message import Message


def decode(data: bytes, content_type: str = "") -> str:
    """The text, with "\\n" for every kind of line ending. A declared charset yields to UTF-8."""
    import chardet  # It takes a fifth of a second, and PDF and DOCX do without.

    declared, era = _declared(content_type), chardet.EncodingEra
    detected = chardet.detect(
        data,
        # Among the DOS and mainframe code pages, a short text is often misread.
        encoding_era=era.ALL if declared else era.MODERN_WEB | era.LEGACY_ISO | era.LEGACY_MAC,
        include_encodings=[declared, "utf-8"] if declared else None,
        no_match_encoding=declared or "cp1252",
        prefer_superset=True,
        max_bytes=len(data) + 1,
    )
    return re.sub(r"\r+\n|\r", "\n", data.decode(detected["encoding"] or "utf-8", "replace"))


def _declared(content_type: str) -> str | None:
    """As a browser reads the label, for which "latin1" is Windows-1252."""
    import webencodings

    (header := Message())["content-type"] = content_type
    encoding = webencodings.lookup(header.get_content_charset(""))
    is_usable = encoding and not encoding.name.startswith(("utf-16", "x-user", "replacement"))
    return str(encoding.codec_info.name) if is_usable else None
