"""Secrets beside the documents, and who may open what is written."""

import stat
from pathlib import Path

from benchmarks.support import corpus
from benchmarks.support.corpus import TOPIC
from tests.support.private import write_memo

SECRET = "The Norvik ferry crossing cost service signs in with the password hunter2-xyzzy."
FILES = ("credentials", "id_rsa", "application.properties", "prod.tfvars", "passwords.csv")
LINKS = {"readme.txt": "../outside/.env", "notes.md": ".env", "shared": "../outside"}


def modes(result):
    return {stat.S_IMODE(Path(path).stat().st_mode) for path in result.out.splitlines()}


async def test_a_folder_gives_its_documents_only_and_lists_the_rest(model, briefwire):
    papers = corpus.write_documents(Path("papers"))
    Path("outside").mkdir()
    for path in (*(papers / name for name in FILES), "papers/.env", "outside/.env", "outside/a.md"):
        Path(path).write_text(SECRET)
    for name, target in LINKS.items():
        (papers / name).symlink_to(target)

    result = await briefwire("research", TOPIC, "--documents", papers, "--sources", "documents")

    written = "".join(Path(path).read_text() for path in result.out.splitlines())
    assert "14 euros" in written
    assert "hunter2" not in written + "".join(call.input for call in model.of("llm"))
    for name in (*FILES, *LINKS):
        assert name in written and f"Left out {name}: " in result.err


async def test_a_file_that_is_named_outright_is_read(briefwire):
    Path("credentials").write_text(SECRET)

    result = await briefwire("research", TOPIC, "--documents", "credentials", "--json")

    assert result.briefing["evidence"][0]["quote"] == SECRET


async def test_output_with_private_text_is_the_owners_alone(closed_web, briefwire):
    (memo := write_memo()).chmod(0o600)

    private = await briefwire("research", TOPIC, "--documents", memo)
    public = await briefwire("research", TOPIC)

    assert modes(private) == {0o600} and "the JSON is the audit copy" in private.err
    Path("ordinary").touch()
    assert modes(public) == {stat.S_IMODE(Path("ordinary").stat().st_mode)}
