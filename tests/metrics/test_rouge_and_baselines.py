from statistics import fmean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from hier_summ.errors import InputError
from hier_summ.metrics import baselines
from hier_summ.metrics.baselines import canned_baselines, canned_summary, swap_gap, swap_gap_interval, swap_gaps
from hier_summ.metrics.intervals import confidence_interval
from hier_summ.metrics.rouge import rouge, rouge_per_meeting

WORDS = ["Running", "runs", "the", "LCD's", "12.50", "naïve", "co-op", "İt", "...", "\n", "\u00a0"]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)
quick = settings(derandomize=True, max_examples=40, deadline=None)


def rouge1(prediction, reference):
    return rouge([prediction], [reference], lsum=False)["rouge1"]


@quick
@given(TEXTS, TEXTS)
def test_rouge_is_that_of_the_stock_scorer(prediction, reference):
    stock = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True).score(reference, prediction)
    assert rouge([prediction], [reference]) == {name: 100 * score.fmeasure for name, score in stock.items()}


def test_scores_come_by_meeting_and_need_pairs():
    assert rouge_per_meeting(["a b", "c"], ["a b", "d"], lsum=False) == {"rouge1": [100, 0], "rouge2": [100, 0]}
    with pytest.raises(InputError, match="1 summaries against 2"):
        rouge(["a"], ["a", "b"])


@quick
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=2, max_size=5))
def test_the_swap_gap_is_own_score_minus_the_score_against_the_others(pairs):
    predictions, references = zip(*pairs, strict=True)
    scores = np.array([[rouge1(text, reference) for reference in references] for text in predictions])
    plain = scores.diagonal().mean() - scores[~np.eye(len(pairs), dtype=bool)].mean()
    assert swap_gap(predictions, references)["rouge1"] == pytest.approx(plain, abs=1e-9)


def test_knowing_only_the_phase_earns_no_gap():
    references, predictions = ["start cat", "start dog ran", "end hen", "end fox ran"], ["start cat"] * 2 + ["end"] * 2
    gaps = swap_gaps(predictions, references, ["ES2004a", "TS3003a", "ES2004d", "IS1009d"])["rouge1"]
    assert gaps == pytest.approx([0] * 4)
    assert swap_gap(predictions, references, ["1a", "2a", "1d", "2d"])["rouge1"] > 30
    assert swap_gap(["a"], ["a"]) == {}


def test_a_large_corpus_is_swapped_with_neighbours_only(monkeypatch):
    monkeypatch.setattr(baselines, "MAX_SWAPS", 2)
    texts = ["a", "b", "a", "b"]
    assert swap_gap(texts, texts)["rouge1"] == 100


@quick
@given(st.lists(TEXTS, min_size=2, max_size=5))
def test_the_canned_summary_is_the_most_typical(texts):
    means = [fmean(rouge1(text, other) for other in texts[:n] + texts[n + 1 :]) for n, text in enumerate(texts)]
    assert means[texts.index(canned_summary(texts))] == pytest.approx(max(means))


def test_canned_summaries_follow_the_phase_on_ami_only():
    train = (["x y", "x y z", "z w"], ["ES2002a", "ES2002b", "ES2002c"])
    assert canned_baselines(*train, ["TS3003c", "TS3003a"]) == {
        "canned": ["x y z"] * 2,
        "canned_by_phase": ["z w", "x y"],
    }
    assert canned_baselines(*train, ["standup"]) == {"canned": ["x y z"]}


def test_the_interval_is_repeatable_and_near_the_normal_one():
    values = np.random.default_rng(1).normal(50, 10, 100)
    margin = 1.96 * values.std() / 10
    assert confidence_interval(values) == confidence_interval(values)
    assert confidence_interval(values) == pytest.approx((values.mean() - margin, values.mean() + margin), abs=0.2)


def test_the_gap_interval_has_the_width_of_the_gap_itself():
    # A meeting's own score varies with a deviation of 10, and both meetings of a swap contribute half of theirs.
    own = np.random.default_rng(1).normal(5, 10, 100)
    gaps = (own + (own.sum() - own) / 99) / 2
    assert swap_gap_interval(gaps) == pytest.approx(confidence_interval(own), abs=0.05)
