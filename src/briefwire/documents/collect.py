"""Finds the files that a caller named, on the caller's machine, ready to be uploaded."""

import hashlib
import os
import re
import stat
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from briefwire.documents.kinds import HEAD_BYTES, SUFFIXES, Kind, kind_of, suffix
from briefwire.errors import Unreadable, UsageError
from briefwire.export.formats import FORMATS
from briefwire.schemas.page import Document, Manifest, Skipped
from briefwire.text.characters import BREAKS, CONTROLS, REORDERING

MAX_DOCUMENTS = 10_000
MAX_DOCUMENT_BYTES = 100 * 2**20

_CLUTTER = re.compile(
    r"\.(?!\.\.).*|~\$.*|.*~|#.*#|.*\.(bak|crdownload|lock|part|swp|tmp)|thumbs\.db|desktop\.ini|icon\r"
    r"|.*\.(gif|ico|svg)"
    r"|__macosx|__pycache__|node_modules|\$recycle\.bin",
    re.IGNORECASE | re.DOTALL,
)
_FILE_TYPE = re.compile(r"\.[a-z][a-z0-9]{0,3}")  # Not the end of "notes v1.2" or "plan.final".
_BINARY_ENDING = re.compile(r"\.(pdf|do[ct][xm]?|xl[st][xm]|p[po][ts][xm]|od[tsp]|epub)")
_MISNAMED = (*SUFFIXES, ".xls", ".ppt")
_ILLUSTRATIONS = re.compile(r"_?(assets|figures|icons|images?|img|media|static)", re.IGNORECASE)
# The whole name, so that "Trade secrets.md" is read.
_SECRET_NAME = re.compile(
    r"((my|aws|chrome|\w+_user)[ _-])?(credentials?|secrets?|passwords?|passwd|tokens?)"
    r"|(api|access|private|secret|root)[ _-]?(keys?|tokens?)|.*_(accesskeys|credentials)"
    r"|id_(rsa|dsa|ecdsa|ed25519)|.*\.(env|key|pem|tfvars|properties)",
    re.IGNORECASE | re.DOTALL,
)
_PRIVATE_KEY = re.compile(rb"^-----BEGIN [A-Z ]*PRIVATE KEY", re.MULTILINE)


@dataclass(frozen=True)
class Collection:
    manifest: Manifest
    _paths: Mapping[str, Path]

    def read(self, document: Document) -> bytes:
        """The bytes that the manifest describes, or `Unreadable`."""
        try:
            data = self._paths[document.name].read_bytes()
        except OSError as error:
            raise Unreadable(f"{document.name} can no longer be read: {_cause(error)}") from None
        if hashlib.sha256(data).hexdigest() != document.sha256:
            raise Unreadable(f"{document.name} changed while it was being read; run again")
        return data


def collect(paths: Sequence[str | Path]) -> Collection:
    """Each item is a file, a folder or a comma-separated list of them."""
    roots = [root for path in paths for root in roots_of(path)]
    documents, skipped, located = [], [], {}
    bounds = [Path(os.path.realpath(root)) for root in roots]
    for name, path in sorted(_named(roots, bounds).items()):
        try:
            if not _is_within(path, bounds):
                raise Unreadable("it is a link that leads out of the folder; name it to read it")
            documents.append(_describe(name, path, chosen=path in roots))
            located[name] = path
        except Unreadable as error:
            skipped.append(Skipped(name=name, reason=str(error)))
        except OSError as error:
            skipped.append(Skipped(name=name, reason=f"it cannot be opened: {_cause(error)}"))
        if len(documents) > MAX_DOCUMENTS:
            raise UsageError(f"there are more documents than the limit of {MAX_DOCUMENTS:,} a run")
    origin = hashlib.sha256(b"\0".join(sorted({os.fsencode(root) for root in roots}))).hexdigest()
    manifest = Manifest(origin=origin, documents=tuple(documents), skipped=tuple(skipped))
    return Collection(manifest, located)


def roots_of(given: str | Path) -> list[Path]:
    """The longest run of comma-separated parts that names something is taken as one name."""
    parts = str(given).split(",") if isinstance(given, str) else [str(given)]
    roots = []
    while parts:
        runs = ((end, _existing(",".join(parts[:end]))) for end in range(len(parts), 0, -1))
        end, root = next(((end, root) for end, root in runs if root), (1, None))
        if root:
            roots.append(root)
        elif parts[0].strip():
            raise UsageError(f"no such file or folder: {_printable(parts[0].strip())}")
        parts = parts[end:]
    if not roots:
        raise UsageError("the path of a document is empty")
    return roots


def _existing(text: str) -> Path | None:
    spellings = (text, os.path.expanduser(text.strip()))
    return next((Path(os.path.abspath(s)) for s in spellings if os.path.exists(s)), None)


def _named(roots: list[Path], bounds: list[Path]) -> dict[str, Path]:
    """Each file once, by its path from its root. Where names clash, folders above it are added."""
    seen: set[str] = set()
    claims: dict[str, list[tuple[Path, Path]]] = {}
    for root in sorted(roots, key=lambda root: (os.path.isdir(root), root)):
        base = root if os.path.isdir(root) else root.parent
        for path in _walk(root, bounds, seen):
            claims.setdefault(_name(path, base), []).append((path, base))
    named = {name: files[0][0] for name, files in claims.items() if len(files) == 1}
    for name, files in claims.items():
        if len(files) > 1:
            shared = Path(os.path.commonpath([base for _, base in files]))
            for path, _ in files:
                named[_unused(_name(path, shared) or name, named)] = path
    return named


def _unused(name: str, taken: Mapping[str, Path]) -> str:
    stem, extension = os.path.splitext(name)
    number = 1
    while name in taken:
        number += 1
        name = f"{stem} ({number}){extension}"
    return name


def _is_within(path: Path, bounds: list[Path]) -> bool:
    return any(map(Path(os.path.realpath(path)).is_relative_to, bounds))


def _walk(path: Path, bounds: list[Path], seen: set[str]) -> Iterator[Path]:
    """Files, links that lead out, and folders that cannot be listed. Nothing comes twice."""
    if not _is_within(path, bounds):
        yield path
        return
    if (real := os.path.realpath(path)) in seen:
        return
    seen.add(real)
    try:
        names = set(os.listdir(path))
    except OSError:
        yield path
        return
    for name in sorted(names, key=lambda name: (os.path.islink(path / name), name)):
        if not _is_clutter(path / name, names):
            yield from _walk(path / name, bounds, seen)


def _is_clutter(path: Path, siblings: set[str]) -> bool:
    page = path.name.removesuffix("_files")  # What a browser saves beside a page.
    is_page_assets = page != path.name and not siblings.isdisjoint({f"{page}.html", f"{page}.htm"})
    if suffix(path.name) in (".png", ".webp") and _ILLUSTRATIONS.fullmatch(path.parent.name):
        return True
    return bool(_CLUTTER.fullmatch(path.name)) or is_page_assets or _is_briefing(path, siblings)


def _is_briefing(path: Path, siblings: set[str]) -> bool:
    """Our own output, which would otherwise be cited as a source for the next briefing."""
    record = f"{path.stem}.json"
    if path.suffix[1:] not in FORMATS or record not in siblings:
        return False
    try:
        head = _head(path.with_name(record))
    except (OSError, Unreadable):
        return False
    run = re.search(rb'"run":\s*"([\w-]+)"', head)
    return bool(run and b'"format"' in head and path.stem.endswith(f"_{run[1].decode()}"))


def _head(path: Path) -> bytes:
    if not (path.is_dir() or stat.S_ISREG(path.stat().st_mode)):
        raise Unreadable("it is not a regular file")  # Opening a pipe would wait for ever.
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def _describe(name: str, path: Path, *, chosen: bool) -> Document:
    kind = kind_of(head := _head(path), name)
    ending = suffix(name)
    is_binary = _BINARY_ENDING.fullmatch(ending)
    if kind == "zip" and _FILE_TYPE.fullmatch(ending) and not (is_binary or ending in _MISNAMED):
        raise Unreadable(f"{ending} files are not read; unpack it, or save it as PDF")
    if kind == "text" and is_binary:
        raise Unreadable(f"it is corrupt: its content is not that of a {ending} file")
    if not chosen:
        # A link's own name says nothing of what it leads to.
        for own_name in (path.name, path.resolve().name):
            _check_is_document(own_name, kind, head)
    if (size := path.stat().st_size) > MAX_DOCUMENT_BYTES:
        raise Unreadable(f"it is larger than the limit of {MAX_DOCUMENT_BYTES // 2**20} MB")
    with path.open("rb") as file:
        return Document(
            name=name, size=size, sha256=hashlib.file_digest(file, "sha256").hexdigest()
        )


def _check_is_document(name: str, kind: Kind, head: bytes) -> None:
    """Code, settings and keys are text too. They are read only if they are named one by one."""
    ending = suffix(name)
    if kind in ("pdf", "picture", "zip", "ole", "rtf"):
        return
    if _PRIVATE_KEY.search(head) or _SECRET_NAME.fullmatch(os.path.splitext(name)[0]):
        raise Unreadable("it looks like a file of keys or passwords; name it to read it")
    # A browser may save a page under its title alone, and many "Excel exports" are web pages.
    is_page = kind == "html" and (ending in (".xls", ".doc") or not _FILE_TYPE.fullmatch(ending))
    if ending not in SUFFIXES and not is_page:
        files = f"{ending} files" if ending else "files without an ending such as .txt"
        raise Unreadable(f"{files} are not read from folders; name it to read it as text")


def _name(path: Path, base: Path) -> str:
    return _printable(path.relative_to(base).as_posix() if path != base else path.name)


def _printable(name: str) -> str:
    """Names may hold any bytes. macOS also spells accents differently from other systems."""
    name = unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))
    return re.sub(f"[\t\n\u2028\u2029{CONTROLS}{BREAKS}{REORDERING}]", "\ufffd", name)


def _cause(error: OSError) -> str:
    return (error.strerror or type(error).__name__).lower()
