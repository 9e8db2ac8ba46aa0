"""Choosing key points, on meetings whose scores are planted."""

import numpy as np
import pytest

from hier_summ import HierSummConfig, Topic, Utterance
from hier_summ.minutes.coverage import FLOOR, MENTION, OVERHEAD, SAID_ALREADY, Coverage
from hier_summ.minutes.lines import completed, standalone
from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.minutes.points import key_points
from hier_summ.models.inference import HeadScores
from hier_summ.vocabulary import content


def scored(utterances, tokenizer, usefulness=0.9):
    ends, ones = np.cumsum([len(tokenizer.token_words(one)) for one in utterances]), np.ones(len(utterances))
    scores = {"salience": ones / 2, "usefulness": ones * usefulness, "keep": np.ones(ends[-1])}
    return ScoredMeeting(utterances, HeadScores(scores, ends), tokenizer, HierSummConfig.from_preset("minutes"))


def test_news_is_the_worth_of_a_lines_words_over_its_length():
    texts, salience = ["The roof leaks.", "The roof costs money, and the pump costs more.", "Yes."], [0.9, 0.5, 0.1]
    coverage = Coverage(texts, salience)
    coverage.add(0)
    for text, news in zip(texts, coverage.news, strict=True):
        total = 0
        for word in content(text):
            mentions = sum(weight**2 for other, weight in zip(texts, salience, strict=True) if word in content(other))
            total += (1 - np.exp(-MENTION * mentions)) * (SAID_ALREADY if word in content(texts[0]) else 1)
        assert news == pytest.approx(FLOOR + total / (len(text.split()) + OVERHEAD))


@pytest.mark.parametrize(("usefulness", "fill", "words"), [(0.9, False, 600), (0.15, False, 300), (0.15, True, 600)])
def test_doubtful_lines_do_not_pad_the_minutes_unless_a_length_was_asked_for(tiny_tokenizer, usefulness, fill, words):
    names = [a + b + "x" for a in "abcdefghijklmnopqrst" for b in "abcdefghijklmnopqrst"]
    utterances = [Utterance(f"The {' and a '.join(names[at : at + 4])} went.") for at in range(0, 400, 4)]
    meeting = scored(utterances, tiny_tokenizer, usefulness)
    points = key_points(meeting, [Topic("All", 0, 99)], [], 600, fill)
    assert sum(len(point.text.split()) for point in points) == words


@pytest.mark.parametrize(
    ("speaker", "following", "added"),
    [
        ("Ann", "But only half of them come.", " But only half of them come."),
        ("Ann", "Um, but the hall is cold.", " But the hall is cold."),
        ("Ann", "But Bob never comes.", " But Bob never comes."),
        ("Bob", "But only half of them come.", ""),
        ("Ann", "Butter is dear.", ""),
    ],
)
def test_a_point_keeps_its_speakers_but(tiny_tokenizer, speaker, following, added):
    meeting = scored([Utterance("The shift is full.", "Ann"), Utterance(following, speaker)], tiny_tokenizer)
    line = completed(meeting, standalone(meeting, 0))
    assert (line.text, line.evidence) == (f"The shift is full.{added}", (0, 1) if added else (0,))


def test_a_yes_or_no_comes_with_its_question(tiny_tokenizer):
    said = [Utterance("Do we throw the jars out?", "Bob"), Utterance("No, we keep them for the refund.", "Ann")]
    meeting = scored(said, tiny_tokenizer)
    line = completed(meeting, standalone(meeting, 1))
    assert line.attributed == "Ann: [Bob: Do we throw the jars out?] No, we keep them for the refund."
    assert line.evidence == (0, 1)
