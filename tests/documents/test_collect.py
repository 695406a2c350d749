import os
from pathlib import Path

import pytest

from briefwire.documents import collect as documents
from briefwire.documents.collect import collect
from briefwire.errors import Unreadable, UsageError
from tests.support.files import pdf


def write(*names, content=b"Text."):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)


def names(*paths):
    return [document.name for document in collect(paths).manifest.documents]


def test_names_are_relative_to_the_folder_and_sorted():
    kept = ["...and more.txt", "A.MD", "Trade secrets.md", "notes v1.2.txt", "sub/ü #1.txt"]
    write(*(f"in/{name}" for name in kept))
    assert names("in/") == kept


def test_lists_are_split_at_commas_unless_the_name_exists():
    write("a.txt", "b.txt", "Lee, Ann.txt")
    assert names("a.txt, b.txt,") == ["a.txt", "b.txt"]
    assert names("Lee, Ann.txt") == ["Lee, Ann.txt"]
    assert names("Lee, Ann.txt,a.txt") == ["Lee, Ann.txt", "a.txt"]
    write("a.txt,b.txt")
    assert names("a.txt,b.txt") == ["a.txt,b.txt"]


@pytest.mark.parametrize(
    ("path", "message"),
    [("a.txt,gone.txt", "no such file or folder: gone.txt$"), ("", "empty"), ("a\0b", "no such")],
)
def test_a_missing_path_is_a_usage_error(path, message):
    write("a.txt")
    with pytest.raises(UsageError, match=message):
        collect([path])


def test_too_many_documents_is_a_usage_error(monkeypatch):
    monkeypatch.setattr(documents, "MAX_DOCUMENTS", 2)
    write("in/a.txt", "in/b.txt")
    assert len(names("in")) == 2
    write("in/c.txt")
    with pytest.raises(UsageError, match="limit of 2"):
        collect(["in"])


def test_clutter_and_our_own_output_are_passed_over_in_silence():
    clutter = [".DS_Store", ".git/HEAD", "~$a.docx", "__MACOSX/a.txt", "Thumbs.db", "a.txt~"]
    output = ["out/topic_r1.md", "out/topic_r1.html"]
    write(*(f"in/{name}" for name in [*clutter, *output, "a.html", "a_files/frame.html"]))
    write("in/out/topic_r1.json", content=b'{\n  "format": 1,\n  "run": "r1"}')
    manifest = collect(["in"]).manifest
    assert ([d.name for d in manifest.documents], manifest.skipped) == (["a.html"], ())


def test_pictures_are_taken_unless_they_are_filed_as_illustrations():
    write("in/scan.png", "in/images/logo.png", "in/icon.svg", content=b"\x89PNG")
    write("in/Costs.XLSX", "in/talk.pptx", content=b"PK\x03\x04")
    write("in/offer.eml", content=b"Subject: Offer\n\nText.")
    assert names("in") == ["Costs.XLSX", "offer.eml", "scan.png", "talk.pptx"]


def test_a_file_that_is_named_is_never_clutter():
    write("in/.notes", "in/data.json")
    assert names("in", "in/.notes", "in/data.json") == [".notes", "data.json"]


def test_what_cannot_be_used_is_listed_with_its_cause(monkeypatch):
    monkeypatch.setattr(documents, "MAX_DOCUMENT_BYTES", 1000)
    write("in/server.pem", "in/text.pdf")
    write("in/empty.txt", content=b"")
    write("in/large.txt", content=b"a" * 1001)
    write("in/backup.gz", content=b"\x1f\x8b")
    write("in/zipped.zip", content=b"PK\x03\x04")
    write("in/paper.bin", content=pdf(["Text."]))
    os.mkfifo("in/pipe.txt")
    os.symlink("nowhere", "in/broken.txt")
    causes = {
        "backup.gz": "an archive",
        "broken.txt": "cannot be opened",
        "empty.txt": "empty",
        "large.txt": "larger than",
        "pipe.txt": "not a regular file",
        "server.pem": "not read from folders",
        "text.pdf": "corrupt",
        "zipped.zip": "not read",
    }
    manifest = collect(["in"]).manifest
    assert [document.name for document in manifest.documents] == ["paper.bin"]
    assert [skipped.name for skipped in manifest.skipped] == list(causes)
    assert all(causes[skipped.name] in skipped.reason for skipped in manifest.skipped)


@pytest.mark.parametrize(
    "name", ["README", "plan.final", "Secrets.TXT", "Chrome Passwords.csv", "ann_accessKeys.csv"]
)
def test_a_folder_does_not_give_what_may_be_settings_or_keys(name):
    write(f"in/{name}")
    (skipped,) = collect(["in"]).manifest.skipped
    assert (skipped.name, "name it to read it" in skipped.reason) == (name, True)
    assert names(f"in/{name}") == [name]


def test_without_an_ending_or_with_a_false_one_the_content_decides():
    write("in/scan", content=pdf(["Text."]))
    write("in/Saved page", content=b"<!doctype html><p>Text.")
    write("in/key.txt", content=b"-----BEGIN OPENSSH PRIVATE KEY-----\nb3Bl")
    assert names("in") == ["Saved page", "scan"]


def test_a_link_is_followed_within_what_was_named():
    write("in/..data/a.txt", "other/b.txt")
    os.symlink("..data/a.txt", "in/a.txt")
    os.symlink("../other", "in/other")
    os.symlink("in", "alias")
    assert names("in") == names("alias") == ["a.txt"]
    assert names("in", "other") == ["a.txt", "other/b.txt"]


def test_loops_and_repeats_give_each_file_once():
    write("in/sub/b.txt")
    os.symlink("..", "in/sub/up")
    os.symlink("self", "in/self")
    os.symlink("sub", "in/alias")
    assert names("in", "in", "in/sub") == ["sub/b.txt"]


def test_clashing_names_gain_their_folders_in_any_order():
    write("2023/report.txt", "2024/report.txt", "2024/other.txt")
    expected = ["2023/report.txt", "2024/report.txt", "other.txt"]
    assert names("2023", "2024") == names("2024", "2023") == expected


def test_any_name_becomes_valid_and_unique():
    write(os.fsdecode(b"in/a\xff.txt"), "in/a\n.txt", "in/e\u0301.txt")
    assert names("in") == ["a\ufffd (2).txt", "a\ufffd.txt", "é.txt"]


def test_a_file_that_changed_or_went_is_an_error():
    write("a.txt")
    collection = collect([Path("a.txt")])
    [document] = collection.manifest.documents
    assert collection.read(document) == b"Text."
    write("a.txt", content=b"Other")
    with pytest.raises(Unreadable, match=r"a\.txt changed"):
        collection.read(document)
    os.remove("a.txt")
    with pytest.raises(Unreadable, match=r"a\.txt can no longer be read"):
        collection.read(document)
