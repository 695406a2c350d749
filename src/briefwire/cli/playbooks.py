import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

from briefwire.errors import UsageError
from briefwire.schemas.playbook import Playbook
from briefwire.validation import validated


def with_playbook(
    fields: Mapping[str, object], playbook: str | None, inputs: Sequence[str] | None
) -> dict[str, object]:
    """The request's fields, with those of `--playbook` and `--input`."""
    more: dict[str, object] = {}
    if malformed := [text for text in inputs or () if "=" not in text]:
        raise UsageError(f"input: write {malformed[0][:40]!r} as NAME=VALUE")
    if inputs:
        more["inputs"] = dict(text.split("=", 1) for text in inputs)
    if playbook is not None:
        more["playbook"] = playbook if playbook == "intel" else _read(Path(playbook))
    return {**fields, **more}


def _read(path: Path) -> Playbook:
    try:
        data = path.read_bytes()
        encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
        return validated(Playbook, tomllib.loads(data.decode(encoding)))
    except OSError as error:
        raise UsageError(f"playbook: cannot read {path}: {error.strerror}") from None
    except (UnicodeError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"playbook: {path} is not TOML in UTF-8: {error}") from None
    except UsageError as error:
        raise UsageError(f"playbook: in {path}, {error}") from None
