"""Light stemming of Arabic, which finds more than a full stemmer that cuts into the root."""

import re

_LETTERS = str.maketrans("أإآىة", "ااايه", "ـ" + "".join(map(chr, range(0x64B, 0x653))))
_PREFIX = re.compile(r"^(?:و(?=...))?(?:(?:[بكف]?ال|لل)(?=..))?")
_SUFFIXES = ("ها", "ان", "ات", "ون", "ين", "يه", "ه", "ي", "ا")
_SHORTEST = 3


def light_stem(word: str) -> str:
    """Without vowel marks, the article and what is joined before it, and the common endings."""
    word = _PREFIX.sub("", word.translate(_LETTERS))
    for suffix in _SUFFIXES:
        if len(word) - len(suffix) >= _SHORTEST:
            word = word.removesuffix(suffix)
    return word
