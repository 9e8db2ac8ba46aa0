"""The bundled model, from a file to minutes."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from transformers import AutoModel, pipeline

import hier_summ
from hier_summ import Summarizer, Summary, Transcript, Utterance
from hier_summ.models import inference
from hier_summ.vocabulary import bare
from hier_summ_cli.main import main

ROOT = Path(__file__).parents[2]
EXAMPLE, PLAIN = ROOT / "examples/meeting.vtt", ROOT / "tests/readers/samples/plain.txt"


@pytest.fixture(scope="module")
def minutes():
    return hier_summ.summarize(EXAMPLE)


def test_the_club_meeting_gives_its_decisions_and_actions():
    summary = hier_summ.summarize(PLAIN)
    roof, date = summary.section("decisions")
    assert "replace the whole roof" in roof.text and "patch" not in roof.text
    assert "April 19" in date.text and "April 12" not in date.text
    actions = [(action.owner, action.due) for action in summary.section("actions")]
    assert actions == [("Ines Varga", "by Friday"), ("Tomás Lindqvist", "by next Wednesday")]


def test_every_line_is_its_evidence_with_words_deleted(minutes):
    for line in minutes.sentences:
        cited = [minutes.transcript.utterances[index] for index in line.evidence]
        said = iter(bare(word) for one in cited for word in f"{one.speaker} {one.text}".split())
        assert all(word in said for word in map(bare, line.text.split()) if word), line
        assert line.speaker == cited[-1].speaker


def test_topics_cover_the_meeting_and_are_titled_with_its_words(minutes):
    utterances = minutes.transcript.utterances
    assert len(minutes.topics) > 1
    covered = [index for topic in minutes.topics for index in range(topic.start_index, topic.end_index + 1)]
    assert covered == list(range(len(utterances)))
    for topic in minutes.topics:
        said = {bare(word) for one in utterances[topic.start_index : topic.end_index + 1] for word in one.text.split()}
        assert set(map(bare, topic.label.split())) <= said


def test_words_sets_the_length():
    short, long = (hier_summ.summarize(EXAMPLE, words=words).section("abstract") for words in (60, 500))
    assert 0 < len(short) < len(long)
    sizes = [len(line.text.split()) for line in short]
    assert sum(sizes) <= 60 + max(sizes) / 2  # the last line may straddle the limit


def test_pipeline_and_batches_agree_with_one_meeting(minutes):
    path = hier_summ.checkpoint("minutes")
    assert isinstance(AutoModel.from_pretrained(path), hier_summ.HierSummModel)
    results = pipeline("meeting-summarization", model=path)([str(PLAIN), str(EXAMPLE)])
    assert Summary.from_dict(results[1]) == minutes


def test_a_transcript_too_long_for_one_pass_is_read_to_its_end(minutes, monkeypatch):
    monkeypatch.setattr(inference, "BATCH_WORDS", 700)
    [summary] = Summarizer.load().summarize([minutes.transcript])
    assert max(line.evidence[-1] for line in summary.sentences) > 0.85 * len(minutes.transcript.utterances)


@pytest.mark.parametrize(
    "utterances",
    [
        [Utterance("Hello.")],
        [Utterance("Um, uh.", "A"), Utterance("Mm-hmm.", "B")] * 20,
        [Utterance("Good morning, everyone.", "A"), Utterance("", "B"), Utterance("Hi, can you hear me?", "B")],
    ],
    ids=["one word", "only fillers", "greetings"],
)
def test_a_meeting_without_substance_says_so(utterances):
    summary = hier_summ.summarize(Transcript(tuple(utterances)))
    assert not summary.sentences
    assert summary.notices == ("Nothing of substance was found.",)


@pytest.mark.parametrize("speaker", [lambda index: None, lambda index: "Solo", lambda index: f"<b>P{index}</b> 🎉"])
def test_any_number_of_speakers(minutes, speaker):
    utterances = [replace(one, speaker=speaker(index)) for index, one in enumerate(minutes.transcript.utterances)]
    summary = hier_summ.summarize(utterances)
    assert summary.section("abstract")
    assert {line.owner for line in summary.sentences} <= {None, *(one.speaker for one in utterances)}


def test_one_endless_turn_gives_short_lines(minutes):
    turn = " ".join(one.text for one in minutes.transcript.utterances)
    summary = hier_summ.summarize([Utterance(turn, "Solo")])
    assert summary.sentences
    assert all(len(line.text.split()) < 100 for line in summary.sentences)


def test_fine_tuning_learns_a_correction(tmp_path):
    """The user says that the failed patch is an open problem, in the JSON that the command wrote."""
    corrected = hier_summ.summarize(PLAIN).to_dict()
    index, patch = next((at, one["text"]) for at, one in enumerate(corrected["utterances"]) if "patched" in one["text"])
    corrected["summary"].append({"text": patch, "section": "problems", "evidence": [index]})
    (tmp_path / "corrected").mkdir()
    (tmp_path / "corrected/club.json").write_text(json.dumps(corrected))
    options = ["--data", str(tmp_path), "-o", str(tmp_path / "ours"), "--set", "training.learning_rate=2e-3"]
    steps = ["--set", "training.max_steps=25", "--set", "training.save_strategy=no"]
    assert main(["train", str(ROOT / "recipes/fine-tune-minutes.toml"), *options, *steps]) == 0
    problems = hier_summ.summarize(PLAIN, model=tmp_path / "ours").section("problems")
    assert any(index in line.evidence for line in problems)
