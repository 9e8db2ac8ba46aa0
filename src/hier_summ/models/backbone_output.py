"""From the backbone's last states to logits: the shortlist, the separator, and copying."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from hier_summ.decoding import rarity
from hier_summ.models.backbone import known_ids, standardized
from hier_summ.models.backbone_steps import linear
from hier_summ.models.configuration import HierSummConfig
from hier_summ.models.outputs import EncoderOutput

IMPOSSIBLE = -1e4  # the logit of a token that is not a candidate


@dataclass(frozen=True)
class Candidates:
    """The tokens that a batch may write."""

    ids: Tensor  # (candidates,) ascending
    vectors: Tensor  # (candidates, size) from the backbone's output layer
    offsets: Tensor  # (batch, 1, candidates): its bias, or IMPOSSIBLE for another meeting's token
    counts: Tensor  # (batch, 1, candidates): the log of one more than its uses in the whole transcript
    places: Tensor  # (batch, 1, passage tokens): where each is among the candidates


class OutputLayer(nn.Module):
    """The backbone's frozen output layer, with a learnt correction for the separator and a bonus for what was said."""

    written: Tensor

    def __init__(self, config: HierSummConfig, size: int) -> None:
        super().__init__()
        self.config = config
        self.gates = nn.Linear(size, 3)
        nn.init.zeros_(self.gates.weight)
        nn.init.zeros_(self.gates.bias)
        # The tokens of the summaries trained on so far, gathered as batch normalization gathers its statistics.
        self.register_buffer("written", torch.zeros(config.vocab_size, dtype=torch.bool))

    def candidates(self, ids: Tensor, memory: EncoderOutput, backbone: Any) -> Candidates:
        """With a shortlist: the commonest tokens, those of training summaries, the transcript's, and those in `ids`."""
        config, said, head = self.config, memory["input_ids"], backbone.get_output_embeddings().weight
        if self.training:
            self.written[ids] = True
        counts = said.new_zeros(len(said), config.vocab_size).scatter_add(1, said, memory["layout"].token_mask.long())
        allowed = ((counts > 0) | self.written).scatter(1, ids.reshape(len(said), -1), True)
        allowed[:, : min(config.shortlist or len(head), len(head))] = True
        allowed[:, [config.eos_token_id, config.sep_token_id]] = True
        chosen = allowed.any(0).nonzero()[:, 0]
        rows = known_ids(chosen, config)
        scale = head.shape[1] ** -0.5 if getattr(backbone.config, "scale_decoder_outputs", False) else 1.0
        bias = getattr(backbone, "final_logits_bias", head.new_zeros(1, len(head)))[:, rows]
        offsets = torch.where(allowed[:, chosen], bias, IMPOSSIBLE)
        places = torch.searchsorted(chosen, memory["passage"].ids)
        return Candidates(
            chosen, head[rows] * scale, offsets[:, None], counts[:, None, chosen].log1p(), places[:, None]
        )

    def forward(self, states: Tensor, attended: Tensor, candidates: Candidates) -> Tensor:
        """(batch, queries, size), and each passage token's utterance attention -> (batch, queries, vocabulary)."""
        logits = linear(states, candidates.vectors).float() + candidates.offsets
        separator, near, anywhere = self.gates(standardized(states) / 4).float().split(1, dim=-1)
        logits = logits + separator * (candidates.ids == self.config.sep_token_id)
        if self.config.copying:
            # That a transcript has a common word says nothing.
            weights = rarity(candidates.ids) * (candidates.ids != self.config.sep_token_id)
            mass = torch.zeros_like(logits).scatter_add(2, candidates.places.expand_as(attended), attended)
            bonus = (0.5 + near) * (20 * mass).log1p() + (0.5 + anywhere) * candidates.counts
            logits = logits + weights * bonus
        full = logits.new_full((*logits.shape[:2], self.config.vocab_size), IMPOSSIBLE)
        return full.scatter_(2, candidates.ids.expand_as(logits), logits)
