"""hier-summ train"""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path

from hier_summ.training.punctuation import train_punctuator
from hier_summ.training.recipe import read_recipe
from hier_summ.training.summarizer import train_summarizer


def run(arguments: Namespace) -> None:
    recipe = read_recipe(arguments.recipe, arguments.set)
    data, output = Path(arguments.data), Path(arguments.output)
    with redirect_stdout(sys.stderr):  # the Trainer prints its progress on standard output
        if recipe.get("task") == "punctuation":
            train_punctuator(recipe, data, output)
        else:
            train_summarizer(recipe, data, output, Path(arguments.recipe).parent)
