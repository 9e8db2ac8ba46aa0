"""Training a punctuator from a recipe."""

from itertools import chain
from pathlib import Path
from typing import Any

from hier_summ.errors import InputError
from hier_summ.punctuation.statistical import SETTINGS_FILE, StatisticalPunctuator, StatisticalSettings
from hier_summ.training.punctuation_neural import train_neural
from hier_summ.training.punctuation_recipe import PunctuationRecipe
from hier_summ.training.punctuation_text import merge_marks, read_turns
from hier_summ.training.recipe import from_table


def train_punctuator(recipe: dict[str, Any], data: Path, output: Path) -> None:
    """Write a folder that `load_punctuator` reads. The recipe's paths start at `data`."""
    plan: PunctuationRecipe = from_table(PunctuationRecipe, recipe, "the recipe")
    if any((output / name).exists() for name in (SETTINGS_FILE, "config.json")):
        raise InputError(f"{output}: already holds a model; choose another folder")
    texts = [merge_marks(read_turns(data / each.path, each.id_prefixes), plan.merged_marks) for each in plan.sources]
    if plan.kind == "statistical":
        settings = from_table(StatisticalSettings, plan.model, "the recipe's [model]")
        StatisticalPunctuator.train(chain(*texts), settings).save_pretrained(output)
    else:
        train_neural(plan, texts, output)
