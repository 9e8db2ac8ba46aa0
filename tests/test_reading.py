import io
import json
import os
from pathlib import Path

import pytest

from hier_summ import summarize
from hier_summ.errors import InputError
from hier_summ.reading import as_transcript, read_transcript
from hier_summ.summary import Summary
from hier_summ.transcript import Transcript, Utterance

TEXT = "Ines: The roof leaks.\nMaren: We will replace it.\nInes: Good.\nMaren: Thanks.\n"
SPOKEN = [("Ines", "The roof leaks."), ("Maren", "We will replace it."), ("Ines", "Good."), ("Maren", "Thanks.")]
RUN_ON = (
    "good morning everyone we have two things to talk about today the roof is leaking again and three bikes got wet on"
    " monday i think we should replace it what do you think yes i agree with that i will call the roofer tomorrow"
)


def spoken(transcript):
    return [(utterance.speaker, utterance.text) for utterance in transcript.utterances]


def test_every_kind_of_source_gives_the_same_utterances(tmp_path, monkeypatch):
    path = tmp_path / "my call"
    path.write_text(TEXT)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    transcript = read_transcript(path)
    rows = transcript.to_dict()
    sources = [str(path), "-", TEXT, TEXT.encode("utf-16"), TEXT.splitlines(), rows, rows["utterances"]]
    for source in [*sources, transcript, transcript.utterances, Summary(transcript)]:
        renamed = as_transcript(source, speakers={"Ines": "I"}, replacements={"roof": "shed"})
        assert spoken(renamed) == [("I", "The shed leaks."), SPOKEN[1], ("I", "Good."), SPOKEN[3]]


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="needs named pipes")
def test_a_pipe_is_read_only_once():
    reading, writing = os.pipe()
    os.write(writing, TEXT.encode())
    os.close(writing)
    assert spoken(read_transcript(f"/dev/fd/{reading}")) == SPOKEN
    os.close(reading)


@pytest.mark.parametrize("name", ["call.vtt", "Team call.VTT", "calls/monday.xyz", "./monday", r"C:\calls\monday"])
def test_a_missing_file_is_not_taken_for_speech(name):
    with pytest.raises(InputError, match="no such file"):
        as_transcript(name)


@pytest.mark.parametrize("text", ["Hello", "Yes.", "and/or", "Ines: I sent notes.txt", "Fine, really. " * 50])
def test_one_line_of_speech_is_not_taken_for_a_file(text):
    assert text.split()[-1] in as_transcript(text, punctuate=False).utterances[-1].text


@pytest.mark.parametrize("source", [None, 3, "", [], {}])
def test_what_holds_no_speech_is_refused(source):
    with pytest.raises(InputError):
        as_transcript(source)


@pytest.mark.parametrize(
    "source", [RUN_ON, {"segments": [{"text": RUN_ON, "start": 0, "end": 20}]}], ids=["text", "recogniser"]
)
def test_run_on_english_is_punctuated_unless_asked_not_to(source):
    assert "." in " ".join(text for _, text in spoken(as_transcript(source)))
    assert " ".join(text for _, text in spoken(as_transcript(source, punctuate=False))) == RUN_ON


def test_utterances_given_one_by_one_stay_as_they_are():
    texts = [RUN_ON, "One. Two.", "", RUN_ON]
    rows = [{"text": text} for text in texts]
    saved = json.dumps({"utterances": rows}).encode()
    for source in (rows, {"utterances": rows}, saved, Transcript(tuple(map(Utterance, texts)))):
        assert [text for _, text in spoken(as_transcript(source))] == texts


def test_a_speech_given_as_one_utterance_is_read_as_in_a_text_file(caplog):
    said = read_transcript(Path(__file__).parents[1] / "examples/meeting.vtt").utterances
    speech = " ".join(utterance.text for utterance in said)
    rows = [{"speaker": "Ines", "text": speech}, {"text": " "}, {"speaker": "Maren", "text": "Good. Thanks."}]
    lines = [f"Ines: {speech}", "Maren: Good. Thanks."]
    expected = spoken(as_transcript("\n".join(lines)))
    for source in (rows, lines, {"utterances": rows}, json.dumps({"utterances": rows}).encode()):
        caplog.clear()
        assert spoken(as_transcript(source)) == expected
        assert "renumbered" in caplog.text
    assert len(summarize(rows).section("abstract")) > 3


def test_a_split_speech_is_punctuated_and_keeps_its_role_and_times():
    speech = [Utterance(" ".join([RUN_ON] * 15), "Ines", 10.0, 310.0, role="Chair")]
    utterances = as_transcript(speech).utterances
    assert {(one.speaker, one.role) for one in utterances} == {("Ines", "Chair")}
    assert (utterances[0].start, utterances[-1].end, utterances[-1].text[-1]) == (10, 310, ".")
    assert " ".join(text for _, text in spoken(as_transcript(speech, punctuate=False))) == speech[0].text


@pytest.mark.parametrize("key", [{"format_version": 1}, {"summary": []}, {"topics": []}])
def test_a_stored_or_labelled_meeting_is_never_split(key):
    meeting = {"utterances": [{"text": "The roof leaks. " * 300}]} | key
    for source in (meeting, json.dumps(meeting).encode(), Transcript.from_dict(meeting)):
        assert len(as_transcript(source).utterances) == 1


def test_another_language_is_not_punctuated():
    text = "guten morgen wir haben heute zwei themen das dach ist wieder undicht und wir müssen es ersetzen " * 3
    assert " ".join(text for _, text in spoken(as_transcript(text))) == text.strip()
