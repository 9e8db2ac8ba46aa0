"""Scoring marks and capitals against a reference, word by word."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from hier_summ.errors import InputError
from hier_summ.metrics.labels import precision_recall_f1


@dataclass(frozen=True)
class Accuracy:
    """Percentages, and the number of reference items."""

    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True)
class PunctuationScores:
    """The first four are the indices of O'Kane et al., as percentages of the reference's marks."""

    right_place: float  # whatever the mark
    right_mark: float
    missed: float
    wrong_place: float
    overall: Accuracy  # micro-averaged over the marks
    by_mark: dict[str, Accuracy]


def score_marks(predicted: Sequence[str], reference: Sequence[str]) -> PunctuationScores:
    """Each sequence holds the mark after each word, or "" for none."""
    pairs = _pairs(predicted, reference)
    found, expected = Counter(filter(None, predicted)), Counter(filter(None, reference))
    if not expected:
        raise InputError("the reference has no punctuation marks")
    placed = sum(count for (guess, truth), count in pairs.items() if guess and truth)
    right = sum(pairs[mark, mark] for mark in expected)
    total = expected.total()
    return PunctuationScores(
        right_place=100 * placed / total,
        right_mark=100 * right / total,
        missed=100 * (total - placed) / total,
        wrong_place=100 * (found.total() - placed) / total,
        overall=_accuracy(right, found.total(), total),
        by_mark={mark: _accuracy(pairs[mark, mark], found[mark], expected[mark]) for mark in expected | found},
    )


def score_capitals(predicted: Sequence[str], reference: Sequence[str]) -> Accuracy:
    """Over the words that have a capital in either sequence. Only the same spelling is right."""
    pairs = _pairs(predicted, reference)
    right = sum(count for (guess, truth), count in pairs.items() if guess == truth != truth.lower())
    return _accuracy(right, *(sum(word != word.lower() for word in words) for words in (predicted, reference)))


def _pairs(predicted: Sequence[str], reference: Sequence[str]) -> Counter[tuple[str, str]]:
    if len(predicted) != len(reference):
        raise InputError(f"the prediction has {len(predicted)} words and the reference {len(reference)}")
    return Counter(zip(predicted, reference, strict=True))


def _accuracy(right: int, found: int, expected: int) -> Accuracy:
    scores = precision_recall_f1(right, found, expected)
    return Accuracy(scores["precision"], scores["recall"], scores["f1"], expected)
