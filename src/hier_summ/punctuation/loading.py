"""Loading whichever punctuator a name stands for."""

from pathlib import Path

from hier_summ import hub
from hier_summ.punctuation.neural import NeuralPunctuator
from hier_summ.punctuation.punctuator import Punctuator
from hier_summ.punctuation.statistical import SETTINGS_FILE, StatisticalPunctuator
from hier_summ.punctuation.table_files import FILE_NAMES


def load_punctuator(model: str | Path = "punctuation") -> Punctuator:
    """The bundled model, a folder with either kind of punctuator, or the Hub id of a neural one."""
    folder = Path(hub.locate(model))
    if any((folder / name).is_file() for name in (SETTINGS_FILE, *FILE_NAMES.values())):
        return StatisticalPunctuator.from_pretrained(folder)
    return NeuralPunctuator.from_pretrained(model)
