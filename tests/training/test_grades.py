import json
from dataclasses import replace

import pytest

from hier_summ import InputError, Summary, Utterance
from hier_summ.corpora.datasets import to_dataset
from hier_summ.models.tokenization import IGNORED
from hier_summ.training.labels import UTTERANCE_TARGETS
from hier_summ.training.meetings import with_line_labels


@pytest.fixture
def labelled(tiny_meetings, tmp_path):
    def label(**row):
        (path := tmp_path / "lines.jsonl").write_text(json.dumps({"id": "meeting-0"} | row))
        return with_line_labels(tiny_meetings[:2], path)

    return label


def test_a_grade_is_averaged_with_the_meetings_own_label(labelled, tiny_meetings):
    meeting, other = labelled(grades={"salience": "09-0", "usefulness": "9-00"}, kept={"3": "110100"})
    assert UTTERANCE_TARGETS["salience"](meeting) == [0.5, 0.5, 1, 0]
    assert UTTERANCE_TARGETS["usefulness"](meeting) == [1, IGNORED, 0, 0]
    assert meeting.transcript.utterances[3].condensed == "How much that"
    assert other == tiny_meetings[1]


def test_grades_alone_teach_a_meeting_that_has_no_summary(labelled):
    meeting = replace(labelled(grades={"action": "0-90"})[0], sentences=())
    assert UTTERANCE_TARGETS["action"](meeting) == [0, IGNORED, 1, 0]
    assert UTTERANCE_TARGETS["decision"](meeting) == [IGNORED] * 4


def test_grades_survive_json_and_a_dataset(labelled):
    meeting = labelled(grades={"action": "0-90"})[0]
    assert Summary.from_dict(json.loads(json.dumps(meeting.to_dict()))) == meeting
    assert Summary.from_dict(to_dataset([meeting])[0]) == meeting


@pytest.mark.parametrize(
    "row",
    [{"grades": {"action": "00"}}, {"grades": {"mood": "0000"}}, {"grades": {"action": "000x"}}, {"kept": {"0": "1"}}],
)
def test_labels_that_do_not_fit_are_refused(labelled, row):
    with pytest.raises(InputError, match=r"lines\.jsonl: not line labels for this corpus"):
        labelled(**row)


@pytest.mark.parametrize("grades", [{"action": 2}, {"mood": 1}, {"action": "high"}])
def test_a_bad_grade_is_refused(grades):
    with pytest.raises(InputError, match=next(iter(grades))):
        Utterance.from_dict({"text": "Yes.", "grades": grades})
