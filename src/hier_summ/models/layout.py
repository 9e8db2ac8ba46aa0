"""Where the utterances lie in a batch of flat token ids."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Layout:
    """Converts between padded tensors and packed ones, which hold only real tokens or utterances, in order."""

    token_mask: Tensor  # (batch, tokens)
    utterance_mask: Tensor  # (batch, utterances)
    lengths: Tensor  # (packed utterances,) in tokens
    owners: Tensor  # (packed tokens,) the packed utterance of each
    slots: Tensor  # (batch * tokens,) each token's index in (batch * utterances); padding points one past the end

    @classmethod
    def of(cls, utterance_ids: Tensor, attention_mask: Tensor | None) -> "Layout":
        token_mask = torch.ones_like(utterance_ids).bool() if attention_mask is None else attention_mask.bool()
        batch, width = len(utterance_ids), int(utterance_ids.max()) + 1
        slots = utterance_ids + width * torch.arange(batch, device=utterance_ids.device)[:, None]
        slots = slots.masked_fill(~token_mask, batch * width).flatten()
        counts = torch.bincount(slots, minlength=batch * width + 1)[:-1].view(batch, width)
        lengths = counts[counts > 0]
        return cls(token_mask, counts > 0, lengths, torch.repeat_interleave(lengths), slots)

    @property
    def last_tokens(self) -> Tensor:
        """(packed utterances,) the packed index of each utterance's last token."""
        return self.lengths.cumsum(0) - 1

    def pad_tokens(self, packed: Tensor) -> Tensor:
        return _pad(packed, self.token_mask)

    def pad_utterances(self, packed: Tensor) -> Tensor:
        return _pad(packed, self.utterance_mask)

    def pool(self, packed: Tensor) -> Tensor:
        """(packed tokens, width) -> (packed utterances, 2 * width): each utterance's mean and maximum."""
        empty = packed.new_zeros(len(self.lengths), packed.shape[1])
        mean = empty.index_add(0, self.owners, packed) / self.lengths[:, None]
        peak = empty.scatter_reduce(0, self.owners[:, None].expand_as(packed), packed, "amax", include_self=False)
        return torch.cat([mean, peak], dim=1)


def _pad(packed: Tensor, mask: Tensor) -> Tensor:
    padded = packed.new_zeros(mask.numel(), *packed.shape[1:])
    return padded.index_copy(0, mask.flatten().nonzero()[:, 0], packed).unflatten(0, mask.shape)
