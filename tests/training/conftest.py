import pytest

from hier_summ.corpora.jsonl import write_corpus

RECIPE = """
[[train]]
path = "meetings.jsonl"

[[validation]]
path = "meetings.jsonl"

[model]
vocab_size = 400
embedding_size = 8
encoder_size = 4
decoder_size = 8

[training]
num_train_epochs = 3
per_device_train_batch_size = 2
per_device_eval_batch_size = 4
learning_rate = 0.01

[generation]
unigram_bias = 2.5
"""


@pytest.fixture
def workplace(tmp_path, tiny_meetings, monkeypatch):
    """The working folder, which holds meetings.jsonl and a recipe.toml for a tiny model."""
    write_corpus(tiny_meetings[:4], tmp_path / "meetings.jsonl")
    (tmp_path / "recipe.toml").write_text(RECIPE)
    monkeypatch.chdir(tmp_path)
    return tmp_path
