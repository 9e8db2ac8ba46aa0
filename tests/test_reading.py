import io
import json
import os
from pathlib import Path

import pytest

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


def test_another_language_is_not_punctuated():
    text = "guten morgen wir haben heute zwei themen das dach ist wieder undicht und wir müssen es ersetzen " * 3
    assert " ".join(text for _, text in spoken(as_transcript(text))) == text.strip()
