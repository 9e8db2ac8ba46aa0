from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.metrics.segmentation import windowdiff

from hier_summ.metrics.labels import count_matches, dialogue_act_accuracy, extractive_scores, item_scores
from hier_summ.metrics.segmentation import equal_starts, window_diff

ITEMS = st.lists(st.lists(st.integers(0, 30), max_size=3), max_size=4)
STARTS = st.sets(st.integers(0, 39), max_size=8)
quick = settings(derandomize=True, max_examples=60, deadline=None)


def test_unlabelled_utterances_do_not_count():
    assert dialogue_act_accuracy(["inf", "inf", "bck"], ["inf", "sug", None]) == 50
    scores = extractive_scores([True, True, False, False, True], [True, False, True, True, None])
    assert scores == {"precision": 50, "recall": pytest.approx(100 / 3), "f1": 40, "predicted": 2, "labelled": 3}


@pytest.mark.parametrize(
    ("found", "labelled", "right"),
    [
        ([[8]], [[10]], 1),
        ([[13]], [[10]], 0),
        ([[10], [11]], [[10]], 1),
        ([[10, 20], [10]], [[10], [20]], 2),  # a greedy matching finds one
        ([[0, 1, 2, 3, 4, 5, 50]], [[50]], 0),
        ([[50]], [[0, 1, 2, 3, 4, 5, 50]], 1),
    ],
)
def test_matching_items(found, labelled, right):
    assert count_matches(found, labelled) == right


@quick
@given(ITEMS, ITEMS)
def test_no_pairing_has_more_matches(found, labelled):
    def matches(order):
        return sum(any(abs(a - b) <= 2 for a in x for b in y) for x, y in zip(found, order, strict=False))

    assert count_matches(found, labelled) == max(map(matches, permutations((labelled + [[]] * 4)[:4])))


def test_items_are_micro_averaged_and_never_match_across_meetings():
    scores = item_scores([[[1], [9], [20]], [[40]]], [[[1], [40]], []])
    assert (scores["precision"], scores["recall"]) == (25, 50)
    assert item_scores([[]], [[]])["f1"] == 0


@quick
@given(STARTS, STARTS)
def test_window_diff_is_that_of_nltk(predicted, labelled):
    gaps = ("".join("01"[index in starts] for index in range(1, 40)) for starts in (predicted, labelled))
    window = round(20 / len(labelled | {0}))
    assert window_diff(predicted, labelled, 40) == pytest.approx(100 * windowdiff(*gaps, window))


def test_equal_segments_and_a_meeting_of_one_utterance():
    assert equal_starts(3, 10) == [0, 3, 6]
    assert window_diff([0], [0], 1) == 0
