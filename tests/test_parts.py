import json
from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from hier_summ import InputError, Sentence, Summarizer, Summary, Transcript, Utterance, parts
from hier_summ.models import drafting
from hier_summ.parts import READ_WORDS, Part, excerpt, labelled_parts, part_indices
from hier_summ.training.collator import MeetingCollator
from hier_summ.training.meetings import with_line_labels
from hier_summ.training.summarizer import train_summarizer


def of_lengths(lengths):
    return Transcript(tuple(Utterance("word " * length) for length in lengths))


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 400), st.floats(-5, 5)), min_size=1, max_size=30), st.integers(1, 6))
def test_parts_are_the_best_utterances_in_order(rows, most):
    lengths, priorities = zip(*rows, strict=True)
    expected, words = [], 0
    for index in sorted(range(len(rows)), key=lambda at: -priorities[at]):
        if words < READ_WORDS:
            expected.append(index)
            words += max(lengths[index], 1)
    runs = part_indices(of_lengths(lengths), priorities, most)
    assert [index for run in runs for index in run] == sorted(expected)
    assert all(runs) and len(runs) <= most


@pytest.mark.parametrize(("utterances", "sizes"), [(3, [3]), (8, [4, 4]), (50, [4] * 5)])
def test_parts_are_even_and_a_short_meeting_has_fewer(utterances, sizes):
    assert list(map(len, part_indices(of_lengths([100] * utterances), [0] * utterances, 5))) == sizes


def test_a_sentence_goes_to_the_parts_that_support_it():
    cited = {"first": (0, 1, 2, 5), "both": (3, 4), "unread": (8,), "unlinked": ()}
    meeting = Summary(of_lengths([250] * 9), tuple(Sentence(text, evidence=links) for text, links in cited.items()))
    first, second = labelled_parts(meeting, [1] * 8 + [0], 2)
    assert [(one.text, one.evidence) for one in first.sentences] == [("first", (0, 1, 2)), ("both", (3,))]
    assert [(one.text, one.evidence) for one in second.sentences] == [("both", (0,))]


def test_only_a_part_is_decoded_from_the_separator(tiny_model, tiny_tokenizer, tiny_meetings):
    model, whole, other = tiny_model(), *tiny_meetings[:2]
    batch = MeetingCollator(tiny_tokenizer, model.config)([whole, Part(other.transcript, other.sentences)])
    expected = model.prepare_decoder_input_ids_from_labels(batch["labels"])
    expected[1, 0] = tiny_tokenizer.sep_token_id
    assert torch.equal(batch["decoder_input_ids"], expected)


def test_a_draft_in_parts_joins_what_each_part_gives_alone(tiny_checkpoint, tiny_meetings, monkeypatch):
    summarizer, seen = Summarizer.load(tiny_checkpoint), []
    transcript = Transcript(tuple(one for meeting in tiny_meetings[:2] for one in meeting.transcript.utterances))
    monkeypatch.setattr(parts, "READ_WORDS", transcript.word_count)
    monkeypatch.setattr(drafting, "TOP_K", 1)
    monkeypatch.setattr(drafting, "consensus", lambda drafts, *_, **__: seen.extend(drafts) or drafts[0])
    summarizer.summarize([transcript], drafts=3, parts=2)
    model, tokenizer, alone = summarizer.model, summarizer.tokenizer, []
    for run in part_indices(transcript, [0] * len(transcript.utterances), 2):
        inputs = tokenizer(excerpt(transcript, run), return_tensors="pt")
        row = model.generate(
            **inputs, **drafting.DRAFTING, decoder_start_token_id=tokenizer.sep_token_id, max_length=40
        )
        alone += tokenizer.decode_sentences(row[0, 1:].tolist())
    assert alone and [[one.text for one in draft] for draft in seen[-2:]] == [alone, alone]


@pytest.mark.parametrize("options", [{"parts": 2}, {"parts": -1, "drafts": 3}, {"parts": 99, "drafts": 3}])
def test_bad_parts_are_refused(tiny_checkpoint, tiny_meetings, options):
    with pytest.raises(InputError, match="parts"):
        Summarizer.load(tiny_checkpoint).summarize([tiny_meetings[0].transcript], **options)


def test_a_model_writes_in_parts_only_while_it_is_trained_on_them(tiny_checkpoint, tiny_meetings, tmp_path):
    (tmp_path / "all.jsonl").write_text("".join(json.dumps(one.to_dict()) + "\n" for one in tiny_meetings))
    whole, in_parts = {"path": "all.jsonl"}, {"path": "all.jsonl", "parts": 3}

    def trained(start, name, *corpora):
        recipe = {"start_from": str(start), "train": list(corpora), "training": {"max_steps": 2}}
        train_summarizer(recipe, tmp_path, tmp_path / name)
        return Summarizer.load(tmp_path / name).model.generation_config.parts

    assert trained(tiny_checkpoint, "first", whole, in_parts) == 3
    assert trained(tmp_path / "first", "second", whole) == 0
    with pytest.raises(InputError, match="without parts"):
        trained(tiny_checkpoint, "third", in_parts)


def test_line_labels_can_replace_a_summary(tiny_meetings, tmp_path):
    path, sentence = tmp_path / "labels.jsonl", Sentence("It broke.", "problems", (0,))
    path.write_text(json.dumps({"id": "meeting-0", "summary": [sentence.to_dict()]}))
    assert with_line_labels(tiny_meetings[:2], path) == [
        replace(tiny_meetings[0], sentences=(sentence,)),
        tiny_meetings[1],
    ]
    path.write_text(json.dumps({"id": "meeting-0", "summary": [{"text": "It broke.", "evidence": [40]}]}))
    with pytest.raises(InputError, match="cites"):
        with_line_labels(tiny_meetings, path)
