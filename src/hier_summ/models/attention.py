"""Attention over utterances, then over each utterance's words."""

import torch
from torch import Tensor, nn

from hier_summ.models.layout import Layout
from hier_summ.models.outputs import EncoderOutput


def spread_over_words(word_scores: Tensor, utterance_attention: Tensor, layout: Layout) -> Tensor:
    """Equation 2: share each utterance's attention among its words, by a softmax of their scores.

    (batch, tokens, queries) and (batch, utterances, queries) -> (batch, tokens, queries). Queries come last so that
    the sums over an utterance's words add contiguous rows.
    """
    scores, slots = word_scores.flatten(0, 1), layout.slots
    shares = nn.functional.pad(utterance_attention.flatten(0, 1), (0, 0, 0, 1))  # padding's slot gets nothing
    empty = torch.zeros_like(shares)
    peaks = empty.scatter_reduce(0, slots[:, None].expand_as(scores), scores.detach(), "amax", include_self=False)
    weights = (scores - peaks.index_select(0, slots)).exp()
    totals = empty.scatter_add(0, slots[:, None].expand_as(scores), weights).clamp(min=1)  # under 1 only if empty
    return (weights * (shares / totals).index_select(0, slots)).view_as(word_scores)


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Over the middle axis of (batch, keys, queries), in float32."""
    return scores.float().masked_fill(~mask[:, :, None], -torch.inf).softmax(dim=1)


class HierarchicalAttention(nn.Module):
    """Equations 1 and 2. The matrices multiply the queries, so the encoder's states serve as keys unchanged."""

    def __init__(self, query_size: int, memory_size: int, flat: bool) -> None:
        super().__init__()
        self.word_query = nn.Linear(query_size, memory_size, bias=False)
        self.utterance_query = None if flat else nn.Linear(query_size, memory_size, bias=False)

    def forward(self, queries: Tensor, memory: EncoderOutput) -> tuple[Tensor, Tensor]:
        """(batch, queries, query_size) -> attention over (batch, queries, utterances) and (batch, queries, tokens)."""
        layout: Layout = memory["layout"]
        word_scores = (memory["last_hidden_state"] @ self.word_query(queries).mT).float()
        if self.utterance_query is None:
            words = masked_softmax(word_scores, layout.token_mask)
            sums = words.new_zeros(layout.utterance_mask.numel() + 1, words.shape[-1])
            utterances = sums.index_add(0, layout.slots, words.flatten(0, 1))[:-1].unflatten(0, (len(words), -1))
        else:
            scores = memory["utterance_states"] @ self.utterance_query(queries).mT
            utterances = masked_softmax(scores, layout.utterance_mask)
            words = spread_over_words(word_scores, utterances, layout)
        return utterances.mT, words.mT
