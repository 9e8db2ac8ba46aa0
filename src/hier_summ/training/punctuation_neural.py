"""Training a neural punctuator: the recurrent model from scratch, or any pretrained encoder."""

import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

from transformers import (
    AutoConfig,
    AutoModelForTokenClassification,
    AutoTokenizer,
    Trainer,
    TrainingArguments,
    set_seed,
)

from hier_summ import hub
from hier_summ.embeddings import pretrained_embeddings
from hier_summ.errors import InputError
from hier_summ.punctuation.capitals import count_spellings, mixed_spellings, usual_spellings
from hier_summ.punctuation.modeling import PunctuationConfig, PunctuationForTokenClassification
from hier_summ.punctuation.pieces import label_names, window_frame
from hier_summ.punctuation.punctuator import FORMAT_VERSION
from hier_summ.storage import staged
from hier_summ.training.punctuation_recipe import PunctuationRecipe
from hier_summ.training.punctuation_text import Turn, without_disfluencies
from hier_summ.training.punctuation_vocabulary import build_tokenizer
from hier_summ.training.punctuation_windows import Windows, labelled_stream
from hier_summ.training.recipe import from_table
from hier_summ.training.resuming import CHECKPOINTS, resume_point

# A recurrent model reads longer windows than it was trained on just as well, and then spends less on their overlap.
RECURRENT_WINDOW = 256


class PunctuationTrainer(Trainer):
    def get_decay_parameter_names(self, model: Any) -> list[str]:
        # Decay would erase the pretrained embeddings of words that the training text lacks.
        return [name for name in super().get_decay_parameter_names(model) if "embeddings" not in name]


def train_neural(recipe: PunctuationRecipe, texts: Sequence[list[Turn]], output: Path) -> None:
    """`texts` holds the turns of each of the recipe's sources. An unfinished run in `output` is resumed."""
    defaults = {"output_dir": str(output / CHECKPOINTS), "save_total_limit": 2, "dataloader_pin_memory": False}
    arguments = from_table(TrainingArguments, defaults | recipe.training, "the recipe's [training]")
    set_seed(arguments.seed)
    model, tokenizer = _pretrained_model(recipe) if recipe.start_from else _new_model(recipe, texts)
    spellings = count_spellings(chain(*texts))
    model.config.punctuation = {
        "format_version": FORMAT_VERSION,
        "window": RECURRENT_WINDOW if isinstance(model.config, PunctuationConfig) else recipe.window,
        "no_mark_penalty": recipe.no_mark_penalty,
        "spellings": getattr(model.config, "punctuation", {}).get("spellings", {}) | mixed_spellings(spellings),
    }
    windows = _windows(recipe, texts, tokenizer, usual_spellings(spellings), arguments.seed)
    trainer = PunctuationTrainer(model=model, args=arguments, train_dataset=windows)
    with arguments.main_process_first():
        checkpoint = resume_point(output, asdict(recipe))
    trainer.train(resume_from_checkpoint=checkpoint)
    if trainer.is_world_process_zero():
        with staged(output) as draft:
            model.save_pretrained(draft)
            tokenizer.save_pretrained(draft)
            if recipe.half_precision:
                hub.store_in_half_precision(draft)
        shutil.rmtree(output / CHECKPOINTS)


def _configure(config: Any, recipe: PunctuationRecipe) -> Any:
    if unknown := [name for name in recipe.model if not hasattr(config, name)]:
        raise InputError(f"the recipe's [model]: no setting '{unknown[0]}'")
    labels = dict(enumerate(label_names(recipe.marks)))
    config.update(recipe.model | {"id2label": labels, "label2id": {name: index for index, name in labels.items()}})
    return config


def _new_model(recipe: PunctuationRecipe, texts: Sequence[list[Turn]]) -> tuple[Any, Any]:
    config = _configure(PunctuationConfig(), recipe)
    counts = Counter(word.key for turn in chain(*texts) for word in turn)
    with hub.loading(recipe.embeddings_from or "the recipe's [model]"):
        tokenizer = build_tokenizer(counts, config.vocab_size, recipe.embeddings_from)
        config.vocab_size = len(tokenizer)
        model = PunctuationForTokenClassification(config)
        if recipe.embeddings_from:
            entries = [entry.removeprefix("##") for entry in tokenizer.convert_ids_to_tokens(range(len(tokenizer)))]
            seeds = pretrained_embeddings(entries, recipe.embeddings_from, config.embedding_size)
            model.embeddings.weight.data[:, : seeds.shape[1]] = seeds
    return model, tokenizer


def _pretrained_model(recipe: PunctuationRecipe) -> tuple[Any, Any]:
    """The classifier is new, unless the checkpoint has one of the right size."""
    source = hub.locate(recipe.start_from)
    with hub.loading(recipe.start_from):
        config = _configure(AutoConfig.from_pretrained(source, trust_remote_code=False), recipe)
        tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        model = AutoModelForTokenClassification.from_pretrained(
            source, config=config, dtype="float32", use_safetensors=True, ignore_mismatched_sizes=True
        )
    positions = min(tokenizer.model_max_length, getattr(config, "max_position_embeddings", tokenizer.model_max_length))
    if recipe.window > (longest := positions - sum(map(len, window_frame(tokenizer)))):
        raise InputError(f"{recipe.start_from}: reads at most {longest} tokens, fewer than the recipe's window")
    return model, tokenizer


def _windows(
    recipe: PunctuationRecipe, texts: Sequence[list[Turn]], tokenizer: Any, usual: dict[str, str], seed: int
) -> Windows:
    streams = []
    for source, turns in zip(recipe.sources, texts, strict=True):
        versions = [(turns, 1 - recipe.tidied_share)]
        if recipe.tidied_share:
            versions.append((list(filter(None, map(without_disfluencies, turns))), recipe.tidied_share))
        streams += [
            (labelled_stream(version, tokenizer, recipe.marks, usual, recipe.hidden_turns), share * source.passes)
            for version, share in versions
            if version
        ]
    return Windows(streams, tokenizer, recipe.window, seed)
