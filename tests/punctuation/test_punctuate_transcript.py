from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hier_summ.punctuation import punctuate_transcript, transcripts
from hier_summ.punctuation.words import split_words
from hier_summ.transcript import Transcript, Utterance

CAREFUL = [Utterance("Fine, let us see. Any news, then?", "Ann")] * 30


def restored(utterances, punctuator, **options):
    return list(punctuate_transcript(Transcript(tuple(utterances)), punctuator, **options).utterances)


def texts(utterances):
    return [utterance.text for utterance in utterances]


def test_careful_text_is_left_alone_and_no_model_is_loaded(monkeypatch):
    monkeypatch.setattr(transcripts, "_bundled", lambda: pytest.fail("loaded the model"))
    odd = [Utterance(text, "Bo") for text in ("so i was going to", "OK.", "NASA AND ESA!", "42", "")]
    transcript = Transcript((*CAREFUL, *odd, *CAREFUL))
    assert punctuate_transcript(transcript) is transcript
    assert punctuate_transcript(Transcript(())) == Transcript(())


def test_cues_are_joined_and_cut_into_timed_sentences(punctuator):
    cues = [
        Utterance("we met maria", "Ann", 0, 2, role="PM"),
        Utterance("in paris did you", "Ann", 2, 6, role="PM"),
        Utterance("ask nasa", "Ann", 6, 7, role="PM"),
        Utterance("thanks for coming", "Bo", 8, 9),
    ]
    first, second, third = restored(cues, punctuator)
    assert (first.text, first.start, first.role) == ("We met Maria in Paris.", 0, "PM")
    assert (second.text, second.end) == ("Did you ask NASA?", 7)
    assert 3.5 < first.end <= second.start < 4.5
    assert third == Utterance("Thanks for coming.", "Bo", 8, 9)


def test_sentences_keep_the_line_where_they_start(punctuator):
    lines = [Utterance("we met maria", line=3), Utterance("in paris did you ask nasa", line=4)]
    assert [(each.text, each.line) for each in restored(lines, punctuator)] == [
        ("We met Maria in Paris.", 3),
        ("Did you ask NASA?", 4),
    ]


def test_a_silence_or_a_new_line_with_a_capital_ends_a_sentence(punctuator):
    timed = [Utterance("we met", "A", 0, 1), Utterance("maria in paris", "A", 5, 6)]
    typed = [Utterance("We met", line=1), Utterance("Maria in Paris", line=2)]
    assert len(restored(timed, punctuator)) == len(restored(typed, punctuator)) == 2


def test_boundaries_and_labels_can_be_kept_even_across_a_remark(punctuator):
    acts = [
        Utterance("we met maria", "A", 0, 2, dialogue_act="inf"),
        Utterance("thanks for coming", "B", 1, 2, salient=True),
        Utterance("in paris did you ask nasa", "A", 2.1, 5),
    ]
    expected = ["We met Maria", "Thanks for coming.", "in Paris. Did you ask NASA?"]
    assert restored(acts, punctuator, keep_boundaries=True) == [
        replace(act, text=text) for act, text in zip(acts, expected, strict=True)
    ]


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_punctuated_text_in_one_case_gets_normal_case_and_no_marks(punctuator, case):
    lines = ["We met Maria in Paris!", "Well I think it works.", "Did you ask NASA?"]
    assert texts(restored([Utterance(case(line)) for line in lines], punctuator)) == lines


def test_captions_in_capitals_without_marks_get_both(punctuator):
    result = restored([Utterance("WE MET MARIA IN PARIS DID YOU ASK NASA")], punctuator)
    assert texts(result) == ["We met Maria in Paris.", "Did you ask NASA?"]


def test_only_the_long_run_in_a_punctuated_transcript_changes(punctuator):
    run = [Utterance("We met Maria in Paris thanks for coming", "Ann")] * 8
    result = restored([*CAREFUL, *run, Utterance("Yes, good.", "Bo"), *CAREFUL], punctuator)
    assert result[:30] == result[-30:] == CAREFUL
    assert texts(result[30:46]) == ["We met Maria in Paris.", "Thanks for coming."] * 8


def test_one_speaker_may_lack_marks(punctuator):
    result = restored([CAREFUL[0], Utterance("did you ask nasa", "Bo")] * 15, punctuator)
    assert texts(result) == [CAREFUL[0].text, "Did you ask NASA?"] * 15


WORDS = st.sampled_from(
    ["we", "met", "maria", "in", "paris", "PARIS", "did", "nasa", "3.5", "so,", "you.", "你好", "-"]
)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.tuples(st.lists(WORDS, max_size=20), st.sampled_from("AB"), st.sampled_from([0, 0.3, 4]))))
def test_words_keep_their_order_speakers_and_times(punctuator, cues):
    utterances, clock = [], 0
    for words, speaker, pause in cues:
        utterances.append(Utterance(" ".join(words), speaker, clock + pause, clock := clock + pause + 2))

    def said(spoken):
        return [(word.key, each) for each in spoken for word in split_words(each.text)]

    result = restored(utterances, punctuator)
    for (old_key, old), (new_key, new) in zip(said(utterances), said(result), strict=True):
        assert (old_key, old.speaker) == (new_key, new.speaker)
        assert new.start <= old.end + 1e-3 and old.start <= new.end + 1e-3
    assert all(before.start <= after.start + 1e-3 for before, after in pairwise(result))
