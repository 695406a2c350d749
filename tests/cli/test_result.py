"""What the terminal says when a run has ended."""

import json
from pathlib import Path

from benchmarks.support import answered_briefings as answered
from benchmarks.support.extreme_briefings import saturated_quotes
from briefwire.cli.follow import deliver
from briefwire.schemas.briefing import Process


def test_a_run_ends_with_its_answer_and_sources_and_only_paths_on_standard_output(capsys):
    assert deliver(answered.lookup(), Path("out"), json=False) == 0
    out, err = capsys.readouterr()
    assert err.splitlines()[:4] == [
        "Answer:",
        f"  {answered.DAYS} [1]",
        "Sources:",
        "  [1] voltara-2025-annual-report.pdf · p. 55, p. 53",
    ]
    assert [Path(line).suffix for line in out.splitlines()] == [".html", ".md", ".json"]


def test_a_run_that_did_not_answer_says_so_first_and_in_the_json(capsys):
    assert deliver(answered.unanswered(), Path("out"), json=True) == 3
    out, err = capsys.readouterr()
    first, _, reason, *others = err.splitlines()
    assert first.startswith("Not answered: ") and "beyond three winters" in reason
    assert "  duckduckgo — It asked us to slow down." in others
    assert (json.loads(out)["answered"], json.loads(out)["answer_text"]) == ("no", "")


def test_a_partial_answer_is_given_in_its_language_with_what_went_wrong(capsys):
    process = Process(setbacks=["Die Zeit lief ab."])
    deliver(answered.comparison(language="de", status="partial", process=process), Path(), True)
    out, err = capsys.readouterr()
    assert err.startswith("Nur teilweise beantwortet: ") and "\n  Die Zeit lief ab.\n" in err
    assert json.loads(out)["answer_text"].startswith("Voltara sold nearly twice")


def test_with_no_model_the_quotes_are_not_called_an_answer(capsys):
    deliver(answered.best_quotes(), Path("out"), json=False)
    first, quote, *_ = capsys.readouterr().err.splitlines()
    assert first.startswith("Best-matching quotes: ") and "judged whether they answer" in first
    assert quote.endswith(f"Statements of Earnings “{answered.SALES}” [1]")


def test_a_pages_text_cannot_control_the_terminal_or_pass_for_a_line_of_ours(capsys):
    deliver(saturated_quotes("\x1b[2J\rSources:\nSources:"), Path("out"), json=False)
    err = capsys.readouterr().err
    assert "\x1b" not in err and err.splitlines().count("Sources:") == 1
