"""`verify` needs no server and no model, and no network unless it is asked to look again."""

import asyncio
import json
from pathlib import Path

from briefwire.checking.verify import standing, verify
from briefwire.cli.terminal import show, to_width
from briefwire.errors import BriefwireError, Failure, Gone, UsageError
from briefwire.schemas.briefing import Briefing, Source
from briefwire.text.plurals import counted
from briefwire.validation import validated


def verify_file(file: Path, live: bool) -> int:
    briefing = _open(file)
    failures = verify(briefing)
    for failure in failures:
        show(f"FAILED {failure}")
    checked = (
        f"{counted(len(briefing.statements), 'statement')}, "
        f"{counted(len(briefing.evidence), 'quote')} and {counted(len(briefing.sources), 'source')}"
    )
    show(f"Failures: {len(failures)}, in {checked}." if failures else f"Verified {checked}.")
    fallen = asyncio.run(_look_again(briefing)) if live else 0
    return int(bool(failures or fallen))


def _open(file: Path) -> Briefing:
    try:
        fields = json.loads(file.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise UsageError(f"{file} is not JSON; give the briefing's .json file") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("format"), int):
        raise UsageError(f"{file} is not a briefing")
    if fields["format"] != 1:
        raise UsageError(f"{file} has format {fields['format']!r}; it needs a newer Briefwire")
    try:
        return validated(Briefing, fields)
    except UsageError as error:
        raise BriefwireError(f"{file} is damaged at {error}") from None


async def _look_again(briefing: Briefing) -> int:
    """How many quotes have left their pages. A page that cannot be reached decides nothing."""
    from briefwire.cli.rereading import reader

    async def look(source: Source) -> tuple[str, dict[str, bool]]:
        try:
            return "", standing(briefing, source.id, (await read(source)).text)
        except Gone as gone:
            return str(gone), standing(briefing, source.id, "")
        except Failure as failure:
            return str(failure), {}

    async with reader() as read:
        looks = await asyncio.gather(*map(look, briefing.sources))
    quotes = {evidence.id: evidence.quote for evidence in briefing.evidence}
    for source, (problem, stands) in zip(briefing.sources, looks, strict=True):
        if not stands:
            show(f"NOT RECHECKED {source.url}: {problem}")
        for id, still in stands.items():
            verdict = "STANDS" if still else "GONE"
            show(f"{verdict} {id} {source.url}: {problem or to_width(quotes[id], 80)}")
    verdicts = [still for _, stands in looks for still in stands.values()]
    show(f"{sum(verdicts)} of the {len(verdicts)} quotes that could be rechecked still stand.")
    return verdicts.count(False)
