"""The manual's first run, its links and its generated tables stay true."""

import glob
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from benchmarks.support.deployments import ROOT
from briefwire.bus import streams
from briefwire.settings import SettingsGroup
from scripts import generated, reference
from tests.support.manual import example

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
SOURCE = [path for folder in ("src", "services") for path in (ROOT / folder).rglob("*.py")]


def prose(path):
    return re.sub(r"```.*?```", "", path.read_text("utf-8"), flags=re.DOTALL)


def anchors(path):
    headings = re.findall(r"^#+ (.+)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def without_ids(text):
    return re.sub(r"[0-9a-f]{16}", "RUN", text)


async def test_the_first_run_prints_what_the_readme_and_the_manual_show(cold_starts, briefwire):
    shutil.copytree(ROOT / "examples", "examples")
    for heading in ("Ask a question", "Check the answer", "Ask a follow-up"):
        _, *words = shlex.split(example("first-run.md", heading, "sh").replace("\\\n", ""))
        result = await briefwire(*(glob.glob(word)[0] if "*" in word else word for word in words))
        printed = without_ids(result.out + result.err).splitlines()
        shown = without_ids(example("first-run.md", heading, "text")).splitlines()
        assert result.code == 0 and printed[-1] == shown[-1] and set(shown) <= set(printed)

    readme = (ROOT / "README.md").read_text("utf-8")
    answer = example("first-run.md", "Ask a question", "text").rpartition("\n\n")[2]
    assert example("first-run.md", "Ask a question", "sh") in readme and answer in readme
    (file,) = Path("research-output").glob("what-was*.json")
    assert json.loads(file.read_bytes())["evidence"][0]["picture"]["page"] == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_that_exist(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


@pytest.mark.parametrize("path", generated.PAGES)
def test_generated_tables_are_current(path):
    is_current = (ROOT / path).read_text("utf-8") == generated.page(path)
    assert is_current, "run scripts/generate"


def test_a_field_without_a_description_stops_the_generator():
    class Group(SettingsGroup):
        told: int = 1
        """It has one."""
        untold: int = 2

    with pytest.raises(ValueError, match=r"Group\.untold needs a docstring"):
        reference.descriptions(Group)


def test_every_setting_in_the_code_is_on_the_page_of_settings():
    code = "".join(path.read_text("utf-8") for path in SOURCE)
    groups = set(re.findall(r"^class (\w+)\((?:SettingsGroup|\w+(?<!Base)Settings)\)", code, re.M))
    assert groups == {group.__name__ for group in reference.GROUPS}

    name = r"BRIEFWIRE_[A-Z_]*[A-Z]\b"
    of_streams = set(re.findall(name, Path(streams.__file__).read_text("utf-8")))
    named = {re.sub("_(SMALL|MEDIUM|LARGE)$", "", one) for one in re.findall(name, code)}
    shown = set(re.findall(name, (ROOT / "docs/settings.md").read_text("utf-8")))
    # One row stands for the addresses of all sources.
    assert named - of_streams - shown <= {"BRIEFWIRE_TAVILY_URL"}
