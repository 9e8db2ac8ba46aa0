"""Restoring punctuation and capitals. docs/punctuation.md describes both punctuators."""

from hier_summ.punctuation.loading import load_punctuator
from hier_summ.punctuation.modeling import PunctuationConfig, PunctuationForTokenClassification
from hier_summ.punctuation.neural import NeuralPunctuator
from hier_summ.punctuation.punctuator import Punctuator
from hier_summ.punctuation.statistical import StatisticalPunctuator, StatisticalSettings
from hier_summ.punctuation.transcripts import punctuate_transcript

__all__ = [
    "NeuralPunctuator",
    "PunctuationConfig",
    "PunctuationForTokenClassification",
    "Punctuator",
    "StatisticalPunctuator",
    "StatisticalSettings",
    "load_punctuator",
    "punctuate_transcript",
]
