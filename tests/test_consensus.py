from collections import Counter
from itertools import pairwise

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from hier_summ import InputError, Sentence, Summarizer, Transcript, Utterance
from hier_summ.consensus import OVERHEAD, consensus, stock_phrases
from hier_summ.decoding import SeededSampler

SECTIONS = ("abstract", "decisions")
SILENCE = Transcript((Utterance("Yes."),))
ROOF, PUMP = Sentence("The roof leaks badly."), Sentence("We buy a pump.", "decisions")


def test_what_the_drafts_share_is_kept_and_what_one_made_up_is_not():
    drafts = [[ROOF, Sentence(f"The {odd} sang loudly."), PUMP] for odd in ("cat", "mayor", "kettle")]
    drafts[1][1], drafts[2][1] = Sentence("Nobody likes green ink."), Sentence("Tea came late again.")
    assert consensus(drafts, SILENCE, SECTIONS, 8) == [ROOF, PUMP]


def test_a_tie_goes_to_what_was_said():
    drafts = [[Sentence("The fence fell.")], [Sentence("The boiler failed.")]]
    said = Transcript((Utterance("The boiler is old, and I hate that boiler."),))
    assert consensus(drafts, said, SECTIONS, 3) == drafts[1]


def test_what_every_summary_says_gives_way_to_what_is_particular():
    opened = Sentence("The chair opened proceedings.")
    stock = stock_phrases([[opened, Sentence(f"Topic{number} arose.")] for number in range(12)])
    assert "chair open" in stock and "topic3" not in stock
    drafts = [[opened, ROOF], [opened, ROOF], [opened]]
    assert consensus(drafts, SILENCE, SECTIONS, 1) == [opened]
    assert consensus(drafts, SILENCE, SECTIONS, 1, stock) == [ROOF]
    assert consensus([[opened, ROOF], [opened, ROOF], [ROOF]], SILENCE, SECTIONS, 1) == [ROOF]
    assert consensus([[opened, ROOF]] * 9 + [[ROOF]], SILENCE, SECTIONS, 1, stock, in_parts=True) == [opened]


def test_a_few_summaries_are_not_spelt_out_as_stock_phrases():
    assert stock_phrases([[ROOF]] * 5) == []


def test_a_rewording_is_not_added_to_reach_the_length():
    assert len(consensus([[ROOF], [Sentence("That roof is leaking badly.")]], SILENCE, SECTIONS, 100)) == 1


def test_empty_drafts_give_nothing():
    assert consensus([[], []], SILENCE, SECTIONS, 100) == []


texts = st.lists(st.sampled_from("roof pump wall door lamp sink".split()), min_size=1, max_size=5).map(" ".join)
draft_lists = st.lists(
    st.lists(st.builds(Sentence, texts, st.sampled_from(SECTIONS)), min_size=1, max_size=4), min_size=1
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(draft_lists, st.integers(1, 12))
def test_it_takes_the_drafts_own_sentences_in_section_order_up_to_the_length(drafts, words):
    chosen = consensus(drafts, SILENCE, SECTIONS, words)
    assert chosen and all(any(sentence in draft for draft in drafts) for sentence in chosen)
    assert [one.section for one in chosen] == sorted(one.section for one in chosen)
    lengths = [len(one.text.split()) for one in chosen]
    assert sum(lengths) - max(lengths) < words


@settings(derandomize=True, max_examples=60, deadline=None)
@given(draft_lists)
def test_the_first_choice_has_the_best_mean_overlap_for_its_length(drafts):
    def grams(*sentences):
        return Counter(gram for one in sentences for gram in (*one.text.split(), *pairwise(one.text.split())))

    def worth(one):
        return sum((grams(one) & grams(*draft)).total() for draft in drafts) / (len(one.text.split()) + OVERHEAD)

    [chosen] = consensus(drafts, SILENCE, SECTIONS, 1)
    assert worth(chosen) == pytest.approx(max(worth(one) for draft in drafts for one in draft))


def test_the_sampler_draws_from_the_tempered_top_tokens():
    scores = torch.tensor([0.0, 1.0, -torch.inf, 2.0, -1.0]).expand(5000, -1)
    shares = SeededSampler(0.5, 2)(None, scores).argmax(1).bincount(minlength=5) / 5000
    assert shares.tolist() == pytest.approx([0, 0.119, 0, 0.881, 0], abs=0.015)
    assert shares[[0, 2, 4]].sum() == 0


def test_drafts_are_repeatable_alone_or_in_a_batch_and_leave_the_global_seed(tiny_checkpoint, tiny_meetings):
    summarizer, transcripts = Summarizer.load(tiny_checkpoint), [one.transcript for one in tiny_meetings[:2]]
    state = torch.get_rng_state()
    both = summarizer.summarize(transcripts, words=9, drafts=6)
    assert torch.equal(state, torch.get_rng_state())
    assert both[1:] == summarizer.summarize(transcripts[1:], words=9, drafts=6)
    assert "The roof is broken." in both[1].text
    assert all(sentence.evidence for sentence in both[1].sentences)


def test_a_named_search_replaces_stored_drafts(tiny_checkpoint, tiny_meetings):
    summarizer, transcripts = Summarizer.load(tiny_checkpoint), [tiny_meetings[1].transcript]
    searched = summarizer.summarize(transcripts)
    summarizer.model.generation_config.update(drafts=4, min_length=0, max_length=14)
    assert summarizer.summarize(transcripts, num_beams=2, max_length=40) == searched


@pytest.mark.parametrize(
    "options", [{"drafts": -1}, {"drafts": 1000}, {"drafts": "many"}, {"drafts": 4, "num_beams": 2}]
)
def test_bad_drafts_are_refused(tiny_checkpoint, tiny_meetings, options):
    with pytest.raises(InputError, match="drafts"):
        Summarizer.load(tiny_checkpoint).summarize([tiny_meetings[0].transcript], **options)
