"""A confidential memo, and ways to look for it where it must not be."""

import contextlib
import re
import zlib
from pathlib import Path

NAMES = ("Nightjar", "Halvorsen")
RISK = "The main risk of Project Nightjar is the lawsuit against Halvorsen Therapeutics."
COST = "A Norvik ferry crossing will cost the operator 9 euros, by the Project Nightjar estimate."
UNCITED = "Quillfeather holds the spare key to the boardroom cabinet until further notice."
MEMO = f"# Board memo\n\n{RISK}\n\n{COST}\n\n{UNCITED}\n"

_ZLIB = re.compile(b"\x78[\x01\x5e\x9c\xda]")


def write_memo(path="memo.md"):
    (path := Path(path)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(MEMO)
    return path


def files_holding(folder, text):
    """In any letter case, and also inside compressed content."""
    wanted = text.lower().encode()
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return [path for path in files if any(wanted in part.lower() for part in _parts(path))]


def _parts(path):
    yield (data := path.read_bytes())
    for start in _ZLIB.finditer(data):
        with contextlib.suppress(zlib.error):
            yield zlib.decompressobj().decompress(memoryview(data)[start.start() :])
