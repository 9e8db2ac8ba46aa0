"""Offline summaries of spoken documents. Importing this registers the Auto classes and the pipeline."""

from hier_summ.decoding import UnigramBiasLogitsProcessor
from hier_summ.errors import InputError
from hier_summ.hub import checkpoint
from hier_summ.models import HierSummConfig, HierSummForConditionalGeneration, HierSummModel, HierSummTokenizer
from hier_summ.pipeline import summarize
from hier_summ.reading import read_transcript
from hier_summ.summarizer import Summarizer
from hier_summ.summary import Sentence, Summary, Topic
from hier_summ.transcript import Transcript, Utterance

__version__ = "0.1.0"
__all__ = [
    "HierSummConfig",
    "HierSummForConditionalGeneration",
    "HierSummModel",
    "HierSummTokenizer",
    "InputError",
    "Sentence",
    "Summarizer",
    "Summary",
    "Topic",
    "Transcript",
    "UnigramBiasLogitsProcessor",
    "Utterance",
    "checkpoint",
    "read_transcript",
    "summarize",
]
