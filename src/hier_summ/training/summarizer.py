"""Training a summarizer from a recipe, resumably."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from transformers import set_seed

from hier_summ.domain import domain_share
from hier_summ.errors import InputError
from hier_summ.hub import store_in_half_precision
from hier_summ.models.publishing import model_card
from hier_summ.sections import target_lines
from hier_summ.storage import staged
from hier_summ.training.calibration import salience_threshold
from hier_summ.training.initial import initial_model
from hier_summ.training.meetings import load_meetings
from hier_summ.training.recipe import Recipe, from_table
from hier_summ.training.resuming import CHECKPOINTS, resume_point
from hier_summ.training.trainer import HierSummTrainer, HierSummTrainingArguments


def train_summarizer(table: dict[str, Any], data: Path, output: Path, beside_recipe: Path = Path()) -> dict[str, float]:
    """Write the trained checkpoint to `output`, and return its validation losses."""
    recipe: Recipe = from_table(Recipe, table, "the recipe")
    train, validation = (load_meetings(tables, data, beside_recipe) for tables in (recipe.train, recipe.validation))
    defaults = {
        "output_dir": str(output / CHECKPOINTS),
        "eval_strategy": "epoch" if validation else "no",
        "save_strategy": "epoch",
        "logging_strategy": "epoch",
        "save_total_limit": 2,
        "per_device_train_batch_size": 2,
        "per_device_eval_batch_size": 1,
    }
    arguments = from_table(HierSummTrainingArguments, defaults | recipe.training, "the recipe's [training]")
    set_seed(arguments.seed)
    model, tokenizer = initial_model(recipe, train)
    config = model.config
    if config.is_encoder_decoder and not any(target_lines(one.sentences, config.sections) for one in train):
        raise InputError(f"no training meeting has summary sentences in the sections {', '.join(config.sections)}")
    if config.domain_words:
        config.domain_share = min(domain_share(one.transcript, config.domain_words) for one in train) / 2

    trainer = HierSummTrainer(
        model, arguments, processing_class=tokenizer, train_dataset=train, eval_dataset=validation or None
    )
    with arguments.main_process_first():
        checkpoint = resume_point(output, table)
    trainer.train(resume_from_checkpoint=checkpoint)
    metrics = {name: value for name, value in trainer.evaluate().items() if "loss" in name} if validation else {}
    if trainer.is_world_process_zero():
        if threshold := salience_threshold(model, tokenizer, validation):
            config.thresholds = (config.thresholds or {}) | {"salience": threshold}
        corpora = [Path(corpus["path"]).as_posix() for corpus in recipe.train]
        with staged(output) as draft:
            model.save_pretrained(draft)
            tokenizer.save_pretrained(draft)
            card = model_card(model, output.name, corpora=corpora, recipe=asdict(recipe), metrics=metrics)
            (draft / "README.md").write_text(card, encoding="utf-8")
            if recipe.half_precision:
                store_in_half_precision(draft)
        shutil.rmtree(output / CHECKPOINTS)
    return metrics
