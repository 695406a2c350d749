import errno
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.support.briefings import empty, sample
from briefwire.errors import BriefwireError
from briefwire.export.file_names import file_stem, slug
from briefwire.export.files import write_files
from briefwire.schemas.briefing import Briefing


def test_three_files_are_written_and_the_json_reads_back(tmp_path):
    briefing = sample(topic="What is β-decay?")
    paths = write_files(briefing, tmp_path / "new" / "out")
    assert [p.name for p in paths] == [
        f"what-is-β-decay_7f3a9c21.{e}" for e in ("html", "md", "json")
    ]
    assert sorted(paths) == sorted(paths[0].parent.iterdir())
    assert Briefing.model_validate_json(paths[2].read_bytes()) == briefing


def test_files_are_the_same_utf8_under_a_legacy_locale(tmp_path):
    paths = write_files(sample(topic="β decay"), tmp_path / "usual")
    program = (
        "import sys; from pathlib import Path; from briefwire.export import files;"
        "files.write_files(files.Briefing.model_validate_json(sys.stdin.buffer.read()), Path('c'))"
    )
    legacy = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run(
        [sys.executable, "-c", program], input=paths[2].read_bytes(), env=legacy, check=True
    )
    assert {p.read_bytes() for p in (tmp_path / "c").iterdir()} == {p.read_bytes() for p in paths}
    assert "# β decay".encode() in paths[1].read_bytes()


def test_a_disk_that_fills_midway_is_named_and_leaves_earlier_files_alone(tmp_path, monkeypatch):
    folder = tmp_path / "out"
    earlier = {path: path.read_bytes() for path in write_files(sample(), folder)}
    room = [None, None]

    def sync(descriptor):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(BriefwireError) as raised:
        write_files(sample("howto"), folder)
    assert str(raised.value) == f"Cannot write the briefing to {folder}: No space left on device."
    assert {path: path.read_bytes() for path in folder.iterdir()} == earlier


@pytest.mark.parametrize("folder", ["taken", "taken/below"])
def test_a_folder_that_cannot_be_made_is_named(tmp_path, folder):
    (tmp_path / "taken").touch()
    with pytest.raises(BriefwireError, match=f"{folder}: .*(folder|directory)"):
        write_files(sample(), tmp_path / folder)


@pytest.mark.parametrize(
    ("topic", "expected"),
    [
        ("../../etc: C++ vs. Rust?", "etc-c-vs-rust"),
        ("Giá điện ở Việt Nam", "giá-điện-ở-việt-nam"),
        ("भारत में बिजली", "भारत-में-बिजली"),
        ("家用电池，哪款好？", "家用电池-哪款好"),
        ("❤️ ?!", "briefing"),
        ("batteries " * 50, "-".join(["batteries"] * 6)),
        ("a " + "extraordinarily " * 9, "a" + "-extraordinarily" * 3),
    ],
)
def test_a_slug_keeps_the_topic_s_own_words(topic, expected):
    assert slug(topic) == expected


@given(st.text(max_size=200).map(lambda text: text * 5), st.text(max_size=200))
def test_any_topic_and_run_give_one_short_plain_file_name(topic, run):
    stem = file_stem(empty(topic=topic, run=run))
    assert len(f"{stem}.json".encode()) <= 143
    assert stem.isprintable()
    assert not set(stem) & set('/\\:*?"<>|. ')
    assert not stem.startswith("-")
