"""The experiments of O'Kane et al.: the choice of tables (figure 2), training size (figure 3) and style (table 1)."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from punctuation_scoring import mark_scores

from hier_summ.metrics.punctuation import PunctuationScores
from hier_summ.punctuation import StatisticalPunctuator, StatisticalSettings
from hier_summ.training.punctuation_text import Turn

INDICES = ("right_place", "right_mark", "missed", "wrong_place")
SWITCHES = ("position", "pair", "before", "after", "rules")
CHOICES = (
    *("position", "before", "after", "before after", "pair", "pair before after"),
    *("position pair before after", "pair before after rules", "position pair before after rules"),
)
SIZES = (25_000, 50_000, 100_000, 200_000, 400_000, 700_000, 1_000_000, 1_400_000, 2_000_000)


def by_tables(full: StatisticalPunctuator, test: Sequence[Turn]) -> dict[str, PunctuationScores]:
    scores = {}
    for choice in CHOICES:
        settings = StatisticalSettings(**{switch: switch in choice.split() for switch in SWITCHES})
        scores[choice.replace(" ", " + ")] = mark_scores(StatisticalPunctuator(full.tables, settings=settings), test)
    return scores


def by_size(train: Sequence[Turn], test: Sequence[Turn]) -> dict[int, PunctuationScores]:
    """Trained on ever longer openings of the training text, short of the whole."""
    totals = list(accumulate(map(len, train)))
    openings = {size: train[: bisect_left(totals, size) + 1] for size in SIZES if size < totals[-1]}
    return {size: mark_scores(StatisticalPunctuator.train(turns), test) for size, turns in openings.items()}


def plot_bars(scores: dict[str, PunctuationScores], title: str, path: Path) -> None:
    figure = Figure(figsize=(8, 1.6 + 0.5 * len(scores)), layout="constrained")
    axes, rows = figure.subplots(), np.arange(len(scores))
    for offset, index in enumerate(INDICES):
        values = [getattr(score, index) for score in scores.values()]
        axes.barh(rows + 0.2 * (offset - 1.5), values, 0.2, label=index.replace("_", " "))
    axes.set_yticks(rows, list(scores))
    axes.invert_yaxis()
    axes.set_xlabel("% of the reference's marks")
    _save(figure, axes, title, path)


def plot_sizes(scores: dict[int, PunctuationScores], path: Path) -> None:
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for index in INDICES:
        values = [getattr(score, index) for score in scores.values()]
        axes.plot([size / 1e6 for size in scores], values, marker="o", label=index.replace("_", " "))
    axes.set(xlabel="million words of training text", ylabel="% of the reference's marks", ylim=(0, None))
    _save(figure, axes, "Training size (the paper's figure 3)", path)


def _save(figure: Figure, axes: Axes, title: str, path: Path) -> None:
    axes.set_title(title)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(INDICES), frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=90)
