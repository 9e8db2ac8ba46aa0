import json
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from safetensors.torch import load_file
from torch.testing import assert_close

from hier_summ import Sentence, Summarizer, Summary, Transcript, Utterance
from hier_summ.corpora.jsonl import write_corpus
from hier_summ.training.resuming import CHECKPOINTS
from hier_summ.training.trainer import HierSummTrainer
from hier_summ_cli.main import main

RECIPES = Path(__file__).parents[2] / "recipes"
# The process dies while it writes the second epoch's checkpoint: after the weights, before the optimizer.
KILLED = """
import os, signal
from hier_summ.training.trainer import HierSummTrainer
from hier_summ_cli.main import main

save = HierSummTrainer._save_optimizer_and_scheduler
def dying(self, folder):
    if self.state.epoch == 2:
        os.kill(os.getpid(), signal.SIGKILL)
    save(self, folder)
HierSummTrainer._save_optimizer_and_scheduler = dying
main(["train", "recipe.toml", "-o", "resumed"])
"""


def train(*settings, output="model", recipe="recipe.toml"):
    return main(["train", str(recipe), "-o", output, *(part for each in settings for part in ("--set", each))])


def weights(folder):
    return load_file(Path(folder, "model.safetensors"))


@pytest.fixture
def interrupted(workplace, monkeypatch):
    """A run in `model` that Ctrl-C stopped after its first checkpoint."""
    step = HierSummTrainer.training_step

    def stopping(self, *arguments):
        if self.state.epoch >= 1:
            raise KeyboardInterrupt
        return step(self, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(HierSummTrainer, "training_step", stopping)
        assert train() == 130


def test_a_recipe_gives_a_whole_checkpoint_and_progress_on_standard_error(workplace, capsys, no_warnings, monkeypatch):
    monkeypatch.setattr("hier_summ_cli.quiet.silence_libraries", lambda: None)
    with no_warnings():
        assert train("training.patience=2", "training.num_train_epochs=1", "half_precision=true") == 0
    output = capsys.readouterr()
    assert output.out == "" and "2/2" in output.err and "eval_diversity_loss" in output.err
    model = Summarizer.load("model").model
    assert model.generation_config.unigram_bias == 2.5 and 0 < model.config.thresholds["salience"] < 1
    assert "Trained on meetings.jsonl" in Path("model/README.md").read_text()
    assert {path.suffix for path in Path("model").iterdir()} == {".json", ".md", ".safetensors"}


def test_a_killed_run_resumes_to_the_same_weights(workplace, capsys):
    assert subprocess.run([sys.executable, "-c", KILLED], capture_output=True).returncode == -signal.SIGKILL
    assert Path("resumed", CHECKPOINTS, "checkpoint-4/model.safetensors").exists()
    assert train(output="resumed") == 0
    assert "'epoch': '1'" not in capsys.readouterr().err
    assert train(output="unbroken") == 0
    assert_close(weights("resumed"), weights("unbroken"))


def test_a_run_is_not_resumed_with_another_recipe_or_other_data(interrupted, tiny_meetings, capsys):
    assert train("training.learning_rate=0.1") == 2
    assert "unfinished run of another recipe" in capsys.readouterr().err
    write_corpus(tiny_meetings[4:], "meetings.jsonl")
    assert train() == 2
    assert "on other training data" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["config.json", "README.md"])
def test_a_model_or_a_readme_is_never_overwritten(name, workplace, capsys):
    Path("model").mkdir()
    Path("model", name).write_text("Mine.")
    assert train() == 2 and "already holds" in capsys.readouterr().err
    assert Path("model", name).read_text() == "Mine."


def test_start_from_keeps_weights_tokenizer_and_settings_and_adds_a_head(workplace, tiny_checkpoint, tiny_tokenizer):
    heads = 'model={heads = ["salience", "decision"]}'
    assert train(f"start_from='{tiny_checkpoint}'", heads, 'frozen=["encoder.words"]', "validation=[]") == 0
    before, after, summarizer = weights(tiny_checkpoint), weights("model"), Summarizer.load("model")
    for name in before.keys() & after.keys():
        assert before[name].equal(after[name]) == name.startswith("encoder.words"), name
        assert_close(after[name], before[name], atol=0.1, rtol=0)
    assert "encoder.heads.layers.decision.weight" in after
    assert summarizer.tokenizer.get_vocab() == tiny_tokenizer.get_vocab()
    assert (summarizer.model.generation_config.num_beams, summarizer.model.generation_config.unigram_bias) == (2, 2.5)


def test_start_from_refuses_other_sizes(workplace, tiny_checkpoint, capsys):
    assert train(f"start_from='{tiny_checkpoint}'") == 2
    assert "do not fit" in capsys.readouterr().err


def test_the_papers_recipes_run_from_news_to_meetings(workplace, tiny_meetings):
    article = Transcript((Utterance("The council met on Monday."), Utterance("It voted for a new bridge.")))
    news = Summary(article, (Sentence("The council met."), Sentence("A bridge will be built.")))
    for split in ("train", "validation"):
        write_corpus(
            [replace(news, transcript=replace(article, id=n)) for n in "ab"], f"cnn_dailymail/{split}.jsonl.gz"
        )
        write_corpus(tiny_meetings[:2], f"ami/{split}.jsonl.gz")
    small = ("model.embedding_size=8", "model.encoder_size=4", "model.decoder_size=8", "training.num_train_epochs=1")
    for name in ("news", "news-then-ami", "paper"):
        assert train(*small, recipe=RECIPES / f"{name}.toml", output=f"runs/{name}") == 0
    news, both, alone = (
        json.loads(Path(f"runs/{name}/config.json").read_text()) for name in ("news", "news-then-ami", "paper")
    )
    assert news["vocab_size"] == both["vocab_size"] != alone["vocab_size"]
    assert news["heads"] == [] and both["heads"] == alone["heads"] == ["dialogue_act", "salience"]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("presets=paper", "no setting 'presets'"),
        ("preset=huge", "no preset 'huge'"),
        ("task=translation", "no task 'translation'"),
        ("train=meetings.jsonl", "'train' should be of type list"),
        ("train=[]", "no [[train]] corpus"),
        ("train=[{repeat = 2}]", "'path' is missing"),
        ("train.path=a.jsonl", "like train.0"),
        ("train.0.path=missing.jsonl", "missing.jsonl"),
        ("train.0.repeat=0", "repeat must be above zero"),
        ("train.0.ignore_summaries=true", "no training meeting has summary sentences"),
        ("model.hidden=3", "no model setting 'hidden'"),
        ("model.dropout=high", "dropout"),
        ("model.dropout=2", "dropout"),
        ("model.encoder_size=0", "encoder_size"),
        ("model.heads=['salient']", "no head 'salient'"),
        ("tokenizer.lower=true", "no [tokenizer] setting 'lower'"),
        ("frozen=['embedings']", "embedings"),
        ("training.epochs=3", "no setting 'epochs'"),
        ("training.learning_rate=fast", "'learning_rate' should be of type float"),
        ("training.output_dir=elsewhere", "not as output_dir"),
        ("training.metric_for_best_model=rouge1", "rouge1"),
        ("generation.num_beam=3", "no generation setting 'num_beam'"),
        ("generation.length_penalty=2.0", "length_penalty"),
        ("generation.unigram_bias=-1", "unigram bias"),
        ("start_from=./nowhere", "./nowhere: cannot load"),
    ],
)
def test_a_bad_recipe_is_refused_in_one_line_before_training(setting, cause, workplace, capsys):
    assert train(setting) == 2
    error = capsys.readouterr().err
    assert cause in error and error.count("\n") == 1
    assert not list(Path().glob("model/**/*.*"))


def test_a_recipe_that_is_not_toml_is_named(workplace, capsys):
    Path("recipe.toml").write_text("preset: compact")
    assert train() == 2 and "recipe.toml: not a TOML recipe" in capsys.readouterr().err
