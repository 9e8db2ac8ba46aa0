"""The converter on an invented meeting in AMI's NXT layout."""

import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from hier_summ.corpora import ami
from hier_summ.corpora.jsonl import read_corpus
from hier_summ.errors import InputError
from hier_summ.summary import Sentence, Topic
from hier_summ.transcript import Utterance
from hier_summ_cli.main import main

SPLITS = {
    "ES9001a": 'visibility="seen" seen_type="training"',
    "ES9002a": 'visibility="seen" seen_type="development"',
    "ES9003a": 'visibility="unseen"',
}
MEETING_FILES = {
    "words/{}.A.words.xml": """
        <w nite:id="a0" starttime="1" endtime="2">Use</w> <vocalsound nite:id="a1" starttime="2" endtime="2"/>
        <w nite:id="a2" starttime="2" endtime="3">L_C_D_s</w> <w nite:id="a3" starttime="3" punc="true">,</w>
        <w nite:id="a4" starttime="6" endtime="7">voilà</w> <w nite:id="a5" punc="true">.</w>
        <gap nite:id="a6"/> <w nite:id="a7" punc="true">.</w>""",
    "words/{}.B.words.xml": """
        <w nite:id="b0" starttime="4" endtime="5">Fine</w> <vocalsound nite:id="b1" starttime="5" endtime="6"/>""",
    "dialogueActs/{}.A.dialog-act.xml": """
        <dact nite:id="d2"><nite:child href="w#id(a3)..id(a7)"/></dact>
        <dact nite:id="d0"><nite:pointer role="da-aspect" href="t#id(t0)"/>
          <nite:child href="w#id(a0)..id(a2)"/></dact>""",
    "dialogueActs/{}.B.dialog-act.xml": """
        <dact nite:id="d1"><nite:pointer role="da-aspect" href="t#id(t1)"/><nite:child href="w#id(b0)"/></dact>
        <dact nite:id="laugh"><nite:child href="w#id(b1)"/></dact>""",
    "abstractive/{}.abssumm.xml": """
        <actions><sentence nite:id="s2">*NA*</sentence></actions>
        <decisions><sentence nite:id="s1">Use an
          LCD.</sentence></decisions>
        <abstract><sentence nite:id="s0">Screens came up.</sentence></abstract>""",
    "extractive/{}.extsumm.xml": '<extsumm><nite:child href="d#id(d0)"/></extsumm>',
    "extractive/{}.summlink.xml": "".join(
        f'<summlink><nite:pointer role="extractive" href="d#id({act})"/>'
        '<nite:pointer role="abstractive" href="s#id(s1)"/></summlink>'
        for act in ("d1", "laugh", "d0")
    ),
    "topics/{}.topic.xml": """
        <topic nite:id="p0"><nite:pointer role="scenario_topic_type" href="t#id(top)"/>
          <nite:child href="w#id(a0)..id(a3)"/>
          <topic nite:id="p1" other_description="screens"><nite:child href="w#id(b0)"/></topic>
        </topic>
        <topic nite:id="p2" other_description="closing"><nite:child href="w#id(a4)..id(a7)"/></topic>""",
}


@pytest.fixture
def nxt(tmp_path):
    speakers = '<speaker nxt_agent="B" role="ID"/><speaker nxt_agent="A" role="PM"/>'
    listed = SPLITS | {"ES9004a": 'visibility="unseen"'}  # which has no annotations
    files = {
        ami.INDEX: "".join(
            f'<meeting type="scenario" observation="{name}" {split}>{speakers}</meeting>'
            for name, split in listed.items()
        ),
        "ontologies/da-types.xml": '<da-type nite:id="t0" name="sug"/><da-type nite:id="t1" name="ass"/>',
        "ontologies/default-topics.xml": '<topicname nite:id="top" name="opening"/>',
    } | {path.format(name): body for name in SPLITS for path, body in MEETING_FILES.items()}
    for name, body in files.items():
        path = tmp_path / "site" / "annotations" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        head = '<?xml version="1.0" encoding="ISO-8859-1"?><nite:root xmlns:nite="http://nite.sourceforge.net/">'
        path.write_text(f"{head}{body}</nite:root>", encoding="latin-1")
    return tmp_path / "site" / "annotations"


@pytest.fixture
def archive(nxt):
    return Path(shutil.make_archive(nxt.parent / "ami", "zip", nxt))


@pytest.fixture
def site(archive, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=archive.parent)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(ami, "URL", f"http://127.0.0.1:{server.server_port}/ami.zip")
        monkeypatch.setattr(ami, "SHA256", hashlib.sha256(archive.read_bytes()).hexdigest())
        yield
        server.shutdown()


def test_a_meeting_is_converted(nxt):
    (meeting,) = ami.read_ami(nxt)["train"]
    assert meeting.transcript.utterances == (
        Utterance("Use LCDs,", "A", 1, 3, role="PM", dialogue_act="sug", salient=True),
        Utterance("Fine", "B", 4, 5, role="ID", dialogue_act="ass", salient=False),
        Utterance("voilà.", "A", 6, 7, role="PM", salient=False),
    )
    assert meeting.sentences == (Sentence("Screens came up."), Sentence("Use an LCD.", "decisions", (0, 1)))
    assert meeting.topics == (Topic("opening", 0, 0), Topic("screens", 1, 1), Topic("closing", 2, 2))


def test_zips_and_folders_agree_even_inside_another_folder(nxt, archive, tmp_path):
    nested = shutil.make_archive(tmp_path / "nested", "zip", nxt.parent)
    assert ami.read_ami(archive) == ami.read_ami(nested) == ami.read_ami(nxt.parent) == ami.read_ami(nxt)


def test_the_command_downloads_and_writes_the_official_splits(site, tmp_path):
    assert main(["prepare", "ami", "-o", str(tmp_path / "out")]) == 0
    written = {path.name: [meeting.transcript.id for meeting in read_corpus(path)] for path in tmp_path.glob("out/*")}
    assert written == {"train.jsonl.gz": ["ES9001a"], "validation.jsonl.gz": ["ES9002a"], "test.jsonl.gz": ["ES9003a"]}


@pytest.mark.parametrize(("damage", "message"), [(Path.unlink, "404"), (lambda path: path.write_text("x"), "changed")])
def test_a_failed_download_writes_nothing(site, archive, tmp_path, capsys, damage, message):
    damage(archive)
    assert main(["prepare", "ami", "-o", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert not (tmp_path / "out").exists()


def test_damaged_annotations_are_named(nxt, caplog):
    (nxt / "extractive/ES9001a.extsumm.xml").write_text(
        (nxt / "extractive/ES9001a.extsumm.xml").read_text().replace("d0", "gone")
    )
    assert not any(each.salient for each in ami.read_ami(nxt)["train"][0].transcript.utterances)
    assert "ES9001a: left out 1 links" in caplog.text
    (nxt / "words/ES9002a.B.words.xml").write_text("<w")
    with pytest.raises(InputError, match=r"annotations: words/ES9002a.B.words.xml is damaged"):
        ami.read_ami(nxt)
    with pytest.raises(InputError, match="not AMI's manual annotations"):
        ami.read_ami(nxt / "words")
    with pytest.raises(InputError, match="neither a folder nor a complete zip"):
        ami.read_ami(nxt / ami.INDEX)
