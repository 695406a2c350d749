"""How well the code checks alone tell supported claims from the rest, on WiCE.

python -m benchmarks.wice DATA_FOLDER

A claim's whole source stands as its quote, since unsupported claims have no marked sentences.
The rules are developed on the even rows; the odd rows only confirm them.
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import rows
from briefwire.checking.grounds import Ground
from briefwire.checking.statements import faults

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
CHANGES_PER_NUMBER = 5
SPELT_OUT = (
    "one|first two|second three|third four|fourth five|fifth six|sixth seven|seventh eight|eighth"
    " nine|ninth ten|tenth eleven|eleventh twelve|twelfth"
)


def changed_claims(row: dict) -> Iterator[str]:
    """The claim with one digit of one number changed, to one that its source lacks."""
    claim, chance = row["claim"], random.Random(row["id"])
    present = {n.replace(",", "").lstrip("0") for n in NUMBER.findall(row["source"])}
    for value, words in enumerate(SPELT_OUT.split(), 1):
        if re.search(rf"\b({words})\b", row["source"], re.IGNORECASE):
            present.add(str(value))
    for match in NUMBER.finditer(claim):
        number = match[0]
        others = [
            number[:at] + digit + number[at + 1 :]
            for at, old in enumerate(number)
            for digit in "0123456789"
            if old.isdigit() and digit != old and (at or digit != "0")
        ]
        absent = [other for other in others if other.replace(",", "") not in present]
        for other in chance.sample(absent, min(CHANGES_PER_NUMBER, len(absent))):
            yield claim[: match.start()] + other + claim[match.end() :]


def measure(claims: list[dict]) -> str:
    supported, others, changed = [], [], []
    for row in claims:
        grounds = [Ground(row["source"])]
        rejected = bool(faults(row["claim"], grounds, "en"))
        (supported if row["label"] == "supported" else others).append(rejected)
        # A claim that is rejected as it stands would count as caught whatever was changed.
        if row["label"] == "supported" and not rejected:
            changed += [bool(faults(claim, grounds, "en")) for claim in changed_claims(row)]
    wrongly, rightly, caught = (sum(found) / len(found) for found in (supported, others, changed))
    return (
        f"supported rejected {wrongly:.1%} of {len(supported)}, "
        f"others rejected {rightly:.1%} of {len(others)}, "
        f"balanced accuracy {(1 - wrongly + rightly) / 2:.3f}, "
        f"changed numbers caught {caught:.1%} of {len(changed)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    claims = rows(parser.parse_args().data / "wice" / "claims.jsonl.gz")
    for name, part in (("even rows", claims[::2]), ("odd rows", claims[1::2]), ("all", claims)):
        print(f"{name}: {measure(part)}")


if __name__ == "__main__":
    main()
