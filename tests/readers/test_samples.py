"""Every sample through the command, as exported and as saved again."""

import csv
import io
import json
import sys
from itertools import groupby
from pathlib import Path

import pytest

from hier_summ.readers import read_transcript
from hier_summ.reports.transcripts import render_transcript
from hier_summ_cli.main import main

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))["files"]
TEXT_FILES = [name for name in EXPECTED if not name.endswith(".docx") and name != "windows_1252.srt"]


def turns(utterances):
    groups = [list(group) for _, group in groupby(utterances, key=lambda utterance: utterance["speaker"])]
    return [(group[0]["speaker"], group[0]["start"], " ".join(row["text"] for row in group)) for group in groups]


def run(capsys, *arguments):
    status = main(["transcript", "--no-punctuate", *map(str, arguments)])
    return status, *capsys.readouterr()


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_gives_its_expected_utterances(name, capsys):
    status, out, _ = run(capsys, SAMPLES / name, "--format", "json")
    found, expected = json.loads(out)["utterances"], EXPECTED[name]["utterances"]
    assert status == 0
    assert turns(found) == turns(expected)
    assert all((row["start"] is None) == ("line" in row) for row in found)


@pytest.mark.parametrize(
    "name", ["whisper.json", "whisper.tsv", "no_speakers.srt", "broadcast_caps.vtt", "hf_pipeline_reset.json"]
)
def test_sentences_start_when_their_turns_do(name):
    starts = {utterance.text.lower(): utterance.start for utterance in read_transcript(SAMPLES / name).utterances}
    tolerance = EXPECTED[name].get("start_tolerance", 0)
    assert len(starts) == 21
    assert starts["agreed."] == pytest.approx(46, abs=tolerance)
    assert starts["thanks, everyone."] == pytest.approx(89, abs=tolerance)


@pytest.mark.parametrize("name", EXPECTED)
def test_every_output_reads_back(name):
    transcript = read_transcript(SAMPLES / name)
    for format in ("txt", "json", "vtt"):
        assert read_transcript(render_transcript(transcript, format).encode()).utterances == transcript.utterances


@pytest.mark.parametrize("name", TEXT_FILES)
def test_saving_again_changes_nothing(name):
    text = (SAMPLES / name).read_text(encoding="utf-8-sig")
    expected = read_transcript(text.encode()).utterances
    for saved in (
        text.replace("\n", "\r\n").encode("utf-16"),
        text.replace("\n", "\r").encode("utf-8-sig"),
        text.replace("👋", "").encode("cp1252"),
        text.replace("\n", " \n").replace("\n \n", "\n\n").rstrip().encode(),
    ):
        assert read_transcript(saved).utterances == expected


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("name", ["table.csv", "trint.csv"])
def test_spreadsheets(name, delimiter):
    header, *rows = csv.reader((SAMPLES / name).read_text(encoding="utf-8-sig").splitlines())
    if delimiter == ";":
        rows = [[cell.replace(".", ",") if cell[0].isdigit() else cell for cell in row] for row in rows]
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows(
        [["Club committee", "", ""], [], [f" {cell.upper()} " for cell in header], *rows[:3], ["", "", ""], *rows[3:]]
    )
    assert read_transcript(saved.getvalue().encode("cp1252")).utterances == read_transcript(SAMPLES / name).utterances


def test_thousands_separators_in_milliseconds():
    table = 'start,end,text\n31,"2,434",Hello there.\n"2,695","1,011,606",Goodbye now.\n'
    assert [(u.start, u.end) for u in read_transcript(table.encode()).utterances] == [(0.031, 2.434), (2.695, 1011.606)]


def test_standard_input_with_corrections(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((SAMPLES / "whisperx.json").read_bytes())))
    status, out, _ = run(capsys, "-", "--speaker", "SPEAKER_02=Ines", "--replace", "roofer=builder")
    assert status == 0
    assert "[00:00:54.000 --> 00:00:58.500] Ines: Yes, I'll book the builder by Friday.\n" in out


def test_output_file(capsys, tmp_path):
    assert run(capsys, SAMPLES / "otter.txt", "--format", "vtt", "-o", tmp_path / "a.vtt")[:2] == (0, "")
    assert "\n00:00:46.000 --> 00:00:46.000\n<v Tomás Lindqvist>Agreed.\n" in (tmp_path / "a.vtt").read_text("utf-8")
    assert run(capsys, tmp_path / "a.vtt", "-o", tmp_path / "a.vtt")[0] == 2


def test_bad_input_is_one_line(capsys, tmp_path):
    (tmp_path / "scan.txt").write_bytes(b"%PDF-1.7\n")
    status, out, error = run(capsys, tmp_path / "scan.txt")
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert "scan.txt: is a PDF" in error
