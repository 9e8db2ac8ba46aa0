"""The decoder of a model with a pretrained backbone."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import Cache

from hier_summ.errors import InputError
from hier_summ.models.backbone import (
    FAMILIES,
    is_separator,
    known_ids,
    leave_out_of_checkpoints,
    make_trainable,
    standardized,
)
from hier_summ.models.backbone_attention import SharedCrossAttention, Source
from hier_summ.models.backbone_cache import RoomyLayer
from hier_summ.models.backbone_output import Candidates, OutputLayer
from hier_summ.models.backbone_reading import Reader
from hier_summ.models.backbone_steps import for_steps
from hier_summ.models.configuration import HierSummConfig
from hier_summ.models.outputs import EncoderOutput


@dataclass
class BackboneState:
    """The cache of generate(). Only the self-attention's part belongs to a beam."""

    own: Cache
    source: Source
    candidates: Candidates
    stack: nn.Module  # the backbone's decoder

    def reorder_cache(self, beam_indices: Tensor) -> None:
        self.own.reorder_cache(beam_indices)


class BackboneDecoder(nn.Module):
    """Has GRUDecoder's interface. The upper half of its layers attend to utterances, then to their words."""

    def __init__(self, config: HierSummConfig, backbone: Any) -> None:
        super().__init__()
        self.config, self.backbone = config, backbone
        size, width = backbone.config.d_model, 2 * config.encoder_size
        make_trainable(backbone, config)
        family = FAMILIES[backbone.config.model_type]
        layers = [layer for layer in backbone.get_decoder().modules() if hasattr(layer, family.cross_attention)]
        heads = getattr(backbone.config, "decoder_attention_heads", backbone.config.num_attention_heads)
        for depth, layer in enumerate(layers):
            steered = width if depth >= len(layers) // 2 else None
            shared = SharedCrossAttention(getattr(layer, family.cross_attention), family, heads, steered)
            setattr(layer, family.cross_attention, shared)
        leave_out_of_checkpoints(backbone)
        self.read = Reader(config, backbone)
        self.opening = [backbone.config.decoder_start_token_id] * family.opens_with_bos  # precedes our start token
        self.separator = nn.Parameter(torch.zeros(size))  # added to the end token's embedding
        self.utterance_key = nn.Linear(size, width)
        self.dropout = nn.Dropout(config.dropout)
        self.output = OutputLayer(config, size)

    @property
    def embeddings(self) -> nn.Module:
        return self.backbone.get_decoder().embed_tokens

    def forward(
        self, ids: Tensor, memory: EncoderOutput, cache: BackboneState | None
    ) -> tuple[Tensor, Tensor, BackboneState]:
        """(batch * beams, steps) -> logits, utterance attention and the new state. `memory` has a row per meeting."""
        rows, steps = ids.shape
        if cache is None:
            own = Cache(layer_class_to_replicate=RoomyLayer)
            stack = self.backbone.get_decoder()
            if steps == 1 and not (self.training or torch.is_grad_enabled()):  # the start of a search
                stack = for_steps(stack)
            cache = BackboneState(own, self._source(memory), self.output.candidates(ids, memory, self.backbone), stack)
            ids = torch.cat([ids.new_tensor(self.opening).expand(rows, -1), ids], dim=1)
        positions = getattr(self.backbone.config, "max_position_embeddings", torch.inf)
        if cache.own.get_seq_length() + ids.shape[1] > positions:
            raise InputError(f"a summary is longer than the {positions:,} tokens that {self.config.backbone} can write")
        vectors = self.embeddings(known_ids(ids, self.config))
        vectors = vectors + is_separator(ids, self.config)[:, :, None] * self.separator
        cache.source.attention.clear()
        states = cache.stack(
            inputs_embeds=vectors,
            encoder_hidden_states=vectors[:, :1],  # unread, but a layer given none skips its cross-attention
            cache=cache.own,
            use_cache=True,
            source=cache.source,
        ).last_hidden_state[:, -steps:]
        attention = torch.stack(cache.source.attention).mean(0).reshape(*ids.shape, -1)[:, -steps:]
        meetings = len(cache.source.read)
        attended = cache.source.of_tokens(attention.reshape(meetings, -1, attention.shape[-1]))
        logits = self.output(states.reshape(meetings, -1, states.shape[-1]), attended, cache.candidates)
        return logits.reshape(rows, steps, -1), attention, cache

    def _source(self, memory: EncoderOutput) -> Source:
        """An utterance's key joins its state in the hierarchy to the mean of the backbone's states for its words."""
        passage, states = memory["passage"], memory["utterance_states"]
        shape = len(states), states.shape[1] + 1
        read = passage.mask.new_zeros(shape).scatter(1, passage.owners, True)[:, :-1]
        owners = passage.owners[:, :, None].expand_as(passage.states)
        sums = passage.states.new_zeros(*shape, owners.shape[-1]).scatter_add(1, owners, passage.states)[:, :-1]
        return Source(passage, self.dropout(states + self.utterance_key(standardized(sums))), read)
