import gzip
import json

import punctuation
from punctuation_scoring import read_iwslt


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()))


def test_clitics_are_rejoined(tmp_path):
    write(tmp_path / "talk.gz", "i\tO\ndo\tO\nn't\tCOMMA\nknow\tO\n\tPERIOD\n")
    (turn,) = read_iwslt(tmp_path / "talk.gz")
    assert [word.key + word.mark for word in turn] == ["i", "don't,", "know."]


def test_one_command_scores_and_plots(lessons, neural_folder, tmp_path, capsys):
    lines = (lessons / "text.txt").read_text().splitlines()
    for name in ("court/train", "court/test", "dracula/test", "ami/test"):
        utterances = [{"text": line} for line in (lines if "train" in name else lines[:9])]
        write(tmp_path / f"{name}.jsonl.gz", json.dumps({"utterances": utterances}))
    for name in ("dev2012", "test2011", "test2011asr"):
        write(tmp_path / f"iwslt/{name}.tsv.gz", "thanks\tCOMMA\nfor\tO\ncoming\tPERIOD\n")
    models = ["--model", str(neural_folder), "--court-model", str(neural_folder)]
    punctuation.main([str(tmp_path), "--plots", str(tmp_path / "plots"), *models])
    printed = capsys.readouterr().out
    assert "| Statistical, court | 100.0 | 100.0 | 0.0 | 0.0 |" in printed
    assert "| IWSLT test2011 | 100.0 | 50.0 | 66.7 |" in printed
    assert len(list((tmp_path / "plots").glob("*.png"))) == 3
