import io
import json
from dataclasses import replace

import pytest

from hier_summ.corpora.jsonl import write_corpus
from hier_summ.errors import InputError
from hier_summ.evaluation import evaluate_summarizer, score
from hier_summ.summary import SECTIONS, Sentence, Summary, Topic
from hier_summ.transcript import Transcript, Utterance
from hier_summ_cli.main import main


def meeting(thing):
    texts = [f"The {thing} broke.", *["Yes."] * 8, f"Replace our {thing}."]
    utterances = tuple(Utterance(text, "Ann", dialogue_act="inf", salient=text != "Yes.") for text in texts)
    sentences = (Sentence(texts[0], "abstract", (0,)), Sentence(texts[9], "decisions", (9,)))
    return Summary(Transcript(utterances, thing), sentences, (Topic("fault", 0, 7), Topic("remedy", 8, 9)))


CORPUS = [meeting(thing) for thing in ("pump", "door", "lamp", "fan", "tap")]


class Lead:
    """The usual baseline: the first utterance is the summary."""

    sections = ("abstract",)

    def summarize(self, transcripts, words=None):
        assert not any(
            each.salient or each.dialogue_act for transcript in transcripts for each in transcript.utterances
        )
        return [Summary(each, (Sentence(each.utterances[0].text, evidence=(0,)),)) for each in transcripts]

    def tag(self, transcripts):
        return [replace(t, utterances=(replace(t.utterances[0], salient=True), *t.utterances[1:])) for t in transcripts]

    def diversity(self, summaries):
        return None


def test_the_references_score_perfectly_and_canned_summaries_have_no_gap():
    scores = score(CORPUS, CORPUS, train=[meeting("roof")])
    assert scores["rougeLsum"] == scores["decisions"]["f1"] == scores["evidence"]["f1"] == 100
    assert scores["swap_gap_rouge1"] == pytest.approx(100 / 3)
    assert scores["window_diff"] == {"predicted": 0, "equal_length": 50}
    assert scores["baselines"]["canned"]["rouge1"] == pytest.approx(200 / 3)
    assert scores["baselines"]["canned"]["intervals"]["swap_gap_rouge1"] == pytest.approx([0, 0])
    assert "actions" not in scores
    assert "dialogue_act_accuracy" not in scores  # labels that were merely copied must not count


def test_sections_filter_the_references_and_not_the_predictions():
    scores = score(CORPUS, CORPUS, ["abstract"])
    assert (scores["words"], scores["reference_words"], scores["sections"]) == (6, 3, ["abstract"])
    assert "decisions" not in scores


def test_a_speaker_is_part_of_the_scored_text():
    attributed = replace(CORPUS[0], sentences=(Sentence("The pump broke.", speaker="Ann"),))
    assert score([attributed], CORPUS[:1], ["abstract"])["rouge1"] == pytest.approx(600 / 7)


def test_a_meeting_without_decisions_counts_against_invented_ones_but_not_in_rouge():
    scores = score(CORPUS[:2], [CORPUS[0], replace(CORPUS[1], sentences=CORPUS[1].sentences[:1])], ["decisions"])
    assert (scores["meetings_with_reference"], scores["decisions"]["precision"]) == (1, 50)


def test_indices_into_another_transcript_are_not_scored(caplog):
    longer = replace(CORPUS[0], transcript=Transcript(CORPUS[0].transcript.utterances * 2))
    assert not {"evidence", "decisions", "window_diff"} & score([longer], CORPUS[:1]).keys()
    assert "not scored" in caplog.text


def test_a_model_sees_no_labels_and_is_scored_on_what_it_writes():
    scores = evaluate_summarizer(Lead(), CORPUS)
    assert (scores["rouge1"], scores["sections"]) == (100, ["abstract"])
    assert (scores["extractive"]["precision"], scores["extractive"]["recall"]) == (100, 50)
    assert not {"diversity", "dialogue_act_accuracy"} & scores.keys()


def test_a_model_of_the_four_sections_meets_a_corpus_s_further_ones():
    model = Lead()
    model.sections = SECTIONS
    reference = replace(CORPUS[0], sentences=(*CORPUS[0].sentences, Sentence("Done.", "progress")))
    assert evaluate_summarizer(model, [reference])["sections"] == ["abstract", "decisions", "progress"]


@pytest.mark.parametrize(
    ("references", "sections", "message"),
    [
        (CORPUS, ["abstrct"], "no section 'abstrct'"),
        (CORPUS, ["actions"], "no reference has a sentence in actions"),
        ([Summary(CORPUS[0].transcript)], None, "'pump' has no reference summary"),
    ],
)
def test_unusable_references_are_refused(references, sections, message):
    with pytest.raises(InputError, match=message):
        score(references, references, sections)


@pytest.fixture
def command(tmp_path, capsys):
    def run(rows, *options):
        write_corpus(CORPUS, tmp_path / "test.jsonl")
        (tmp_path / "out.jsonl").write_text("\n".join(map(json.dumps, rows)))
        status = main(
            ["evaluate", str(tmp_path / "test.jsonl"), "--predictions", str(tmp_path / "out.jsonl"), *options]
        )
        return status, *capsys.readouterr()

    return run


def test_plain_summaries_are_paired_by_id_and_split_into_sentences(command):
    rows = [{"id": each.transcript.id, "summary": " ".join(each.text.split("\n")[::-1])} for each in CORPUS[::-1]]
    status, out, _ = command([*rows, {"id": "other", "summary": "Ignored."}], "--format", "json")
    assert (status, json.loads(out)["rougeLsum"]) == (0, 100)


def test_predictions_may_be_piped_in(tmp_path, monkeypatch, capsys):
    write_corpus(CORPUS, tmp_path / "test.jsonl")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO((tmp_path / "test.jsonl").read_bytes())))
    assert main(["evaluate", str(tmp_path / "test.jsonl"), "--predictions", "-", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["rouge2"] == 100


def test_the_table_shows_items_and_baselines_of_summaries_without_utterances(command, tmp_path):
    rows = [each.to_dict() | {"utterances": None} for each in CORPUS]
    status, out, _ = command(rows, "--train", str(tmp_path / "test.jsonl"), "--sections", "Abstract,decisions")
    table = {line.split()[0]: line.split()[1:] for line in out.splitlines() if line}
    assert status == 0
    assert table["summaries"] == ["100.0", "100.0", "100.0", "33.3", "60.0", "6.0"]
    assert table["decisions"] == ["100.0", "100.0", "100.0", "5", "5"]
    assert table["canned"][3] == "0.0"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"id": "pump", "summary": "a"}], "has no summary of 4 of the meetings, such as 'door'"),
        ([{"id": "pump", "summary": "a"}] * 2, "2 meetings have the id 'pump'"),
        ([{"id": "pump", "text": "a"}], "line 1: 'summary' is missing"),
    ],
)
def test_unusable_predictions_give_one_line(command, rows, message):
    status, out, err = command(rows)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert f"out.jsonl: {message}" in err
