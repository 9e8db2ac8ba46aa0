import json
import shutil
import tomllib
from pathlib import Path

import pytest
import torch
from transformers import AutoModelForTokenClassification, BertConfig, BertModel, BertTokenizer, pipeline

from hier_summ import hub
from hier_summ.errors import InputError
from hier_summ.punctuation import load_punctuator
from hier_summ.punctuation.words import split_words
from hier_summ.training.punctuation import train_punctuator
from hier_summ.training.punctuation_neural import PunctuationTrainer
from hier_summ.training.punctuation_recipe import PunctuationRecipe
from hier_summ.training.recipe import from_table
from hier_summ_cli.main import main

RECIPES = Path(__file__).parents[2] / "recipes"


@pytest.fixture(scope="module")
def encoder(lessons, tmp_path_factory):
    """A tiny BERT, to which "maria" is two pieces."""
    folder = tmp_path_factory.mktemp("encoder")
    words = {word.key for word in split_words((lessons / "text.txt").read_text())} - {"maria"}
    entries = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "mar", "##ia", *sorted(words)]
    BertTokenizer(vocab={entry: index for index, entry in enumerate(entries)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(entries), max_position_embeddings=32, **sizes)).save_pretrained(folder)
    return folder


def test_the_auto_class_and_pipeline_load_it(neural_folder):
    tagged = pipeline("token-classification", model=str(neural_folder))("did you ask nasa thanks for coming")
    assert [token["entity"] for token in tagged][2:4] == ["O-LOWER", "QUESTION-UPPER"]


def test_a_padded_row_equals_the_row_alone(neural_folder):
    model = AutoModelForTokenClassification.from_pretrained(neural_folder)
    ids = torch.tensor([[150, 151, 152, 153], [154, 155, 0, 0]])
    padded = model(ids, attention_mask=(ids != 0).long()).logits
    assert torch.allclose(padded[1, :2], model(ids[1:, :2]).logits[0], atol=1e-5)


def test_the_penalty_trades_missed_marks_for_wrong_ones(neural, monkeypatch):
    monkeypatch.setitem(neural.settings, "no_mark_penalty", 50.0)
    assert all(neural.predict([split_words("we met maria in paris")]).marks)


def test_any_encoder_is_fine_tuned(encoder, lessons, tiny_recipe, tmp_path):
    training = tiny_recipe["training"] | {"learning_rate": 0.01}
    recipe = tiny_recipe | {"kind": "pretrained", "start_from": str(encoder), "model": {}, "training": training}
    train_punctuator(recipe, lessons, tmp_path)
    # Far longer than the encoder's 32 positions.
    result = load_punctuator(tmp_path).punctuate("we met maria in paris did you ask nasa " * 20)
    assert result == "We met Maria in Paris. Did you ask NASA? " * 20
    with pytest.raises(InputError, match="at most 30 tokens"):
        train_punctuator(recipe | {"window": 64}, lessons, tmp_path / "other")


def test_an_untrained_encoder_is_no_punctuator(encoder):
    with pytest.raises(InputError, match="has not taught to punctuate"):
        load_punctuator(encoder)


def test_embeddings_may_start_from_an_encoder(encoder, lessons, tiny_recipe, tmp_path):
    recipe = tiny_recipe | {"embeddings_from": str(encoder), "training": {"max_steps": 1, "learning_rate": 0.0}}
    train_punctuator(recipe, lessons, tmp_path)
    punctuator = load_punctuator(tmp_path)
    rows = punctuator.model.embeddings.weight[punctuator.tokenizer.convert_tokens_to_ids(["x", "z", "paris"])]
    assert torch.equal(rows[0], rows[1])  # both are unknown to the encoder
    assert not torch.equal(rows[0], rows[2])


def test_an_interrupted_run_resumes_to_the_same_weights(lessons, tiny_recipe, tmp_path, monkeypatch):
    recipe = tiny_recipe | {"training": tiny_recipe["training"] | {"max_steps": 6, "save_steps": 3}}
    steps, step = [], PunctuationTrainer.training_step

    def interrupted_once(trainer, *arguments):
        steps.append(trainer.state.global_step)
        if len(steps) == 5:
            raise KeyboardInterrupt
        return step(trainer, *arguments)

    train_punctuator(recipe, lessons, tmp_path / "whole")
    monkeypatch.setattr(PunctuationTrainer, "training_step", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        train_punctuator(recipe, lessons, tmp_path / "resumed")
    train_punctuator(recipe, lessons, tmp_path / "resumed")
    assert steps == [0, 1, 2, 3, 4, 3, 4, 5]
    whole, resumed = (load_punctuator(tmp_path / name).model.classifier.weight for name in ("whole", "resumed"))
    assert torch.equal(whole, resumed)


def test_the_command_trains_on_a_folder_of_text_captions_and_a_corpus(lessons, tmp_path):
    (texts := tmp_path / "texts").mkdir()
    shutil.copy(lessons / "text.txt", texts)
    (texts / "call.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\nAsk Oslo, please.\n")
    (texts / "more.jsonl").write_text(json.dumps({"utterances": [{"speaker": "A", "text": "Ask Lima, then."}]}))
    command = ["train", str(RECIPES / "punctuation-statistical.toml"), "--data", str(tmp_path), "-o"]
    assert main([*command, str(tmp_path / "model"), "--set", 'train=[{path="texts"}]']) == 0
    loaded = load_punctuator(tmp_path / "model")
    assert {"Oslo", "Lima", "Paris"} <= set(loaded.spellings.values())
    assert "webvtt" not in loaded.tables.after.rows


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"kind": "magic"}, "'kind' should be"),
        ({"windows": 3}, "no setting 'windows'"),
        ({"window": "wide"}, "'window' should be of type int"),
        ({"model": {"hiden_size": 3}}, "no setting 'hiden_size'"),
        ({"training": {"rate": 3}}, "no setting 'rate'"),
        ({"merged_marks": {";": "~"}}, "cannot merge"),
        ({"train": [{"path": "absent.txt"}]}, "absent.txt: no such file"),
        ({"train": [{"path": "text.txt", "id_prefixes": ["x"]}]}, "no punctuation"),
        ({"kind": "statistical", "model": {"threshold": 2}}, "between 0 and 1"),
    ],
)
def test_a_bad_recipe_names_its_fault(lessons, tiny_recipe, tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        train_punctuator(tiny_recipe | change, lessons, tmp_path)


def test_a_finished_model_is_not_overwritten(lessons, tiny_recipe, neural_folder):
    with pytest.raises(InputError, match="already holds a model"):
        train_punctuator(tiny_recipe, lessons, neural_folder)


@pytest.mark.parametrize("path", sorted(RECIPES.glob("punctuation*.toml")), ids=lambda path: path.name)
def test_the_projects_recipes_are_valid(path):
    assert from_table(PunctuationRecipe, tomllib.loads(path.read_text()), path.name).sources


def test_the_bundled_model():
    assert sum(path.stat().st_size for path in Path(hub.checkpoint("punctuation")).iterdir()) <= 7_000_000
    result = load_punctuator().punctuate("i spoke to david on monday and he said the api is ready can you check it")
    assert result.replace(",", "") == "I spoke to David on Monday and he said the API is ready. Can you check it?"
