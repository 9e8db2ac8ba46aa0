import gzip
import json
from dataclasses import fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hier_summ.corpora import jsonl
from hier_summ.corpora.datasets import FEATURES, load_corpus, to_dataset
from hier_summ.corpora.jsonl import read_corpus, read_transcripts, write_corpus
from hier_summ.errors import InputError
from hier_summ.summary import Sentence, Summary, Topic
from hier_summ.transcript import Transcript, Utterance

UTTERANCES = (
    Utterance("Café\u2028opens.", "Zoë", 0, 1.5, role="PM", dialogue_act="inf", salient=True),
    Utterance("Ok"),
)
MEETINGS = [
    Summary(Transcript(UTTERANCES, "one"), (Sentence("Open.", "actions", (0,), owner="Zoë"),), (Topic("café", 0, 1),)),
    Summary(Transcript((Utterance("Hello.", line=3),), "two")),
]
ROWS = [meeting.to_dict() for meeting in MEETINGS]
ONE, TWO = (json.dumps(row, ensure_ascii=False) for row in ROWS)
FILES = {
    "clean.jsonl": f"{ONE}\n{TWO}\n".encode(),
    "notepad.jsonl": f"\r\n{ONE}\r\n\r\n  \r\n{TWO}".encode("utf-8-sig"),
    "powershell.jsonl": f"{ONE}\r\n{TWO}\r\n".encode("utf-16"),
    "joined.jsonl": f"\ufeff{ONE}\n\ufeff{TWO}\n".encode(),
    "PACKED.JSONL.GZ": gzip.compress(f"{ONE}\n{TWO}\n".encode()),
    "list.json": json.dumps(ROWS, indent=2).encode(),
    "indented.jsonl": "\n".join(json.dumps(row, indent=2) for row in ROWS).encode(),
}


def folder_with(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.mark.parametrize("name", FILES)
def test_a_corpus_is_the_same_however_it_was_saved(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    assert read_corpus(tmp_path / name) == MEETINGS
    assert read_corpus(tmp_path) == MEETINGS


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.jsonl", f"{ONE}\n\n{TWO[:-1]}\n", "line 3: not valid JSON"),
        ("a.jsonl", f"{ONE[:-1]}\n{TWO}\n", "starts on line 1: not valid JSON"),
        ("a.jsonl", f'{ONE}\n{{"utterances": [{{}}]}}', "line 2: utterance 0: 'text' is missing"),
        ("a.jsonl", '{"utterances": [], "summary": [{"text": "a", "evidence": [4]}]}', "line 1: evidence"),
        ("a.json", f"[{ONE}, 7]", "meeting 2 of the list: expected a meeting"),
        ("a.json", "[" * 200_000, "nested too deeply"),
        ("a.jsonl", b'{"id": "Zo\xeb"}', "save it as UTF-8"),
        ("a.jsonl", "", "holds no meetings"),
        ("a.jsonl.gz", ONE, "cannot be read: Not a gzipped file"),
        ("a.jsonl.gz", FILES["PACKED.JSONL.GZ"][:-20], "cannot be read"),
    ],
    ids=range(10),
)
def test_errors_name_the_file_and_the_place(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_corpus(tmp_path / name)


def test_lines_are_counted_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonl, "BLOCK_SIZE", 10)
    assert read_corpus(folder_with(tmp_path, {"a.jsonl": f"{ONE}\n\n{TWO}\n"})) == MEETINGS
    with pytest.raises(InputError, match="line 5"):
        read_corpus(folder_with(tmp_path, {"a.jsonl": f"{ONE}\n\n{TWO}\n\nnonsense"}))


def test_only_json_lines_may_pass_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonl, "BLOCK_SIZE", 10)
    monkeypatch.setattr(jsonl, "MAX_BYTES", len(ONE) + 1)
    folder_with(tmp_path, {"a.jsonl": f"{ONE}\n{TWO}", "a.json": f"[{ONE}, {TWO}]"})
    assert read_corpus(tmp_path / "a.jsonl") == MEETINGS
    with pytest.raises(InputError, match="with a meeting a line"):
        read_corpus(tmp_path / "a.json")


def test_meetings_without_ids_get_different_ones(tmp_path):
    folder_with(tmp_path, {"calls.jsonl": '{"utterances": []}\n' * 2, "demo.json": '{"utterances": []}'})
    assert [meeting.transcript.id for meeting in read_corpus(tmp_path)] == ["calls", "calls-2", "demo"]


def test_transcripts_are_read_without_their_labels_even_broken_ones(tmp_path):
    row = {
        "id": "a",
        "utterances": [{"text": "Hi.", "salient": "yes", "dialogue_act": "inf"}],
        "summary": 3,
        "topics": 1,
    }
    folder_with(tmp_path, {"a.json": json.dumps(row)})
    assert list(read_transcripts(tmp_path)) == [Transcript((Utterance("Hi."),), "a")]


def test_a_folder_pairs_transcripts_with_typed_summaries(tmp_path, caplog):
    files = {
        "v1.2.vtt": "WEBVTT\n\n00:01.000 --> 00:03.000\n<v Ann>We ship on Friday.\n",
        "v1.2.summary.md": "# Release\nThe date was set.\n\n## Decisions\n- Ship on Friday.\n",
        "whisper.json": json.dumps({"segments": [{"start": 0, "end": 1, "text": "Hello there."}]}),
        "whisper.summary.txt": "A greeting.",
        "forgotten.txt": "Ann: Hello.",
        ".DS_Store": "",
    }
    release, greeting = read_corpus(folder_with(tmp_path, files))
    assert (release.transcript.id, release.transcript.utterances[0].speaker) == ("v1.2", "Ann")
    assert release.sentences == (Sentence("The date was set."), Sentence("Ship on Friday.", "decisions"))
    assert (greeting.transcript.utterances[0].text, greeting.text) == ("Hello there.", "A greeting.")
    assert len(caplog.messages) == 1
    assert "no forgotten.summary.txt" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.summary.txt": "Hi."}, "needs one transcript.*found none"),
        ({"a.summary.txt": "Hi.", "a.txt": "A: Hi.", "a.vtt": ""}, "found a.txt, a.vtt"),
        ({"a.summary.txt": "Hi.", "a.summary.md": "Hi.", "a.txt": "A: Hi."}, "keep one"),
        ({"a.summary.txt": "", "a.txt": "A: Hi."}, "has no sentences"),
        ({"train.jsonl": ONE, "test.jsonl": TWO}, "must not be mixed"),
        ({}, "holds no meetings"),
    ],
)
def test_an_ambiguous_folder_is_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_corpus(folder_with(tmp_path, files))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.text(), min_size=1, max_size=3), st.sampled_from(["a.jsonl", "a.jsonl.gz"]))
def test_what_is_written_is_read_back(tmp_path_factory, texts, name):
    meetings = [Summary(Transcript((Utterance(text, text),), text), (Sentence(text),)) for text in texts]
    path = tmp_path_factory.mktemp("corpus") / name
    assert write_corpus(meetings, path) == len(texts)
    assert read_corpus(path) == meetings


def test_a_failed_write_keeps_the_old_file(tmp_path):
    write_corpus(MEETINGS, tmp_path / "a.jsonl")
    with pytest.raises(InputError):
        write_corpus(map(Summary.from_dict, [ROWS[1], {}]), tmp_path / "a.jsonl")
    assert read_corpus(tmp_path) == MEETINGS


def test_datasets_have_fixed_features_and_lose_nothing(tmp_path):
    dataset = load_corpus(folder_with(tmp_path, {"a.jsonl": f"{ONE}\n{TWO}"}))
    assert [Summary.from_dict(row) for row in dataset] == MEETINGS
    assert dataset.features == to_dataset(MEETINGS[1:]).features == FEATURES
    assert set(FEATURES["utterances"].feature) == {field.name for field in fields(Utterance)}
    assert set(FEATURES["summary"].feature) == {field.name for field in fields(Sentence)} - {"attention"}
