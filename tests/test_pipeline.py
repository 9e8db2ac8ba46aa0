import json
import shutil

import pytest
from safetensors.torch import load_file, save_file
from transformers import pipeline

import hier_summ
from hier_summ import InputError, Summary
from hier_summ.corpora.datasets import to_dataset

TASK = "meeting-summarization"
PUMP, ROOF = "The pump is broken.", "The roof is broken."


@pytest.fixture(scope="module")
def summarize(tiny_checkpoint):
    return pipeline(TASK, model=str(tiny_checkpoint))


def lines(meeting):
    return [f"{said.speaker}: {said.text}" for said in meeting.transcript.utterances]


def text(meeting):
    return "\n".join(lines(meeting))


def saved(meeting, folder):
    path = folder / f"{meeting.transcript.id}.txt"
    path.write_text(text(meeting))
    return path


def openings(results):
    return [result["summary_text"].splitlines()[0] for result in results]


KINDS = {
    "text": lambda meeting, folder: text(meeting),
    "bytes": lambda meeting, folder: text(meeting).encode(),
    "path": saved,
    "path as a string": lambda meeting, folder: str(saved(meeting, folder)),
    "strings": lambda meeting, folder: lines(meeting),
    "dicts": lambda meeting, folder: [{"speaker": u.speaker, "text": u.text} for u in meeting.transcript.utterances],
    "utterances": lambda meeting, folder: meeting.transcript.utterances,
    "transcript": lambda meeting, folder: meeting.transcript,
    "row": lambda meeting, folder: meeting.to_dict(),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_input_alone_and_in_a_batch(kind, summarize, tiny_meetings, tmp_path):
    sources = [KINDS[kind](meeting, tmp_path) for meeting in tiny_meetings[:2]]
    (result,) = summarize(sources[0])
    assert result["summary_text"] == tiny_meetings[0].text
    assert [said["speaker"] for said in result["utterances"]] == ["Ann", "Bob", "Bob", "Cy"]
    assert openings(summarize(sources)) == [PUMP, ROOF]
    assert openings(summarize(sources[:1])) == [PUMP]


def test_a_dataset_or_a_generator_is_a_batch_of_any_batch_size(summarize, tiny_meetings):
    dataset = to_dataset(tiny_meetings[:3])
    results = summarize(dataset, batch_size=2)
    assert [result["id"] for result in results] == ["meeting-0", "meeting-1", "meeting-2"]
    assert openings(results) == openings(summarize(map(text, tiny_meetings[:3]), batch_size=1))
    assert openings(results) == openings(summarize(dataset["utterances"])) == [PUMP, ROOF, "The boiler is broken."]
    assert summarize([]) == []


def test_an_odd_utterance_does_not_turn_a_meeting_into_a_batch(summarize, tiny_meetings):
    (result,) = summarize([*lines(tiny_meetings[0]), "example.com", "Bob: One.\nTwo."])
    assert len(result["utterances"]) == 6


def test_long_texts_on_one_line_are_a_batch(summarize):
    assert len(summarize(["The pump in the old hall is broken again. " * 30] * 2)) == 2


def test_a_result_is_json_in_the_shape_of_training_data(summarize, tiny_meetings):
    summary = Summary.from_dict(json.loads(json.dumps(summarize(text(tiny_meetings[0]))[0])))
    assert summary.text == tiny_meetings[0].text and 0 in summary.sentences[0].evidence


def test_options_of_a_call_override_those_of_the_pipeline(tiny_checkpoint, tiny_meetings):
    brief = pipeline(TASK, model=str(tiny_checkpoint), max_length=8, speakers={"Cy": "Cyrus"})
    (result,) = brief(text(tiny_meetings[0]))
    assert result["summary_text"] == PUMP and result["utterances"][3]["speaker"] == "Cyrus"
    assert brief(text(tiny_meetings[0]), max_length=40)[0]["summary_text"] == tiny_meetings[0].text


def test_a_saved_pipeline_loads_without_remote_code_and_in_silence(
    summarize, tiny_meetings, tmp_path, no_warnings, capsys
):
    with no_warnings():
        summarize.save_pretrained(tmp_path)
        assert openings(pipeline(TASK, model=str(tmp_path))(text(tiny_meetings[1]))) == [ROOF]
    assert capsys.readouterr().out == ""


def test_a_model_without_a_decoder_selects_what_was_said(tiny_model, tiny_tokenizer, tiny_meetings, tmp_path):
    tiny_model("minutes").save_pretrained(tmp_path)
    tiny_tokenizer.save_pretrained(tmp_path)
    selects = pipeline(TASK, model=str(tmp_path))
    assert selects(text(tiny_meetings[2]))[0]["summary"][0]["evidence"]
    with pytest.raises(InputError, match="'num_beams' does not apply"):
        selects(text(tiny_meetings[2]), num_beams=2)


def test_with_no_model_the_bundled_minutes_are_used(tiny_meetings):
    default = pipeline(TASK)
    assert default.model.name_or_path == hier_summ.checkpoint("minutes")
    assert default(text(tiny_meetings[2]))[0]["summary_text"] == hier_summ.summarize(text(tiny_meetings[2])).text != ""


def test_a_summarizer_whose_decoder_is_lost_does_not_pass_for_an_encoder(tiny_checkpoint, tmp_path):
    weights = shutil.copytree(tiny_checkpoint, tmp_path / "copy") / "model.safetensors"
    kept = {name: tensor for name, tensor in load_file(weights).items() if not name.startswith("decoder.gru")}
    save_file(kept, weights, metadata={"format": "pt"})
    with pytest.raises(InputError, match="decoder is missing"):
        pipeline(TASK, model=str(weights.parent))


@pytest.mark.parametrize(
    ("source", "cause"),
    [("", "empty|no speech"), ("missing.vtt", "missing.vtt"), (["a.vtt", "b.vtt"], "a.vtt"), (None, "NoneType")],
)
def test_bad_input_is_named(source, cause, summarize):
    with pytest.raises(InputError, match=cause):
        summarize(source)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"num_return_sequences": 2}, "one summary"), ({"num_beam": 2}, "num_beam"), ({"words": 0}, "words")],
)
def test_a_bad_option_is_named(options, cause, summarize, tiny_meetings):
    with pytest.raises(ValueError, match=cause):
        summarize(text(tiny_meetings[0]), **options)


def test_summarize_takes_a_folder_and_generation_options(tiny_checkpoint, tiny_meetings):
    assert hier_summ.summarize(lines(tiny_meetings[1]), model=tiny_checkpoint, max_length=8).text == ROOF


def test_a_summary_with_no_whole_sentence_says_so(tiny_checkpoint, tiny_meetings):
    summary = hier_summ.summarize(tiny_meetings[0].transcript, model=tiny_checkpoint, max_length=3)
    assert not summary.sentences
    assert "no sentence" in summary.notices[0]
