import pytest

from briefwire.text.names import proper_names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("She sailed to St. Louis with J. R. Smith in March.", ["St. Louis", "J. R. Smith"]),
        (
            "Ferries serve the Isle of Man. The Steam Packet's are red.",
            ["Isle of Man", "Steam Packet"],
        ),
        ("He met Franklin D. Roosevelt.", ["Franklin D. Roosevelt"]),
        ("It ended World War I. Germany lost.", ["World War I", "Germany"]),
        ("Nothing here is named.", []),
        ("Norvik: fares. NASA buys an iPhone in the EU.", ["Norvik", "NASA", "iPhone", "EU"]),
    ],
)
def test_names_are_found_whole_and_a_sentences_first_word_is_none(text, names):
    assert proper_names(text, "en") == names
