"""Topic starts against a corpus's."""

from collections.abc import Collection

import numpy as np


def window_diff(predicted: Collection[int], labelled: Collection[int], length: int) -> float:
    """WindowDiff (Pevzner and Hearst, 2002) of two sets of topic starts among `length` utterances. Lower is better.

    It is the percentage of windows, half a labelled topic long, that hold different numbers of starts.
    """
    window = max(1, round(length / (2 * len({0, *labelled}))))
    if length <= window:
        return 0.0
    surplus = np.zeros(length, dtype=int)
    surplus[list(set(predicted))] += 1
    surplus[list(set(labelled))] -= 1
    running = surplus.cumsum()  # a start at utterance 0 is in every sum, so it cancels
    return 100 * float((running[window:] != running[:-window]).mean())


def equal_starts(count: int, length: int) -> list[int]:
    """The starts of `count` segments of equal length."""
    return [number * length // count for number in range(count)]
