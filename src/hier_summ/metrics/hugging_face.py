"""The measures as `evaluate` metrics. They need no download: `Rouge().compute(predictions=..., references=...)`."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import evaluate
import torch
from datasets import Features, List, Value

from hier_summ.losses import diversity_scores
from hier_summ.metrics.baselines import canned_baselines, swap_gap
from hier_summ.metrics.labels import Evidence, dialogue_act_accuracy, evidence_scores, extractive_scores, item_scores
from hier_summ.metrics.rouge import rouge
from hier_summ.metrics.segmentation import window_diff

TEXT, INDEX, FLAG = Value("string"), Value("int64"), Value("bool")


def _both(feature: Any) -> dict[str, Any]:
    return {"predictions": feature, "references": feature}


class LocalMetric(evaluate.Metric):
    """Subclasses give their inputs' features, and are described by their docstring."""

    inputs: dict[str, Any]

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(description=type(self).__doc__, citation="", features=Features(self.inputs))


class Rouge(LocalMetric):
    """Stemmed ROUGE F1 and length in words, of texts with a sentence a line."""

    inputs = _both(TEXT)

    def _compute(self, predictions: list[str], references: list[str], lsum: bool = True) -> dict[str, float]:
        return rouge(predictions, references, lsum=lsum) | {"words": fmean(len(text.split()) for text in predictions)}


class SwapGap(LocalMetric):
    """ROUGE minus ROUGE against other meetings' references; those of the same phase, if `ids` are AMI's."""

    inputs = _both(TEXT) | {"ids": TEXT}

    def _compute(self, predictions: list[str], references: list[str], ids: list[str]) -> dict[str, float]:
        return {f"swap_gap_{name}": gap for name, gap in swap_gap(predictions, references, ids).items()}


class CannedBaselines(LocalMetric):
    """ROUGE of the most typical summary in `train`, which maps meeting ids to summaries."""

    inputs = {"references": TEXT, "ids": TEXT}

    def _compute(self, references: list[str], ids: list[str], train: dict[str, str]) -> dict[str, dict[str, float]]:
        baselines = canned_baselines(list(train.values()), list(train), ids)
        return {name: rouge(texts, references) for name, texts in baselines.items()}


class DialogueActAccuracy(LocalMetric):
    """Each meeting is a list of dialogue acts, with None for an utterance without a label."""

    inputs = _both(List(TEXT))

    def _compute(self, predictions: list[list[str]], references: list[list[str]]) -> dict[str, float]:
        return {"dialogue_act_accuracy": dialogue_act_accuracy(*_utterances(predictions, references))}


class ExtractiveF1(LocalMetric):
    """Each meeting is a list of flags, true for a salient utterance."""

    inputs = _both(List(FLAG))

    def _compute(self, predictions: list[list[bool]], references: list[list[bool]]) -> dict[str, float]:
        return extractive_scores(*_utterances(predictions, references))


class EvidenceF1(LocalMetric):
    """Each meeting, or sentence, is a list of the utterances that it cites."""

    inputs = _both(List(INDEX))

    def _compute(self, predictions: list[Evidence], references: list[Evidence]) -> dict[str, float]:
        return evidence_scores(predictions, references)


class ItemF1(LocalMetric):
    """Each meeting is a list of decisions, or of actions, each given as its evidence."""

    inputs = _both(List(List(INDEX)))

    def _compute(self, predictions: list[list[Evidence]], references: list[list[Evidence]]) -> dict[str, float]:
        return item_scores(predictions, references)


class WindowDiff(LocalMetric):
    """Each meeting is a list of topic starts, and `lengths` has its number of utterances."""

    inputs = _both(List(INDEX)) | {"lengths": INDEX}

    def _compute(
        self, predictions: list[list[int]], references: list[list[int]], lengths: list[int]
    ) -> dict[str, float]:
        return {"window_diff": fmean(window_diff(*each) for each in zip(predictions, references, lengths, strict=True))}


class Diversity(LocalMetric):
    """Each meeting is its attention (steps, utterances) and each step's sentence number, or -1 for none."""

    inputs = {"attention": List(List(Value("float32"))), "sentence_ids": List(INDEX)}

    def _compute(self, attention: list[list[list[float]]], sentence_ids: list[list[int]]) -> dict[str, float]:
        pairs = zip(attention, sentence_ids, strict=True)
        scores = [diversity_scores(torch.tensor([rows]), torch.tensor([numbers])) for rows, numbers in pairs]
        return {"intra": fmean(float(pair[0]) for pair in scores), "inter": fmean(float(pair[1]) for pair in scores)}


def _utterances(predictions: Sequence[list[Any]], references: Sequence[list[Any]]) -> tuple[list[Any], list[Any]]:
    meetings = zip(predictions, references, strict=True)
    pairs = [pair for guesses, labels in meetings for pair in zip(guesses, labels, strict=True)]
    return [guess for guess, _ in pairs], [label for _, label in pairs]
