"""Training a summarizer from a recipe, resumably."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import Any

from transformers import AutoTokenizer, set_seed

from hier_summ.consensus import stock_phrases
from hier_summ.domain import domain_share
from hier_summ.errors import InputError
from hier_summ.hub import store_in_half_precision
from hier_summ.models.generation import own_processors
from hier_summ.models.publishing import model_card
from hier_summ.parts import Part
from hier_summ.sections import target_lines
from hier_summ.storage import staged
from hier_summ.summary import Summary
from hier_summ.training.calibration import salience_threshold
from hier_summ.training.initial import initial_model
from hier_summ.training.labels import UTTERANCE_TARGETS, WORD_TARGETS
from hier_summ.training.meetings import load_meetings
from hier_summ.training.recipe import Recipe, from_table
from hier_summ.training.resuming import CHECKPOINTS, resume_point
from hier_summ.training.trainer import HierSummTrainer, HierSummTrainingArguments


def train_summarizer(table: dict[str, Any], data: Path, output: Path, beside_recipe: Path = Path()) -> dict[str, float]:
    """Write the trained checkpoint to `output`, and return its validation losses."""
    recipe: Recipe = from_table(Recipe, table, "the recipe")
    arguments = _arguments(recipe, output)
    train, validation = (load_meetings(tables, data, beside_recipe) for tables in (recipe.train, recipe.validation))
    set_seed(arguments.seed)
    model, tokenizer = initial_model(recipe, train)
    _check_names(model, recipe, arguments)
    _check_decoder(model, train)
    config = model.config
    _describe_meetings(model, recipe, train)

    trainer = HierSummTrainer(
        model, arguments, processing_class=tokenizer, train_dataset=train, eval_dataset=validation or None
    )
    checkpoint = resume_point(output, table)
    if checkpoint and AutoTokenizer.from_pretrained(checkpoint).get_vocab() != tokenizer.get_vocab():
        raise InputError(f"{output}: holds an unfinished run on other training data; choose another folder")
    trainer.train(resume_from_checkpoint=checkpoint)
    metrics = {name: value for name, value in trainer.evaluate().items() if "loss" in name} if validation else {}
    trainer.accelerator.wait_for_everyone()  # another process may still be writing to the last checkpoint
    if trainer.is_world_process_zero():
        if threshold := salience_threshold(model, tokenizer, validation):
            config.thresholds = (config.thresholds or {}) | {"salience": threshold}
        _save(model, tokenizer, recipe, metrics, output)
        shutil.rmtree(output / CHECKPOINTS)
    return metrics


def _describe_meetings(model: Any, recipe: Recipe, train: Sequence[Summary]) -> None:
    """Store what summarizing needs to know of the training meetings."""
    config, whole = model.config, [one for one in train if not isinstance(one, Part)]
    if not whole:
        raise InputError("some drafts are of the whole meeting, so the recipe also needs a corpus without parts")
    if config.domain_words:
        config.domain_share = min(domain_share(one.transcript, config.domain_words) for one in whole) / 2
    if not model.can_generate():
        return
    # Not inherited: a model that goes on without parts forgets how to write them.
    model.generation_config.parts = recipe.generation.get("parts", max(one.get("parts", 0) for one in recipe.train))
    summarized = [one for one in whole if one.sentences]
    if model.generation_config.drafts and summarized:
        config.stock_phrases = stock_phrases(list({one.sentences for one in whole}))
        scales = [len(one.text.split()) / max(one.transcript.word_count, 1) ** 0.5 for one in summarized]
        config.length_scale = round(median(scales), 2)


def _arguments(recipe: Recipe, output: Path) -> HierSummTrainingArguments:
    where = "the recipe's [training]"
    if "output_dir" in recipe.training:
        raise InputError(f"{where}: the output folder is given on the command line, not as output_dir")
    defaults = {
        "output_dir": str(output / CHECKPOINTS),
        "eval_strategy": "epoch" if recipe.validation else "no",
        "save_strategy": "epoch",
        "logging_strategy": "epoch",
        "save_total_limit": 2,
        "per_device_train_batch_size": 2,
        "per_device_eval_batch_size": 1,
    }
    arguments = from_table(HierSummTrainingArguments, defaults | recipe.training, where)
    if arguments.eval_strategy != "no" and not recipe.validation:
        raise InputError(f"{where}: eval_strategy needs a [[validation]] corpus")
    return arguments


def _check_names(model: Any, recipe: Recipe, arguments: HierSummTrainingArguments) -> None:
    """A misspelt name would have no effect, or would fail only after the first epoch."""
    heads = [*UTTERANCE_TARGETS, *WORD_TARGETS]
    if unknown := set(model.config.heads) - set(heads):
        raise InputError(f"the recipe's [model]: no head '{min(unknown)}'; there are {', '.join(heads)}")
    for part in recipe.frozen:
        if not any(part in name for name, _ in model.named_parameters()):
            raise InputError(f"the recipe's frozen: no parameter's name contains '{part}'")
    terms = [*model.config.heads, *(["likelihood"] if model.can_generate() else [])]
    known = ["loss", *(f"{term}_loss" for term in terms)]
    if (metric := arguments.metric_for_best_model or "loss").removeprefix("eval_") not in known:
        raise InputError(f"the recipe's [training]: no metric '{metric}'; there are {', '.join(known)}")


def _check_decoder(model: Any, train: Sequence[Summary]) -> None:
    """Refuse now what would train nothing, or would fail only when the first epoch is saved."""
    if not model.can_generate():
        return
    sections = model.config.sections
    if not any(target_lines(meeting.sentences, sections) for meeting in train):
        raise InputError(f"no training meeting has summary sentences in the sections {', '.join(sections)}")
    try:
        model.generation_config.validate(strict=True)
        own_processors(model.generation_config, model.config)
    except (TypeError, ValueError) as error:
        raise InputError(f"the recipe's [generation]: {' '.join(str(error).split())}") from None


def _save(model: Any, tokenizer: Any, recipe: Recipe, metrics: dict[str, float], output: Path) -> None:
    corpora = [Path(corpus["path"]).as_posix() for corpus in recipe.train]
    with staged(output) as draft:
        model.save_pretrained(draft)
        tokenizer.save_pretrained(draft)
        card = model_card(model, output.resolve().name, corpora=corpora, recipe=asdict(recipe), metrics=metrics)
        (draft / "README.md").write_text(card, encoding="utf-8")
        if recipe.half_precision:
            store_in_half_precision(draft)
