import pytest
import reference
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import GPT2Config, GPT2LMHeadModel

from hier_summ import InputError, UnigramBiasLogitsProcessor
from hier_summ.decoding import RareTokenLogitsProcessor, SentenceNGramLogitsProcessor, WholeSentenceLogitsProcessor

START, END, SEP, VOCABULARY = 1, 2, 3, 7
PREFIXES = st.integers(0, 24).flatmap(
    lambda length: st.lists(st.lists(st.integers(3, 6), min_size=length, max_size=length), min_size=1, max_size=3)
)


def scores_after(processor, *rows):
    scores = torch.zeros(len(rows), VOCABULARY)
    result = processor(torch.tensor([[START, *row] for row in rows]), scores)
    assert not scores.any()  # generate() may keep the scores that it passed in
    return result


def allowed(processor, row):
    return set(scores_after(processor, row)[0].isfinite().nonzero()[:, 0].tolist())


@settings(derandomize=True, deadline=None, max_examples=30)
@given(PREFIXES, st.floats(0, 40))
def test_unigram_bias_is_equation_13(rows, beta):
    expected = torch.stack([-reference.unigram_penalty([START, *row], beta, VOCABULARY) for row in rows])
    torch.testing.assert_close(scores_after(UnigramBiasLogitsProcessor(beta), *rows), expected)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(PREFIXES, st.integers(1, 4))
def test_rejection_equals_the_plain_search_for_shared_ngrams(rows, size):
    scores = scores_after(SentenceNGramLogitsProcessor(size, SEP), *rows)
    for row, own in zip(rows, scores, strict=True):
        assert set(own.isinf().nonzero()[:, 0].tolist()) == reference.rejected_tokens([START, *row], size, SEP)


def test_an_ngram_may_recur_within_a_sentence_but_not_in_a_later_one():
    processor = SentenceNGramLogitsProcessor(4, SEP)
    assert 4 in allowed(processor, [4, 5, 6, 4, 5, 6])
    assert 4 not in allowed(processor, [4, 5, 6, 4, SEP, 4, 5, 6])


@pytest.mark.parametrize("beams", [1, 3])
def test_unigram_bias_ends_the_repetition_of_a_stock_model(beams):
    torch.manual_seed(0)
    model = GPT2LMHeadModel(GPT2Config(vocab_size=50, n_embd=8, n_layer=1, n_head=1, bos_token_id=0, eos_token_id=0))

    def distinct(beta):
        options = {"max_new_tokens": 12, "min_new_tokens": 12, "num_beams": beams, "pad_token_id": 0}
        ids = model.eval().generate(torch.tensor([[5]]), logits_processor=[UnigramBiasLogitsProcessor(beta)], **options)
        return len(ids.unique())

    assert distinct(0) < 5 and distinct(20) == 13


def test_a_summary_ends_only_after_a_sentence_and_no_sentence_is_empty():
    processor = WholeSentenceLogitsProcessor(SEP, END, 40)
    assert allowed(processor, []) & {END, SEP} == set()
    assert allowed(processor, [4]) & {END, SEP} == {SEP}
    assert allowed(processor, [4, SEP]) & {END, SEP} == {END}


def test_near_the_limit_no_sentence_starts_and_a_cut_one_loses_to_any_other():
    processor = WholeSentenceLogitsProcessor(SEP, END, 40)
    assert allowed(processor, [4] * 30 + [SEP]) == {END}
    whole, cut = scores_after(processor, [4] * 37 + [SEP], [4] * 38)
    assert whole.max() == 0 and -torch.inf < cut.max() < -1000


@pytest.mark.parametrize("beta", [-1, float("nan"), float("inf")])
def test_a_senseless_bias_is_refused(beta):
    with pytest.raises(InputError, match="unigram bias"):
        UnigramBiasLogitsProcessor(beta)


def test_only_rare_tokens_pay_for_each_use():
    common, middling, rare, separator = 10, 402, 4000, 4999
    written = torch.tensor([[common, common, middling, rare, rare, rare, separator]])
    scores = RareTokenLogitsProcessor(0.5, separator)(written, torch.zeros(1, 5000))[0]
    assert scores.nonzero()[:, 0].tolist() == [middling, rare]
    assert scores[[middling, rare]].tolist() == pytest.approx([-0.25, -1.5], abs=1e-3)
    with pytest.raises(InputError, match="zero or more"):
        RareTokenLogitsProcessor(-1.0, separator)
