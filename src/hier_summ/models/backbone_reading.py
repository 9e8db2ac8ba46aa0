"""Choosing the utterances that the backbone reads, and reading them in chunks."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from hier_summ.models.backbone import FAMILIES, known_ids
from hier_summ.models.configuration import HierSummConfig
from hier_summ.models.outputs import EncoderOutput, Passage

REMEMBERED_VALUES = 200_000_000  # 0.8 GB in float32


def choose(lengths: Tensor, priorities: Tensor, budget: int | None) -> Tensor:
    """A mask of one meeting's best utterances, up to the one that reaches `budget` tokens."""
    if budget is None:
        return torch.ones_like(lengths, dtype=torch.bool)
    order = priorities.argsort(descending=True, stable=True)
    spent = lengths[order].cumsum(0) - lengths[order]
    return torch.empty_like(order, dtype=torch.bool).scatter(0, order, spent < budget)


def chunk_sizes(lengths: list[int], limit: int) -> list[int]:
    """Pack whole utterances into chunks of at most `limit` tokens. Only an utterance longer than that is split."""
    sizes: list[int] = []
    for length in lengths:
        if sizes and sizes[-1] + length <= limit:
            sizes[-1] += length
        else:
            sizes += [min(limit, length - start) for start in range(0, length, limit)]
    return sizes


@dataclass
class Reader:
    """Runs the backbone's encoder. While that is frozen, training encodes each chunk only once."""

    config: HierSummConfig
    backbone: Any

    def __post_init__(self) -> None:
        self.remembered: dict[tuple[int, ...], Tensor] = {}
        self.room = REMEMBERED_VALUES
        self.opening = [self.config.bos_token_id] * FAMILIES[self.backbone.config.model_type].opens_with_bos
        positions = getattr(self.backbone.config, "max_position_embeddings", self.config.chunk_tokens)
        self.limit = min(self.config.chunk_tokens, positions) - len(self.opening) - 1

    def __call__(self, memory: EncoderOutput, labels: Tensor | None, training: bool) -> Passage:
        """In training, salience `labels` choose in place of the head, so that the summary's sources are there."""
        layout = memory["layout"]
        outside = layout.utterance_mask.shape[1]
        rows = []
        for row, lengths in enumerate(layout.lengths.split(layout.utterance_mask.sum(1).tolist())):
            real = layout.utterance_mask[row]
            priorities = memory["head_logits"]["salience"][row, real] if self.config.read_tokens else lengths
            if training and labels is not None and (labels[row, real] > 0).any():
                priorities = labels[row, real].clamp(min=0) * lengths.max() + lengths
            kept = choose(lengths, priorities, self.config.read_tokens)
            tokens = kept.repeat_interleave(lengths)
            ids = known_ids(memory["input_ids"][row, layout.token_mask[row]][tokens], self.config)
            owners = real.nonzero()[:, 0].repeat_interleave(lengths)[tokens]
            rows.append(self._read(ids, owners, chunk_sizes(lengths[kept].tolist(), self.limit), outside, training))
        states, read_ids, read_owners = zip(*rows, strict=True)
        return Passage(
            states=pad_sequence(list(states), batch_first=True),
            ids=pad_sequence(list(read_ids), batch_first=True, padding_value=self.config.pad_token_id or 0),
            owners=pad_sequence(list(read_owners), batch_first=True, padding_value=outside),
            mask=pad_sequence([torch.ones_like(one, dtype=torch.bool) for one in read_ids], batch_first=True),
        )

    def _read(
        self, ids: Tensor, owners: Tensor, sizes: list[int], outside: int, training: bool
    ) -> tuple[Tensor, Tensor, Tensor]:
        chunks = [
            ids.new_tensor([*self.opening, *part.tolist(), self.config.eos_token_id]) for part in ids.split(sizes)
        ]
        marked = [torch.nn.functional.pad(part, (len(self.opening), 1), value=outside) for part in owners.split(sizes)]
        return torch.cat([self._encode(chunk, training) for chunk in chunks]), torch.cat(chunks), torch.cat(marked)

    def _encode(self, chunk: Tensor, training: bool) -> Tensor:
        encoder = self.backbone.get_encoder().train(training and self.config.tune_encoder)
        if self.config.tune_encoder or not training:
            return encoder(input_ids=chunk[None]).last_hidden_state[0]
        key = tuple(chunk.tolist())
        if key in self.remembered:
            return self.remembered[key].to(chunk.device)
        with torch.no_grad():
            states = encoder(input_ids=chunk[None]).last_hidden_state[0]
        if states.numel() <= self.room:
            self.remembered[key], self.room = states.cpu(), self.room - states.numel()
        return states
