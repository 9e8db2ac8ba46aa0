"""A bidirectional GRU over sequences of very different lengths."""

import torch
from torch import Tensor, nn


class BiGRU(nn.Module):
    """Reads sequences that lie end to end. Padding never reaches a state.

    torch's packed sequences would do the same, but their backward pass on a CPU is quadratic in length. Here sequences
    within a factor `spread` in length share one padded call, and the backward direction reads them reversed.
    """

    def __init__(self, input_size: int, size: int, layers: int, dropout: float, spread: float) -> None:
        super().__init__()
        inputs = [input_size] + [2 * size] * (layers - 1)
        self.forwards = nn.ModuleList(nn.GRU(width, size) for width in inputs)
        self.backwards = nn.ModuleList(nn.GRU(width, size) for width in inputs)
        self.dropout = nn.Dropout(dropout)
        self.spread = spread

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """(sum of lengths, input_size) -> (sum of lengths, 2 * size)."""
        ends = lengths.cumsum(0)
        groups = ((lengths.max() / lengths).log() / torch.tensor(self.spread).log()).long()
        ahead, behind, real = [], [], []
        for group in groups.unique():
            length, end = lengths[groups == group], ends[groups == group]
            steps = torch.arange(int(length.max()), device=lengths.device)[:, None]
            real.append((steps < length).flatten())
            steps = steps.minimum(length - 1)
            ahead.append(end - length + steps)
            behind.append(end - 1 - steps)
        kept = torch.cat(real).nonzero()[:, 0]
        for layer, (forwards, backwards) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            states = self.dropout(states) if layer else states
            states = torch.cat([_read(forwards, states, ahead, kept), _read(backwards, states, behind, kept)], dim=1)
        return states


def _read(gru: nn.Module, states: Tensor, grids: list[Tensor], kept: Tensor) -> Tensor:
    """Run a GRU over each (steps, sequences) grid of positions, and put its outputs back at those positions."""
    positions = torch.cat([grid.flatten() for grid in grids])
    inputs = states.index_select(0, positions).split([grid.numel() for grid in grids])
    outputs = [gru(part.unflatten(0, grid.shape))[0].flatten(0, 1) for part, grid in zip(inputs, grids, strict=True)]
    return torch.cat(outputs).index_select(0, torch.empty_like(kept).scatter_(0, positions[kept], kept))
