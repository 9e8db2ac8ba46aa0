"""The GRU decoder."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from hier_summ.models.attention import HierarchicalAttention
from hier_summ.models.configuration import HierSummConfig
from hier_summ.models.encoder import outer_dropout
from hier_summ.models.outputs import EncoderOutput


@dataclass
class DecoderState:
    """The cache of generate()."""

    hidden: Tensor  # (1, batch * beams, decoder_size)

    def reorder_cache(self, beam_indices: Tensor) -> None:
        self.hidden = self.hidden.index_select(1, beam_indices)


class GRUDecoder(nn.Module):
    """Equations 1 to 3, with optional copying. The context is not fed back, so teacher forcing is one GRU call."""

    def __init__(self, config: HierSummConfig, size: int) -> None:
        super().__init__()
        memory_size = 0 if config.attention == "none" else 2 * config.encoder_size
        self.embeddings = nn.Embedding(config.vocab_size, config.embedding_size)
        self.dropout = outer_dropout(config)
        self.gru = nn.GRU(config.embedding_size, size, batch_first=True)
        self.bridge = nn.Linear(memory_size, size) if memory_size not in (0, size) else nn.Identity()
        self.attention = HierarchicalAttention(size, memory_size, config.attention == "flat") if memory_size else None
        features = memory_size + size
        self.copy_gate = nn.Linear(features, 1) if config.copying and memory_size else None
        tied = config.tie_word_embeddings
        self.narrow = nn.Linear(features, config.embedding_size) if tied else nn.Identity()
        self.scale = config.embedding_size**-0.5 if tied else 1.0  # tied embeddings have unit variance
        self.output = nn.Linear(config.embedding_size if tied else features, config.vocab_size)

    def forward(
        self, ids: Tensor, memory: EncoderOutput, cache: DecoderState | None
    ) -> tuple[Tensor, Tensor | None, DecoderState]:
        """(batch * beams, steps) -> logits, utterance attention and the new state. `memory` has a row per meeting."""
        hidden = cache.hidden if cache else self._first_state(memory, len(ids))
        vectors = self.dropout(self.embeddings(ids))
        states, hidden = self.gru(vectors, None if hidden is None else hidden.to(vectors.dtype))
        if self.attention is None:
            return self._logits(states), None, DecoderState(hidden)

        # A meeting's beams are adjacent, so they fold into its queries and share one copy of its memory.
        words = memory["last_hidden_state"]
        states = states.reshape(len(words), -1, states.shape[-1])
        utterance_attention, word_attention = self.attention(states, memory)
        features = torch.cat([word_attention.to(words.dtype) @ words, states], dim=-1)
        logits = self._logits(features)
        if self.copy_gate is not None:
            gate = self.copy_gate(features).float().sigmoid()
            sources = memory["input_ids"][:, None, :].expand_as(word_attention)
            mixture = ((1 - gate) * logits.float().softmax(-1)).scatter_add(2, sources, gate * word_attention)
            logits = (mixture + 1e-12).log()
        return logits.reshape(*ids.shape, -1), utterance_attention.reshape(*ids.shape, -1), DecoderState(hidden)

    def _logits(self, features: Tensor) -> Tensor:
        return self.output(self.narrow(self.dropout(features)) * self.scale)

    def _first_state(self, memory: EncoderOutput, rows: int) -> Tensor | None:
        """The last utterance's state."""
        if self.attention is None:
            return None
        states = memory["utterance_states"]
        last = states[torch.arange(len(states)), memory["layout"].utterance_mask.sum(1) - 1]
        return self.bridge(last).repeat_interleave(rows // len(states), dim=0)[None]
