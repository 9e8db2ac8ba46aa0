"""Choosing key points, on meetings whose scores are planted."""

import numpy as np
import pytest

from hier_summ import HierSummConfig, Topic, Utterance
from hier_summ.minutes.coverage import FLOOR, MENTION, OVERHEAD, SAID_ALREADY, Coverage
from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.minutes.points import key_points
from hier_summ.models.inference import HeadScores
from hier_summ.vocabulary import content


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
    ends = np.cumsum([len(tiny_tokenizer.token_words(one)) for one in utterances])
    scores = {"salience": np.full(100, 0.5), "usefulness": np.full(100, usefulness), "keep": np.ones(ends[-1])}
    meeting = ScoredMeeting(utterances, HeadScores(scores, ends), tiny_tokenizer, HierSummConfig.from_preset("minutes"))
    points = key_points(meeting, [Topic("All", 0, 99)], [], 600, fill)
    assert sum(len(point.text.split()) for point in points) == words
