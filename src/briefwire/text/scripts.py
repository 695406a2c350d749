"""Ranges of code points, as the insides of regular-expression character classes."""

HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
KANA = "\u3041-\u3096\u30a1-\u30fa\u30fc"
HANGUL = "\uac00-\ud7af"
THAI = "\u0e01-\u0e3a\u0e40-\u0e4e"
_LAO_MYANMAR_KHMER = "\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"

UNSPACED = HAN + KANA + HANGUL + THAI + _LAO_MYANMAR_KHMER
"""Scripts whose words cannot be told by spaces. Korean has spaces, but joins its particles on."""

MARKS = (
    "\u0300-\u036f\u0483-\u0487\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670"
    "\u0900-\u0963\u0981-\u0df3"
)
r"""Accents and vowel signs, which belong to a word although `\w` leaves them out."""
