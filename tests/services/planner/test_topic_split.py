import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.research import plan_for


@pytest.mark.parametrize(
    ("topic", "texts"),
    [
        ("Who runs Acme? Where is Beta based?", ["Who runs Acme?", "Where is Beta based?"]),
        ("What is Acme? Is it safe?", ["What is Acme?", "What is Acme? Is it safe?"]),
        ("电池寿命有多长？充电需要多久？", ["电池寿命有多长？", "充电需要多久？"]),
        ("Go vs Rust for games", ["Go vs Rust for games", "Go for games", "Rust for games"]),
        ("Slack vs Teams prices", ["Slack vs Teams prices", "Slack prices", "Teams prices"]),
        ("Compare TCP and UDP", ["Compare TCP and UDP", "TCP", "UDP"]),
        ("Acme: prices, support and staff", ["Acme: prices", "Acme: support", "Acme: staff"]),
        ("Acme:\n- prices\n- data safety", ["Acme: prices", "Acme: data safety"]),
        ("heat pumps; solar subsidies", ["heat pumps", "solar subsidies"]),
    ],
)
def test_a_topic_is_split_where_its_own_words_split_it(topic, texts):
    assert [question.text for question in plan_for(topic).questions] == texts


@pytest.mark.parametrize(
    "topic",
    [
        "Star Wars: Episode IV",
        "Is Rust faster vs Go?",
        "A novel is set in Africa. When was it published?",
        "What is https://example.com/?a=1 about?",
    ],
)
def test_one_question_stays_whole(topic):
    (question,) = plan_for(topic).questions
    assert question.text == question.queries[0] == topic


def test_focus_is_a_question_of_its_own_and_nothing_asked_is_lost_past_eight():
    asked = [f"Who founded Firm{n}?" for n in range(20)]
    *questions, focus = plan_for(" ".join(asked), focus="early funding").questions
    assert len(questions) == 7
    assert " ".join(question.text for question in questions) == " ".join(asked)
    assert focus.title == "Early funding"


def test_angles_replace_the_split():
    angles = ["risks:lawsuits and recalls", *(f"Angle {n}" for n in range(11))]
    first, *others = plan_for("Acme vs Beta", angles=angles).questions
    assert (first.title, first.text) == ("risks", "Acme vs Beta: risks. lawsuits and recalls")
    assert len(others) == 11


@pytest.mark.parametrize(
    ("topic", "category"),
    [
        ("How to install Nginx", "howto"),
        ("Is it true that coffee stunts growth?", "factcheck"),
        ("best laptops under $1000", "product"),
        ("What is the difference between TCP and UDP?", "comparison"),
        ("How old is the best known oak?", "answer"),
        ("The future of heat pumps", "landscape"),
    ],
)
def test_category_follows_plain_cues_unless_the_request_names_one(topic, category):
    assert plan_for(topic).category == category
    assert plan_for(topic, category="product").category == "product"


def test_the_plan_has_the_topics_language_not_the_briefings():
    assert plan_for("Wie hoch ist die Miete?", language="en").language == "de"
    assert plan_for("Wärmepumpe Kosten Altbau").language == "de"


PIECES = [" vs ", "? ", "？", ": ", ", ", "; ", "\n- ", " and ", "compare ", "Acme", "the", " "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join))
def test_any_topic_gives_a_usable_plan(text):
    questions = plan_for(f"{text}x").questions
    assert [question.id for question in questions] == [f"q{n + 1}" for n in range(len(questions))]
    assert 1 <= len(questions) <= 8
    for question in questions:
        assert question.text and question.keywords
        assert 1 <= len(set(question.queries)) == len(question.queries) <= 3
