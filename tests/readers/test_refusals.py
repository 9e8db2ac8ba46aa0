import gzip
import io
import random
import zipfile
from pathlib import Path

import pytest

from hier_summ.errors import InputError
from hier_summ.readers import decode, files, formats, read_transcript, word

SAMPLES = Path(__file__).parent / "samples"


def archive(name, content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(name, content)
    return data.getvalue()


def cut(name, before):
    data = (SAMPLES / name).read_bytes()
    return data[: data.index(before)]


BAD = {
    "empty": (b"", "is empty"),
    "blank": (b"\xef\xbb\xbf \r\n", "is empty"),
    "no cues": (b"WEBVTT\n\n", "no speech"),
    "only music": (b"WEBVTT\n\n00:01.000 --> 00:02.000\n[Music]\n", "no speech"),
    "noise": (random.Random(0).randbytes(3000), "binary"),
    "zeros": (bytes(100) + b"x", "binary"),
    "pdf": (b"%PDF-1.4\n1 0 obj", "PDF"),
    "doc": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "save it as .docx"),
    "rtf": (rb"{\rtf1\ansi Hello}", "RTF"),
    "gzip": (gzip.compress(b"Ann: Hello.", mtime=0), "gzip"),
    "html": (b"<!DOCTYPE html><p>Sign in</p>", "HTML"),
    "code": (b"def f(x):\n    y_1 = {x: 1}\n    return y_1 == x_2 | z\n", "does not look like a transcript"),
    "numbers": (b"1 2 3\n4 5 6 7\n", "does not look like a transcript"),
    "workbook": (archive("xl/workbook.xml", "<a/>"), "save the sheet as CSV"),
    "other zip": (archive("a.txt", "Hello."), "no Word file"),
    "broken docx": (archive("word/document.xml", "<w:doc"), "damaged"),
    "cut docx": ((SAMPLES / "typed.docx").read_bytes()[:9000], "cut off"),
    "cut json": (cut("whisper.json", b"roofer"), "cut off"),
    "cut timing": (cut("zoom_cloud.vtt", b"16.000"), "cut off at line 12"),
    "cut quotation": (cut("table.csv", b"bikes"), "line 3 is never closed"),
    "cut row": (cut("table.csv", b",17.5"), "cut off at line 3"),
    "cut ctm": (cut("kaldi.ctm", b" roofer"), "cut off"),
    "bad timing": (b"1\n00:00:01,000 --> 00:00:02,000\nHi.\n\n2\n00:00:03,000 --> soon\nBye.\n", "line 6"),
    "invalid json": (b'{"text": "Hello",}', "not valid JSON"),
    "other json": (b'{"name": "app", "version": "1.0"}', "its keys are name, version"),
    "other json list": (b'[{"name": "width", "value": "wide"}]', "no speech in a known shape"),
    "json numbers": (b"[1, 2, 3]", "no speech in a known shape"),
    "deep json": (b"[" * 100_000, "nested too deeply"),
    "two meetings": (b'{"utterances": [{"text": "A"}]}\n' * 2, "2 meetings"),
    "wrong type": (b'{"format_version": 1, "utterances": [{"text": 5}]}', "utterance 0"),
    "newer json": (b'{"format_version": 9, "utterances": []}', "newer release"),
    "newer text": (b"# hier-summ transcript, format 9\nHi.", "newer release"),
    "other table": (b"city,people,area\nOslo,700000,454\nBergen,290000,465\n", "without a column of speech"),
    "bad time": (b"start,text\n1,Hello.\nsoon,Goodbye.\n", "line 3: cannot read 'soon'"),
    "short row": (b"speaker,start,text\nAnn,Hello.\nBob,2,Yes.\n", "line 2: has fewer cells"),
    "open quotation": (b'speaker,text\nAnn,"Hello.\nBob,"Yes, do."\n', "line 2 is never closed"),
    "stray comma": (b"text,speaker\nYes, please,Ann\n", "line 2: has more cells"),
}


@pytest.mark.parametrize("case", BAD)
def test_one_line_names_the_file_and_the_cause(case):
    data, cause = BAD[case]
    with pytest.raises(InputError, match=rf"\Acall\.txt: .*{cause}.*\Z"):
        read_transcript(data, name="call.txt")


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match="absent: no such file"):
        read_transcript(tmp_path / "absent")
    with pytest.raises(InputError, match="directory"):
        read_transcript(tmp_path)


@pytest.mark.parametrize("name", ["plain.txt", "teams.vtt", "whisper.json", "table.csv", "kaldi.ctm", "typed.docx"])
def test_word_limit(name, monkeypatch):
    monkeypatch.setattr(formats, "MAX_WORDS", 100)
    with pytest.raises(InputError, match="more than the limit"):
        read_transcript(SAMPLES / name)


def test_size_limits(monkeypatch):
    monkeypatch.setattr(word, "MAX_UNZIPPED_BYTES", 1000)
    with pytest.raises(InputError, match="unzips to more than"):
        read_transcript(SAMPLES / "typed.docx")
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        read_transcript(SAMPLES / "plain.txt")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("José: ¿Qué? “ok” — £5…", "cp1252"),
        ("THE SPRING OPEN DAY AND THE BIKE SHED " * 30 + "借缆留贷", "utf-8"),
        ("Zoë: 👍", "utf-8-sig"),
        ("Zoë: 👍", "utf-16"),
        ("charset=cp1252 is what Zoë said", "utf-8"),
    ],
)
def test_decode(text, encoding):
    assert decode(text.encode(encoding), "a") == text
