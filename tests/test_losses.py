import math

import pytest
import reference
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from hier_summ import losses

SEP, END, WORD = 3, 2, 9


def labels_of(*summaries):
    """Each summary is a list of its sentences' lengths."""
    rows = [[token for size in sizes for token in [WORD] * (size - 1) + [SEP]] + [END] for sizes in summaries]
    return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=-100)


def test_a_separator_belongs_to_its_sentence_and_the_end_to_none():
    ids = losses.sentence_ids_of(labels_of([2, 3], [1]), SEP)
    assert ids.tolist() == [[0, 0, 1, 1, 1, -1], [0, -1, -1, -1, -1, -1]]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.lists(st.integers(1, 5), min_size=1, max_size=4), min_size=1, max_size=3), st.integers(2, 9))
def test_diversity_in_a_padded_batch_equals_the_loops_over_pairs(summaries, utterances):
    labels = labels_of(*summaries)
    attention = torch.randn(*labels.shape, utterances, generator=torch.Generator().manual_seed(0)).softmax(-1)
    scores = torch.stack(losses.diversity_scores(attention, losses.sentence_ids_of(labels, SEP)), dim=1)
    for row, own in enumerate(labels.tolist()):
        expected = reference.diversity(attention[row], reference.sentences_of(own, SEP))
        torch.testing.assert_close(scores[row], torch.stack(expected), atol=1e-4, rtol=1e-3)


def test_attention_that_holds_within_sentences_and_moves_between_them_costs_nothing():
    ids, steady = torch.tensor([[0, 0, 1, 1]]), torch.eye(2)[[0, 0, 1, 1]][None]
    intra, inter = losses.diversity_scores(steady, ids)
    assert (float(intra), float(inter)) == pytest.approx((0, math.sqrt(2)), abs=1e-5)
    assert losses.diversity_loss(steady, ids) < 1e-5 < 1 < losses.diversity_loss(torch.eye(3)[[0, 1, 0, 2]][None], ids)


@pytest.mark.parametrize("sentence_ids", [[0, 0, 1, 1], [0, 0, 0, 0], [0, 1, 2, 3], [-1, -1, -1, -1]])
def test_gradients_are_finite_when_all_attention_is_the_same(sentence_ids):
    attention = torch.full((1, 4, 5), 0.2, requires_grad=True)
    loss = losses.diversity_loss(attention, torch.tensor([sentence_ids]))
    loss.backward()
    assert loss.isfinite() and attention.grad.isfinite().all()


def test_a_summary_of_one_sentence_has_no_diversity_loss():
    assert losses.diversity_loss(torch.eye(3)[None], torch.zeros(1, 3, dtype=torch.long)) == 0


def test_nearly_uniform_attention_keeps_its_diversity_under_autocast():
    attention = (0.01 * torch.randn(1, 6, 800, generator=torch.Generator().manual_seed(0))).softmax(-1)
    with torch.autocast("cpu", torch.bfloat16):
        scores = losses.diversity_scores(attention, torch.tensor([[0, 0, 0, 1, 1, 1]]))
    expected = reference.diversity(attention[0].double(), [range(3), range(3, 6)])
    assert [float(score) for score in scores] == pytest.approx([float(score) for score in expected], rel=1e-3)


def test_every_meeting_counts_the_same_and_an_unlabelled_one_adds_zero():
    logits, labels = torch.zeros(3, 4), torch.tensor([[1, 1, 1, 1], [0, -100, -100, -100], [-100] * 4])
    logits[1] = 2
    assert losses.binary_loss(logits, labels) == pytest.approx((math.log(2) + math.log(1 + math.e**2)) / 3)
    assert losses.likelihood_loss(torch.zeros(3, 4, 5), labels) == pytest.approx(2 / 3 * math.log(5))


def test_evidence_loss_is_the_log_of_the_attention_on_linked_utterances():
    attention = torch.tensor([[[0.5, 0.25, 0.25], [0.5, 0.25, 0.25], [0.0, 0.0, 1.0]]])
    evidence = torch.tensor([[[True, True, False], [False, False, False]]])
    loss = losses.evidence_loss(attention, torch.tensor([[0, 0, 1]]), evidence)
    assert loss == pytest.approx(-math.log(0.75), abs=1e-4)


def test_a_head_without_labels_still_gets_a_gradient():
    logits = torch.ones(1, 3, requires_grad=True)
    terms = losses.loss_terms({"head_logits": {"salience": logits}}, {}, {})
    losses.total_loss(terms, {}).backward()
    assert terms == {"salience": 0} and logits.grad.tolist() == [[0, 0, 0]]
