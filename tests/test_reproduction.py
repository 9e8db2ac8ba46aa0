import re

import numpy as np
import paper_speed
import pytest
import reproduce
import reproduction_runs
from reproduction_claims import judge, values

from hier_summ.corpora.jsonl import write_corpus


def seeds(*means):
    return [{"rouge1": [mean - 0.1, mean, mean + 0.1]} for mean in means]


@pytest.mark.parametrize(
    ("more", "less", "same_model", "verdict"),
    [
        (seeds(45), seeds(40), False, "**holds**"),
        (seeds(35), seeds(40), False, "**does not hold**"),
        (seeds(41), seeds(40), False, "cannot be told"),  # within the spread of seeds
        (seeds(41), seeds(40), True, "**holds**"),
        (seeds(41, 41), seeds(40, 40), False, "**holds**"),
        (seeds(49, 39), seeds(40, 40), False, "cannot be told"),
        ([{"rouge1": [20, 50, 70]}], seeds(40), False, "cannot be told"),
    ],
)
def test_verdicts(more, less, same_model, verdict):
    assert judge(more, less, "rouge1", same_model)[1] == verdict


def test_accuracy_is_over_utterances_not_meetings():
    assert np.mean(values([{"dialogue_act": [[1, 1], [3, 9]]}], "dialogue_act")) == pytest.approx(40)


def test_the_command_fills_the_page_and_resumes(tiny_meetings, tiny_checkpoint, tmp_path, monkeypatch):
    for name in reproduce.CORPORA:
        write_corpus(tiny_meetings[:3], tmp_path / f"{name}.jsonl.gz")
    monkeypatch.setitem(reproduction_runs.SIZES["small"], "generation", {"max_length": 8})
    monkeypatch.setattr("hier_summ.metrics.intervals.RESAMPLES", 20)
    options = [str(tmp_path), str(tmp_path / "out"), "--epochs=1", "--betas=20", "--flat", f"--model={tiny_checkpoint}"]
    reproduce.main([*options, f"--docs={tmp_path}"])
    page = (tmp_path / "reproduction.md").read_text("utf-8")
    assert len(re.findall(r"^## Table", page, re.MULTILINE)) == 5 and not re.search(r"\bnan\b", page)
    assert [(tmp_path / image).is_file() for image in re.findall(r"images/.*\.png", page)] == [True, True]

    monkeypatch.delattr(reproduction_runs, "train_summarizer")
    monkeypatch.delattr(reproduction_runs, "Summarizer")
    reproduce.main([*options, f"--docs={tmp_path / 'again'}"])
    assert (tmp_path / "again/reproduction.md").read_text("utf-8") == page
    with pytest.raises(SystemExit):
        reproduce.main([*options, "--size=paper"])


def test_the_speed_benchmark_runs(tiny_meetings, tiny_checkpoint, tmp_path, capsys):
    write_corpus(tiny_meetings, tmp_path / "ami/validation.jsonl.gz")
    paper_speed.main([str(tmp_path), f"--models={tiny_checkpoint}", "--words=20", "--steps=2", "--repeats=1"])
    assert re.search(r"22 words.*10 beams \| \d.*training step \| \d", capsys.readouterr().out, re.DOTALL)
