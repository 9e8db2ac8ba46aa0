"""Predicted labels against a corpus's: dialogue acts, salience, evidence, and decisions or actions. In percent."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import networkx as nx

MAX_EVIDENCE = 6  # or an item could be right by citing the whole meeting
TOLERANCE = 2  # utterances

Evidence = Sequence[int]


def precision_recall_f1(right: int, predicted: int, labelled: int) -> dict[str, float]:
    """The three scores, beside the counts behind them. A share of nothing is 0."""
    return {
        "precision": 100 * right / max(predicted, 1),
        "recall": 100 * right / max(labelled, 1),
        "f1": 200 * right / max(predicted + labelled, 1),
        "predicted": predicted,
        "labelled": labelled,
    }


def dialogue_act_accuracy(predictions: Sequence[str | None], references: Sequence[str | None]) -> float:
    """Over the utterances that have a label."""
    hits = [guess == label for guess, label in zip(predictions, references, strict=True) if label is not None]
    return 100 * sum(hits) / max(len(hits), 1)


def extractive_scores(predictions: Sequence[bool | None], references: Sequence[bool | None]) -> dict[str, float]:
    """Of the salient class, over the utterances that have a label."""
    pairs = [(bool(guess), label) for guess, label in zip(predictions, references, strict=True) if label is not None]
    right = sum(guess and label for guess, label in pairs)
    return precision_recall_f1(right, sum(guess for guess, _ in pairs), sum(label for _, label in pairs))


def evidence_scores(predictions: Sequence[Collection[int]], references: Sequence[Collection[int]]) -> dict[str, float]:
    """Cited against linked utterances, micro-averaged. Each pair may be a sentence's evidence or a whole meeting's."""
    pairs = [(set(cited), set(linked)) for cited, linked in zip(predictions, references, strict=True)]
    right = sum(len(cited & linked) for cited, linked in pairs)
    return precision_recall_f1(right, sum(len(cited) for cited, _ in pairs), sum(len(linked) for _, linked in pairs))


def item_scores(
    predictions: Sequence[Sequence[Evidence]], references: Sequence[Sequence[Evidence]]
) -> dict[str, float]:
    """One section's items, given as their evidence, meeting by meeting. Micro-averaged."""
    right = sum(count_matches(found, labelled) for found, labelled in zip(predictions, references, strict=True))
    return precision_recall_f1(right, sum(map(len, predictions)), sum(map(len, references)))


def count_matches(found: Sequence[Evidence], labelled: Sequence[Evidence]) -> int:
    """The most one-to-one pairs in which one of an item's first six utterances is within two of a labelled item's."""
    near = defaultdict(set)
    for number, evidence in enumerate(labelled, start=len(found)):
        for index in evidence:
            for nearby in range(index - TOLERANCE, index + TOLERANCE + 1):
                near[nearby].add(number)
    graph = nx.empty_graph(len(found))
    for number, evidence in enumerate(found):
        graph.add_edges_from((number, other) for index in evidence[:MAX_EVIDENCE] for other in near[index])
    return len(nx.bipartite.maximum_matching(graph, range(len(found)))) // 2  # it lists each pair both ways
