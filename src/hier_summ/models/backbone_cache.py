"""A self-attention cache that does not copy itself at every step."""

from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import DynamicLayer

SPARE_STEPS = 64


class RoomyLayer(DynamicLayer):
    """Keys and values are views of tensors with room to grow. Concatenating them was a third of a step's time."""

    keys: Any
    values: Any
    rooms: tuple[Tensor, ...] = ()

    def update(self, key_states: Tensor, value_states: Tensor, *args: Any, **kwargs: Any) -> tuple[Tensor, Tensor]:
        used = self.get_seq_length()
        if not used or torch.is_grad_enabled():
            self.rooms = ()
            return super().update(key_states, value_states, *args, **kwargs)
        end = used + key_states.shape[2]
        if not self.rooms or end > self.rooms[0].shape[2]:
            self.rooms = _with_room(self.keys, end + SPARE_STEPS), _with_room(self.values, end + SPARE_STEPS)
        for room, states in zip(self.rooms, (key_states, value_states), strict=True):
            room[:, :, used:end] = states
        self.keys, self.values = (room[:, :, :end] for room in self.rooms)
        return self.keys, self.values

    def reorder_cache(self, beam_idx: Any) -> None:
        if not self.rooms:
            return super().reorder_cache(beam_idx)
        used = self.get_seq_length()
        self.rooms = tuple(room.index_select(0, beam_idx) for room in self.rooms)
        self.keys, self.values = (room[:, :, :used] for room in self.rooms)


def _with_room(states: Any, steps: int) -> Tensor:
    room = states.new_empty(*states.shape[:2], steps, states.shape[3])
    room[:, :, : states.shape[2]] = states
    return room
