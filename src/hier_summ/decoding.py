"""Rules for generate(). They keep no state, because beams are reshuffled between calls."""

import torch
from torch import Tensor
from transformers import LogitsProcessor


class UnigramBiasLogitsProcessor(LogitsProcessor):
    """Equation 13: subtract beta times each token's share of the sequence so far. Works with any model.

    The sequence includes the start token, or a decoder-only model's prompt. In beam search the penalty accumulates.
    """

    def __init__(self, beta: float) -> None:
        if not 0 <= beta < float("inf"):
            raise ValueError(f"the unigram bias must be zero or more, not {beta}")
        self.beta = beta

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        penalty = scores.new_full(input_ids.shape, -self.beta / max(input_ids.shape[1], 1))
        return scores.scatter_add(1, input_ids, penalty)


class SentenceNGramLogitsProcessor(LogitsProcessor):
    """Rejects a sentence as soon as it would share an n-gram of tokens with an earlier sentence."""

    def __init__(self, size: int, separator_id: int) -> None:
        self.size, self.separator_id = size, separator_id

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        length = input_ids.shape[1]
        if length < self.size:
            return scores
        separators = (input_ids == self.separator_id).cumsum(1)
        grams = input_ids.unfold(1, self.size, 1)  # (rows, starts, size)
        continues = (grams[:, :, :-1] == input_ids[:, None, length - self.size + 1 :]).all(-1)
        earlier = separators[:, self.size - 1 :] < separators[:, -1:]
        banned = continues & earlier & (grams != self.separator_id).all(-1)
        return scores.scatter_add(1, grams[:, :, -1], scores.new_zeros(banned.shape).masked_fill(banned, -torch.inf))


class WholeSentenceLogitsProcessor(LogitsProcessor):
    """Ends a summary only after a separator, and starts no sentence that the length limit is likely to cut."""

    def __init__(self, separator_id: int, end_id: int, max_length: int) -> None:
        self.separator_id, self.end_id = separator_id, end_id
        self.last_start = max_length - min(40, max_length // 4)

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        between = input_ids[:, -1] == self.separator_id
        scores = scores.clone()
        scores[~between, self.end_id] = -torch.inf
        scores[between, self.separator_id] = -torch.inf
        if input_ids.shape[1] >= self.last_start:
            scores[between] = -torch.inf
            scores[between, self.end_id] = 0.0
        return scores
