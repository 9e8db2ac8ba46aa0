"""A copy of the backbone's decoder that is quick at one token a step."""

from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn

FEW_ROWS, BLOCK = 64, 4


def linear(states: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    rows = states.flatten(0, -2)
    if len(rows) > FEW_ROWS:
        return nn.functional.linear(states, weight, bias)
    # For a few rows, a CPU takes about half as long with the weights on the left, and with whole blocks of rows.
    padded = (nn.functional.pad(rows, (0, 0, 0, -len(rows) % BLOCK)) if len(rows) > 2 else rows).T
    columns = weight @ padded if bias is None else torch.addmm(bias[:, None], weight, padded)
    return columns.T[: len(rows)].contiguous().unflatten(0, states.shape[:-1])


class StepLinear(nn.Module):
    """A linear layer with any LoRA merged in."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight.detach(), None if layer.bias is None else layer.bias.detach()
        for adapter in getattr(layer, "active_adapters", ()):
            self.weight = self.weight + layer.get_delta_weight(adapter)

    def forward(self, states: Tensor) -> Tensor:
        return linear(states, self.weight, self.bias)


def for_steps(decoder: Any) -> Any:
    """Shares all but the merged weights with `decoder`, which is left as it was."""
    copies: dict[int, Any] = {
        id(shared): shared for shared in (*decoder.parameters(), *decoder.buffers(), decoder.config)
    }
    for layer in decoder.modules():
        if isinstance(layer, nn.Linear) or hasattr(layer, "get_delta_weight"):
            copies[id(layer)] = StepLinear(layer)
    return deepcopy(decoder, copies)
