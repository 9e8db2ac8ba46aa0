import datasets
import pytest

from hier_summ.corpora import news
from hier_summ.corpora.datasets import FEATURES
from hier_summ.corpora.jsonl import read_corpus
from hier_summ.errors import InputError
from hier_summ_cli.main import main

ARTICLE = {"id": "a1", "article": "Mr. Ode won. He is 80.", "highlights": "Ode wins .\nHe is 80 ."}


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


@pytest.fixture
def clone(tmp_path):
    """Laid out as the Hub's repository is."""
    for split in ("train", "test"):
        datasets.Dataset.from_list([ARTICLE]).to_parquet(tmp_path / f"clone/3.0.0/{split}-00000-of-00001.parquet")
    (tmp_path / "clone/README.md").write_text(
        "---\nconfigs:\n- config_name: 3.0.0\n  data_files:\n  - split: train\n    path: 3.0.0/train-*\n---\n"
    )
    return tmp_path / "clone"


def test_the_command_converts_a_local_copy(clone, tmp_path):
    assert main(["prepare", "cnn_dailymail", str(clone), "-o", str(tmp_path / "out")]) == 0
    assert sorted(path.name for path in tmp_path.glob("out/*")) == ["test.jsonl.gz", "train.jsonl.gz"]
    (article,) = read_corpus(tmp_path / "out/test.jsonl.gz")
    assert [utterance.text for utterance in article.transcript.utterances] == ["Mr. Ode won.", "He is 80."]
    assert (article.transcript.id, article.text) == ("a1", "Ode wins.\nHe is 80.")


def test_the_default_is_a_version_of_a_repository(clone, monkeypatch):
    monkeypatch.setattr(news, "HUB_ID", str(clone))
    assert news.load_cnn_dailymail()["train"].features == FEATURES


def test_a_single_file_is_the_split_that_it_names(tmp_path):
    datasets.Dataset.from_list([ARTICLE]).to_json(tmp_path / "validation.jsonl")
    assert list(news.load_cnn_dailymail(tmp_path / "validation.jsonl")) == ["validation"]


@pytest.mark.parametrize(("name", "message"), [("a.jsonl", "no column 'article'"), ("a.parquet", "cannot load")])
def test_another_file_is_refused(tmp_path, name, message):
    (tmp_path / name).write_text('{"id": "a"}\n')
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        news.load_cnn_dailymail(tmp_path / name)
