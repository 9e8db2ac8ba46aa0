"""A meeting with its scores, and its utterances as condensed quotes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from hier_summ.minutes.assignments import COMMITS
from hier_summ.minutes.condense import condense
from hier_summ.models import HierSummConfig, HierSummTokenizer
from hier_summ.models.inference import HeadScores
from hier_summ.transcript import Utterance
from hier_summ.vocabulary import stem


@dataclass(frozen=True)
class ScoredMeeting:
    utterances: Sequence[Utterance]
    scores: HeadScores
    tokenizer: HierSummTokenizer
    config: HierSummConfig
    _quotes: dict[tuple[int, ...], str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.utterances)

    def text(self, index: int) -> str:
        return self.utterances[index].text.replace("’", "'")

    def speaker(self, index: int) -> str | None:
        return self.utterances[index].speaker

    @cached_property
    def speakers(self) -> set[str]:
        return {utterance.speaker for utterance in self.utterances if utterance.speaker}

    @cached_property
    def names(self) -> set[str]:
        """The stems of the speakers' names."""
        return {stem(part) for speaker in self.speakers for part in speaker.split()}

    def starts_midway(self, index: int) -> bool:
        """Whether the utterance seems to go on from one that was cut at a pause."""
        return index > 0 and self.text(index)[:1].islower()

    def word_scores(self, head: str, index: int) -> list[float]:
        """A token head's probability for each word of an utterance: that of its first token."""
        utterance = self.utterances[index]
        tokens = zip(self.tokenizer.token_words(utterance), self.scores.of_tokens(head, index).tolist(), strict=True)
        by_word = dict(reversed(list(tokens)))
        return [by_word.get(word, 1.0) for word in range(len(utterance.text.split()))]

    def quote(self, *indices: int) -> str:
        """Consecutive utterances of one speaker, condensed as one."""
        if indices not in self._quotes:
            words = [word for index in indices for word in self.utterances[index].text.split()]
            keep = [score for index in indices for score in self.word_scores("keep", index)]
            if promise := COMMITS.search(" ".join(words)):  # what is promised is never a side clause
                start = len(promise.string[: promise.start()].split())
                keep[start:] = [1.0] * len(keep[start:])
            self._quotes[indices] = condense(words, keep)
        return self._quotes[indices]

    def with_scores(self, heads: dict[str, np.ndarray]) -> "ScoredMeeting":
        return replace(self, scores=replace(self.scores, probabilities=self.scores.probabilities | heads))

    def peaks(self, head: str) -> Iterator[int]:
        """The utterances to which a head says yes, the surest first."""
        scores = self.scores[head]
        chosen = np.flatnonzero(scores >= self.config.threshold(head))
        return iter(chosen[np.argsort(-scores[chosen], kind="stable")].tolist())
