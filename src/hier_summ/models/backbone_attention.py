"""The backbone's cross-attention, steered by attention over utterances."""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from hier_summ.models.backbone import Family, standardized
from hier_summ.models.outputs import Passage


@dataclass
class Source:
    """What the decoder attends to. It has a row a meeting, which all of that meeting's beams share."""

    passage: Passage
    utterance_keys: Tensor  # (batch, utterances, width)
    read: Tensor  # (batch, utterances): those that the passage holds
    projected: dict[nn.Module, tuple[Tensor, Tensor]] = field(default_factory=dict)  # each layer's keys and values
    attention: list[Tensor] = field(default_factory=list)  # over utterances, from each steered layer in this call

    def of_tokens(self, values: Tensor) -> Tensor:
        """(batch, queries, utterances) -> (batch, queries, tokens). A chunk's markers, and padding, get zero."""
        owners = self.passage.owners[:, None, :].expand(-1, values.shape[1], -1)
        return nn.functional.pad(values, (0, 1)).gather(2, owners)


class SharedCrossAttention(nn.Module):
    """Replaces a decoder layer's cross-attention, with the same projections.

    Equation 2 multiplies a word's attention by its utterance's. A steered layer does so before its softmax, to a power
    that each head learns, so uniform attention over utterances leaves the pretrained layer exactly as it was.
    """

    def __init__(self, original: Any, family: Family, heads: int, utterance_width: int | None) -> None:
        super().__init__()
        self.query, self.key, self.value, self.output = (getattr(original, name) for name in family.projections)
        self.heads, self.scaling = heads, original.scaling
        self.blanks = (None,) * (family.attention_results - 1)
        self.utterance_query = None
        if utterance_width:
            self.utterance_query = nn.Linear(self.query.in_features, utterance_width, bias=False)
            self.power = nn.Parameter(torch.full((heads, 1, 1), 0.5))

    def forward(self, hidden_states: Tensor, *, source: Source, **unused: Any) -> tuple[Tensor | None, ...]:
        memory, mask = source.passage.states, source.passage.mask[:, None, None, :]
        if self not in source.projected:
            source.projected[self] = self._split(self.key(memory)), self._split(self.value(memory))
        keys, values = source.projected[self]
        # A meeting's beams are adjacent, so they fold into its queries.
        states = hidden_states.reshape(len(memory), -1, hidden_states.shape[-1])
        queries = self._split(self.query(states))
        if self.utterance_query is not None:
            bias = (
                self.power * source.of_tokens(self._steer(self.utterance_query(standardized(states)), source))[:, None]
            )
            mask = (bias if mask.all() else bias.masked_fill(~mask, -torch.inf)).to(queries.dtype)
        mixed = nn.functional.scaled_dot_product_attention(queries, keys, values, mask, scale=self.scaling)
        return self.output(mixed.transpose(1, 2).flatten(2)).reshape(hidden_states.shape), *self.blanks

    def _split(self, states: Tensor) -> Tensor:
        return states.unflatten(2, (self.heads, -1)).transpose(1, 2).contiguous()

    def _steer(self, queries: Tensor, source: Source) -> Tensor:
        """Equation 1. Returns the log of each utterance's attention over an even share."""
        unread = ~source.read[:, None, :]
        scores = (queries @ source.utterance_keys.mT).float() * queries.shape[-1] ** -0.5
        logs = scores.masked_fill(unread, -torch.inf).log_softmax(-1)
        source.attention.append(logs.exp())
        return logs.masked_fill(unread, 0) + source.read.sum(1).log()[:, None, None]
