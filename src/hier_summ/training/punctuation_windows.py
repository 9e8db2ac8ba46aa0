"""Labelled windows of tokens for training a neural punctuator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch

from hier_summ.punctuation.capitals import CASES, case_of, shows_own_case
from hier_summ.punctuation.pieces import encode_turns, window_frame
from hier_summ.training.punctuation_text import Turn, run_together

UNLABELLED = -100


@dataclass(frozen=True)
class Stream:
    """A text's token ids, with a label on the last piece of each word."""

    ids: np.ndarray
    labels: np.ndarray


def labelled_stream(
    turns: Sequence[Turn], tokenizer: Any, marks: Sequence[str], usual: Mapping[str, str], hidden_turns: float = 0.0
) -> Stream:
    """A word that opens a sentence is labelled with its `usual` spelling, since its capital says nothing about it."""
    first_label = {mark: index * len(CASES) for index, mark in enumerate(marks)}
    case = cache(case_of)
    labels = [
        first_label[word.mark]
        + case(word.text if index and shows_own_case(turn[index - 1], word) else usual.get(word.key, word.key))
        for turn in turns
        for index, word in enumerate(turn)
    ]
    keys = run_together([[word.key for word in turn] for turn in turns], hidden_turns, seed=len(labels))
    ids, positions = encode_turns(tokenizer, keys)
    spread = np.full(len(ids), UNLABELLED, dtype=np.int8)
    spread[positions] = labels
    return Stream(ids, spread)


class Windows(torch.utils.data.Dataset):
    """Windows of one length, so that nothing is padded. Each pass over a stream cuts it in other places."""

    def __init__(self, streams: Sequence[tuple[Stream, float]], tokenizer: Any, size: int, seed: int) -> None:
        """`streams` pairs each stream with the number of passes over it, which may be fractional."""
        self.ids = np.concatenate([stream.ids for stream, _ in streams])
        self.labels = np.concatenate([stream.labels for stream, _ in streams])
        self.size = min(size, len(self.ids))
        self.before, self.after = window_frame(tokenizer)
        generator = np.random.default_rng(seed)
        starts, offset = [], 0
        for stream, passes in streams:
            for done in range(int(np.ceil(passes))):
                cuts = generator.permutation(np.arange(-generator.integers(size), len(stream.ids), size))
                starts.append(offset + cuts[: int(np.ceil(len(cuts) * min(1, passes - done)))])
            offset += len(stream.ids)
        self.starts = np.concatenate(starts).clip(0, len(self.ids) - self.size)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> dict[str, torch.Tensor]:
        span = slice(self.starts[index], self.starts[index] + self.size)
        ids = [*self.before, *self.ids[span].tolist(), *self.after]
        labels = [UNLABELLED] * len(self.before) + self.labels[span].tolist() + [UNLABELLED] * len(self.after)
        return {"input_ids": torch.tensor(ids), "labels": torch.tensor(labels)}
