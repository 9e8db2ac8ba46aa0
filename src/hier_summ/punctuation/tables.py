"""The tables of O'Kane et al.: how often each mark stands between, before and after words, and at what distance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count, repeat

import numpy as np

from hier_summ.punctuation.words import MARK_NAMES, Word

MARKS = tuple(MARK_NAMES)
END = "<END>"  # follows the last word of a turn; no word's key has capitals
MAX_DISTANCE = 60


@dataclass(frozen=True)
class CountTable:
    """For each entry, which is a word or two words with a space between, the count of each of MARKS."""

    rows: dict[str, int]
    counts: np.ndarray  # (entries, marks); column 0 counts the times without a mark

    @classmethod
    def count(cls, entries: Sequence[str], marks: np.ndarray, weights: np.ndarray | None = None) -> "CountTable":
        rows = dict(zip(dict.fromkeys(entries), count()))
        cells = np.fromiter(map(rows.__getitem__, entries), np.int64, len(entries)) * len(MARKS) + marks
        counts = np.bincount(cells, weights, minlength=len(rows) * len(MARKS))
        return cls(rows, counts.astype(np.int64).reshape(-1, len(MARKS)))

    def look_up(self, entries: Sequence[str]) -> np.ndarray:
        """(entries, marks), with zeros for those never seen."""
        rows = np.fromiter(map(self.rows.get, entries, repeat(-1)), np.int64, len(entries))
        return (self.counts[rows] * (rows >= 0)[:, None]).astype(np.float32)


@dataclass(frozen=True)
class Tables:
    """Any of them may be left out."""

    position: np.ndarray | None = None  # (MAX_DISTANCE, marks): the chance that a mark recurs within 1, 2, ... words
    pair: CountTable | None = None
    before: CountTable | None = None
    after: CountTable | None = None


def gap_entries(turns: Sequence[Sequence[Word]]) -> dict[str, list[str]]:
    """What each word table calls the gap after each word."""
    keys = [[word.key for word in turn] for turn in turns]
    left = list(chain.from_iterable(keys))
    right = list(chain.from_iterable([*turn[1:], END] for turn in keys))
    return {"after": left, "before": right, "pair": list(map(" ".join, zip(left, right, strict=True)))}


def count_tables(turns: Sequence[Sequence[Word]]) -> Tables:
    """Count all four tables from punctuated turns, of which none is empty."""
    columns = {mark: column for column, mark in enumerate(MARKS)}
    marks = np.array([columns[word.mark] for turn in turns for word in turn])
    words = {name: CountTable.count(entries, marks) for name, entries in gap_entries(turns).items()}
    position = np.zeros((MAX_DISTANCE, len(MARKS)))
    for column in range(1, len(MARKS)):
        distances = np.diff(np.flatnonzero(marks == column), prepend=-1)
        within = np.bincount(distances, minlength=MAX_DISTANCE + 1)[1 : MAX_DISTANCE + 1].cumsum()
        position[:, column] = within / max(1, len(distances))
    return Tables(position.round(6), **words)
