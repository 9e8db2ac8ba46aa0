"""Rules for generate(). They remember nothing of a sequence, because beams are reshuffled between calls."""

import torch
from torch import Tensor
from transformers import LogitsProcessor

from hier_summ.errors import InputError

CUT_OFF_PENALTY = 1e4  # beyond any summary's score, yet finite: sampling needs some token to stay possible


class UnigramBiasLogitsProcessor(LogitsProcessor):
    """Equation 13: subtract beta times each token's share of the sequence so far. Works with any model.

    The sequence includes the start token, or a decoder-only model's prompt. In beam search the penalty accumulates.
    """

    def __init__(self, beta: float) -> None:
        if not 0 <= beta < float("inf"):
            raise InputError(f"the unigram bias must be zero or more, not {beta}")
        self.beta = beta

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        penalty = scores.new_full(input_ids.shape, -self.beta / max(input_ids.shape[1], 1))
        return scores.scatter_add(1, input_ids, penalty)


def rarity(ids: Tensor) -> Tensor:
    """From 0 for the 50 commonest tokens to 1 beyond the first 3,000, in a vocabulary that is in order of frequency."""
    return (((ids + 1).log() - 4) / 4).clamp(0, 1)


class RareTokenLogitsProcessor(LogitsProcessor):
    """Subtracts `penalty` times a token's rarity for each earlier use of it.

    A unigram bias that is strong enough to stop a model dwelling on one subject also bans "the".
    """

    def __init__(self, penalty: float, separator_id: int) -> None:
        if not 0 <= penalty < float("inf"):
            raise InputError(f"the rare-token penalty must be zero or more, not {penalty}")
        self.penalty, self.separator_id = penalty, separator_id

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        penalties = self.penalty * rarity(input_ids) * (input_ids != self.separator_id)
        return scores.scatter_add(1, input_ids, -penalties.to(scores.dtype))


class SentenceNGramLogitsProcessor(LogitsProcessor):
    """Rejects a sentence as soon as it would share an n-gram of tokens with an earlier sentence."""

    def __init__(self, size: int, separator_id: int) -> None:
        if not isinstance(size, int) or size < 1:
            raise InputError(f"the size of a rejected n-gram must be a whole number above zero, not {size}")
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
    """Ends a summary only after a separator, and starts no sentence that the length limit is likely to cut.

    Beam search gives a summary that the limit does cut only if it has no other.
    """

    def __init__(self, separator_id: int, end_id: int, max_length: int) -> None:
        self.separator_id, self.end_id, self.max_length = separator_id, end_id, max_length
        self.last_start = max_length - min(40, max_length // 4)

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        length, between = input_ids.shape[1], input_ids[:, -1] == self.separator_id
        scores = scores.clone()
        scores[~between, self.end_id] = -torch.inf
        scores[between | (length == 1), self.separator_id] = -torch.inf  # no empty sentence
        if length == self.max_length - 1:
            scores[~between] -= CUT_OFF_PENALTY
        if length >= self.last_start:
            scores[between] = -torch.inf
            scores[between, self.end_id] = 0.0
        return scores


class SeededSampler(LogitsProcessor):
    """Draws one of each row's `top_k` tokens, and leaves greedy search no other.

    generate()'s own sampling uses the global generator, and draws a number for every token of the vocabulary.
    """

    def __init__(self, temperature: float, top_k: int, seed: int = 0) -> None:
        self.temperature, self.top_k, self.generator = temperature, top_k, torch.Generator().manual_seed(seed)

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        best, tokens = scores.topk(min(self.top_k, scores.shape[1]))
        drawn = torch.multinomial((best.float() / self.temperature).softmax(1).cpu(), 1, generator=self.generator)
        return torch.full_like(scores, -torch.inf).scatter_(1, tokens.gather(1, drawn.to(tokens.device)), 0.0)
