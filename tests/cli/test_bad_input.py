from pathlib import Path

import pytest

from benchmarks.support import corpus

RESEARCH = ("research", "ferries", "--documents", "papers")


@pytest.fixture(autouse=True)
def papers(isolated):
    corpus.write_documents(Path("papers"))


def assert_one_line(result, code, said):
    assert (result.code, result.out) == (code, "")
    assert result.err.startswith("Error: ") and result.err.count("\n") == 1
    assert said in result.err and "BRIEFWIRE_LOG_LEVEL=debug" not in result.err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("research", " "), "the topic is empty"),
        (("research", "x" * 10_001), "limit of 10,000"),
        (("research",), "Missing argument"),
        (("research", "ferries", "--documents", "absent.pdf"), "absent.pdf"),
        (("research", "ferries", "--sources", "documents"), "no documents were given"),
        ((*RESEARCH, "--sources", "altavista"), "--sources: 'altavista' is unknown"),
        ((*RESEARCH, "--recency", "soon"), "--recency: 'soon' is not a period"),
        ((*RESEARCH, "--rounds", "11"), "--rounds"),
        ((*RESEARCH, "--rounds", "many"), "--rounds"),
        ((*RESEARCH, "--timeout", "0"), "--timeout"),
        ((*RESEARCH, "--budget-usd", "nan"), "--budget-usd"),
        ((*RESEARCH, "--budget-tokens", "999999999"), "BRIEFWIRE_MAX_BUDGET_TOKENS"),
        ((*RESEARCH, "--out", "papers/fares.md/below"), "--out"),
        ((*RESEARCH, "--out", "x" * 300), "--out"),
        ((*RESEARCH, "--colour"), "No such option"),
        (("runs", "export", "0" * 16, "--out", "papers/fares.md"), "--out"),
        (("runs", "list", "--limit", "0"), "--limit"),
        (("worker", "cook"), "'cook' is not a service"),
        (("worker", "fetcher", "--source", "github"), "only for searchers"),
        (("worker", "searchers", "--source", "altavista"), "'altavista' is unknown"),
        (("worker", "planner"), "needs BRIEFWIRE_NATS_URL"),
    ],
)
def test_bad_usage_is_one_line_before_any_work(cli, arguments, said):
    assert_one_line(cli(*arguments), 2, said)
    assert not Path("home").exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("run_timeout", "for ever"),
        ("max_active_runs", "0"),
        ("max_store_gb", "inf"),
        ("worker_timeout", "0.001"),
        ("log_level", "loud"),
        ("nats_url", "http://127.0.0.1:99999"),
        ("nats_credentials", "absent.creds"),
        ("nats_server", "papers"),
        ("home", "~nobody-by-this-name/data"),
    ],
)
def test_a_bad_setting_is_named(cli, setenv, name, value):
    setenv(**{name: value})

    assert_one_line(cli(*RESEARCH), 2, f"BRIEFWIRE_{name.upper()}")


def test_an_env_file_in_another_encoding_is_named(cli):
    Path(".env").write_text("BRIEFWIRE_MODEL=x", encoding="utf-16")

    assert_one_line(cli(*RESEARCH), 2, ".env")


def test_a_data_folder_that_cannot_be_made_is_named(cli, setenv):
    setenv(home="papers/fares.md")

    assert_one_line(cli(*RESEARCH), 1, "BRIEFWIRE_HOME")
