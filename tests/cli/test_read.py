import json
from pathlib import Path

from tests.support.files import pdf


def test_a_file_is_printed_with_its_pages(cli, setenv):
    setenv(log_level="INFO")
    Path("a, b.pdf").write_bytes(pdf(["First."], ["Second."]))
    result = cli("read", "a, b.pdf")
    assert (result.code, result.out) == (0, "[p. 1]\nFirst.\n[p. 2]\nSecond.\n")


def test_what_is_left_out_is_said_apart_from_the_text(cli):
    Path("lease.md").write_text("# Lease\n\nThe tenant may ~~not~~ sublet.")
    result, as_json = cli("read", "lease.md"), cli("read", "lease.md", "--json")
    assert result.out == "Lease\nThe tenant may sublet.\n"
    assert result.err == "Lease\nStruck out or hidden: not\n"
    assert [s["kind"] for s in json.loads(as_json.out)["segments"]] == ["heading", "paragraph"]


def test_what_cannot_be_read_is_one_line(cli):
    Path("empty.txt").touch()
    results = [cli("read", name) for name in ("empty.txt", "absent.txt", ".")]
    assert [(result.code, result.err) for result in results] == [
        (1, "Error: cannot read empty.txt: it is empty\n"),
        (2, "Error: no such file or folder: absent.txt\n"),
        (2, "Error: . is a folder; name one of its files\n"),
    ]


async def test_a_page_is_fetched_behind_the_address_guard(closed_web, briefwire):
    url = closed_web.page_url("fares")
    allowed = await briefwire("read", url)
    refused = await briefwire("read", url, env={"BRIEFWIRE_ALLOW_HOSTS": ""})
    assert allowed.code == 0 and "14 euros" in allowed.out
    assert (refused.code, refused.out) == (1, "") and "BRIEFWIRE_ALLOW_HOSTS" in refused.err
