import gzip
import io
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from hier_summ_cli.main import main

LINES = [
    ("Maren", "The shed roof is leaking again, and three bikes got soaked on Monday."),
    ("Ines", "We have decided to replace the whole roof."),
    ("Maren", "Ines, can you book the roofer by Friday?"),
    ("Ines", "Yes, I'll book the roofer by Friday."),
]
TEXT = "".join(f"{speaker}: {text}\n" for speaker, text in LINES)
GERMAN = "Guten Morgen, wir müssen heute das Dach besprechen. Es ist nicht mehr dicht."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("call.txt")


@pytest.fixture
def summarize(capfd):
    """Run the command, and return its exit status, its output, and the lines on standard error."""

    def run(*arguments):
        status = main(["summarize", *arguments])
        output, errors = capfd.readouterr()
        return status, output, errors.splitlines()

    return run


def write(name, text=TEXT):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def meeting(name, lines=LINES):
    return {"id": name, "utterances": [{"speaker": speaker, "text": text} for speaker, text in lines]}


def corpus(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def ids(lines):
    return [json.loads(line)["id"] for line in lines.splitlines()]


def listing(name):
    return sorted(path.name for path in Path(name).iterdir())


def test_markdown_goes_to_standard_output_and_only_notices_to_standard_error(summarize):
    status, output, errors = summarize("call.txt")
    assert (status, output.splitlines()[0]) == (0, "# Minutes: call")
    assert "roof" in output
    assert all(line.removeprefix("hier-summ: call.txt: ") in output for line in errors)


def test_standard_input(summarize, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert len(json.loads(summarize("-", "--format", "json")[1])["utterances"]) == 4


@pytest.mark.parametrize(
    ("name", "start"), [("a.html", "<!doctype"), ("a.JSON", "{\n"), ("a.txt", "Minutes"), ("a", "#")]
)
def test_the_suffix_chooses_the_format(summarize, name, start):
    assert summarize("call.txt", "-o", name)[:2] == (0, "")
    assert Path(name).read_text(encoding="utf-8").startswith(start)


def test_a_bad_file_is_named_and_does_not_stop_the_rest(summarize):
    write("empty.txt", "")
    write("german.txt", GERMAN)
    write("last.txt")
    status, output, errors = summarize(
        "empty.txt", "call.txt", "gone.txt", "german.txt", "last.txt", "--format", "json"
    )
    assert (status, ids(output)) == (2, ["call", "last"])
    assert {"hier-summ: empty.txt: is empty", "hier-summ: gone.txt: no such file or directory"} <= set(errors)
    assert any(line.startswith("hier-summ: german.txt: ") and "English" in line for line in errors)


def test_a_failure_leaves_an_earlier_output_alone(summarize):
    write("empty.txt", "")
    write("out.md", "earlier")
    assert summarize("empty.txt", "-o", "out.md")[0] == 2
    assert Path("out.md").read_text() == "earlier"


def test_reports_of_a_folder_never_share_a_name(summarize):
    for name in ("a.txt", "a.md", "old/A.txt", ".hidden.txt", "~$lock.docx", "photo.png"):
        write(f"calls/{name}")
    for _ in range(2):
        status, _, errors = summarize("calls", "-o", "calls/out")
        assert (status, listing("calls/out")) == (0, ["A-3.minutes.md", "a-2.minutes.md", "a.minutes.md"])
        assert "photo.png" in errors[0]


def test_an_input_is_never_overwritten(summarize):
    Path("link.txt").symlink_to("call.txt")
    refusal = "hier-summ: link.txt: is also an input, and would be overwritten"
    assert summarize("call.txt", "-o", "link.txt") == (2, "", [refusal])
    Path("link.txt").unlink()
    for _ in range(2):
        assert summarize(".", "--format", "txt", "-o", ".")[0] == 0
        assert listing(".") == ["call.minutes.txt", "call.txt"]
    assert Path("call.txt").read_text() == TEXT


def test_what_cannot_be_done_is_refused_in_one_line(summarize):
    write("b.txt")
    Path("nothing").mkdir()
    for arguments, cause in [
        (("call.txt", "b.txt", "--format", "html"), "name a folder"),
        (("call.txt", "-o", "call.pdf"), "cannot write .pdf"),
        (("nothing",), "holds no transcripts"),
        (("call.txt", "-o", "b.txt/"), "not a folder"),
        (("call.txt", "--speaker", "Nobody=A"), "no speaker"),
        (("call.txt", "--writer", "nothing"), "cannot load"),
    ]:
        status, output, errors = summarize(*arguments)
        assert (status, output, len(errors)) == (2, "", 1)
        assert cause in errors[0]


def test_a_corpus_keeps_its_order_and_indices_and_loses_its_labels_and_bad_meetings(summarize):
    rows = [meeting(f"m{number}", [*LINES, ("Ines", "One. Two."), ("Ines", "")]) for number in range(20)]
    rows[0]["summary"], rows[0]["utterances"][0]["salient"] = "broken", "broken"
    rows[3]["utterances"][1] = {"speaker": "Ines"}
    rows[5] = meeting("m5", [("A", GERMAN)])
    Path("all.jsonl.gz").write_bytes(gzip.compress(corpus(rows).encode()))
    status, _, errors = summarize("all.jsonl.gz", "-o", "out.jsonl.gz")
    output = gzip.decompress(Path("out.jsonl.gz").read_bytes()).decode()
    assert (status, ids(output)) == (2, [f"m{number}" for number in range(20) if number not in (3, 5)])
    assert "hier-summ: all.jsonl.gz: meeting 4 (m3): utterance 1: 'text' is missing" in errors
    assert "broken" not in output
    assert [each["text"] for each in json.loads(output.splitlines()[0])["utterances"][4:]] == ["One. Two.", ""]


def test_a_cut_off_corpus_gives_the_meetings_before_the_cut(summarize):
    write("all.jsonl", corpus([meeting("a"), meeting("b")])[:-20])
    status, output, errors = summarize("all.jsonl", "call.txt", "--format", "json")
    assert (status, ids(output)) == (2, ["a", "call"])
    assert any("all.jsonl: line 2" in line for line in errors)


@pytest.mark.parametrize(
    "bad",
    ["not JSON", "7", '{"id": "cut", "utterances": [', '{"id": "cu', "[" * 100_000, '{\n  "id": oops,\n  "a": {}\n}'],
    ids=["text", "number", "open list", "open string", "deep", "indented"],
)
def test_a_line_that_is_no_meeting_is_named_and_the_others_are_summarized(summarize, bad):
    write("all.jsonl", f"{corpus([meeting('a')])}{bad}\n{corpus([meeting('b'), meeting('c')])}")
    status, output, errors = summarize("all.jsonl", "--format", "json")
    assert (status, ids(output)) == (2, ["a", "b", "c"])
    (complaint,) = [line for line in errors if line.startswith("hier-summ: all.jsonl: line")]
    assert "line 2:" in complaint


def test_a_file_of_nothing_but_bad_lines_is_given_up(summarize):
    write("all.jsonl", TEXT * 1000)
    status, output, errors = summarize("all.jsonl")
    assert (status, output, len(errors)) == (2, "", 21)
    assert errors[-1].endswith("the rest of the file was not read")


def test_json_lines_of_utterances_are_one_meeting(summarize):
    write("one.jsonl", corpus(meeting("")["utterances"]))
    assert ids(summarize("one.jsonl", "--format", "json")[1]) == ["one"]


def test_ids_cannot_lead_out_of_the_output_folder(summarize):
    write("all.jsonl", corpus(map(meeting, ["../up", "..", "é" * 300, "a\x00b"])))
    assert summarize("all.jsonl", "--format", "html", "-o", "out")[0] == 0
    assert listing("out") == ["_up.html", "ab.html", "meeting.html", "é" * 100 + ".html"]


def test_a_speaker_is_renamed_in_the_meetings_that_have_one(summarize):
    write("all.jsonl", corpus([meeting("a"), meeting("b", LINES[:1])]))
    status, output, _ = summarize("all.jsonl", "--format", "json", "--speaker", "ines=Ines Varga")
    assert (status, ["Ines Varga" in line for line in output.splitlines()]) == (0, [True, False])


def test_progress_is_shown_on_a_terminal_only(summarize, monkeypatch):
    write("b.txt")
    assert "1/2" not in "".join(summarize("call.txt", "b.txt")[2])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "1/2" in "".join(summarize("call.txt", "b.txt")[2])


def test_two_processes_write_what_one_does(summarize):
    write("all.jsonl", corpus(meeting(f"m{number}", LINES[: number % 4 + 1]) for number in range(35)))
    arguments = ["all.jsonl", "call.txt", "--format", "json"]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        launcher = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(probe.getsockname()[1]), "WORLD_SIZE": "2"}
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "hier_summ_cli", "summarize", *arguments],
            env=os.environ | launcher | {"RANK": rank, "LOCAL_RANK": rank, "CUDA_VISIBLE_DEVICES": ""},
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        for rank in "01"
    ]
    try:
        outputs = [process.communicate(timeout=300)[0] for process in processes]
    finally:
        for process in processes:
            process.kill()
    assert [process.returncode for process in processes] == [0, 0]
    assert outputs == [summarize(*arguments)[1], ""]
