import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hier_summ.metrics.punctuation import score_capitals, score_marks
from hier_summ.punctuation.words import split_words
from hier_summ.training.punctuation_text import without_disfluencies


def read(words):
    return [(word.key, word.mark) for word in words]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's 3.5, or 50%.", [("it's", ""), ("3.5", ","), ("or", ""), ("50%", ".")]),
        ("Mr. Li of the U.S., too", [("mr", ""), ("li", ""), ("of", ""), ("the", ""), ("u.s", ","), ("too", "")]),
        ("Take plan B.", [("take", ""), ("plan", ""), ("b", ".")]),
        ('"Why?" he -- I… don’t', [("why", "?"), ("he", "--"), ("i", "..."), ("don't", "")]),
        ("night--and day—too", [("night", "--"), ("and", ""), ("day", "--"), ("too", "")]),
        ("see https://xn--a.org/b?c=d; ok", [("see", ""), ("https://xn--a.org/b?c=d", ";"), ("ok", "")]),
        ("well - a follow-up", [("well", "--"), ("a", ""), ("follow-up", "")]),
        ("हिन्दी 你好。", [("हिन्दी", ""), ("你好", ".")]),
        (" ... ", []),
    ],
)
def test_words_and_their_marks(text, expected):
    assert read(split_words(text)) == expected


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text() | st.text("aB1 .,-—…'\"(_/\n"))
def test_splitting_loses_nothing(text):
    words = split_words(text)
    assert "".join(word.written for word in words) == (text if any(map(str.isalnum, text)) else "")
    assert all(any(map(str.isalnum, word.text)) for word in words)


def test_tidying_removes_fillers_and_stutters_with_their_commas():
    turn = split_words("Well, um, we, we need a, uh, a new re- remote, um. Yes. Yes.")
    tidied = " ".join(word.key + word.mark for word in without_disfluencies(turn))
    assert tidied == "well, we need a new remote. yes. yes."


def test_the_four_indices_and_f1():
    scores = score_marks([",", ".", "", ",", "", "."], [",", "?", ".", "", "", "."])
    assert (scores.right_place, scores.right_mark, scores.missed, scores.wrong_place) == (75, 50, 25, 25)
    assert scores.overall.f1 == 50
    assert (scores.by_mark[","].precision, scores.by_mark[","].recall, scores.by_mark["?"].f1) == (50, 100, 0)


def test_a_capital_counts_only_in_the_right_spelling():
    scores = score_capitals(["We", "use", "Github", "Daily"], ["We", "use", "GitHub", "daily"])
    assert (scores.precision, scores.recall) == (pytest.approx(100 / 3), 50)
