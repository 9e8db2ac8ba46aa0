"""How much each line would add to the lines chosen so far."""

from collections.abc import Sequence

import numpy as np

from hier_summ.vocabulary import content

MENTION = 0.5  # how quickly salient mentions make a word one that the minutes should have
SAID_ALREADY = 0.45  # the worth left to a word each time that a chosen line uses it
OVERHEAD = 3  # words charged for each line, or the shortest would always win
FLOOR = 1e-3  # so that lines of unimportant words can still be ranked


class Coverage:
    """`news` has, for each text, the worth of its words over its length."""

    def __init__(self, texts: Sequence[str], salience: Sequence[float]) -> None:
        ids: dict[str, int] = {}
        pairs = [
            (row, ids.setdefault(word, len(ids))) for row, text in enumerate(texts) for word in sorted(content(text))
        ]
        self.rows, self.words = np.array(pairs, dtype=int).reshape(-1, 2).T
        self.costs = np.array([len(text.split()) + OVERHEAD for text in texts])
        self.worth = 1 - np.exp(-MENTION * np.bincount(self.words, np.square(salience)[self.rows]))
        self.news = self._news()

    def add(self, row: int) -> None:
        self.worth[self.words[self.rows == row]] *= SAID_ALREADY
        self.news = self._news()

    def _news(self) -> np.ndarray:
        return FLOOR + np.bincount(self.rows, self.worth[self.words], len(self.costs)) / self.costs
