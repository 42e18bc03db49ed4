"""The processes that train together under `accelerate launch`, or the one that trains alone."""

import os
from collections.abc import Sequence
from typing import TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list, reduce

T = TypeVar("T")


class Team:
    """Each member builds the same model and the same batches, and works on its share of each batch."""

    def __init__(self) -> None:
        self.size, self.place = int(os.environ.get("WORLD_SIZE", 1)), 0
        if self.size > 1:
            self.place = PartialState(cpu=not torch.cuda.is_available()).process_index

    @property
    def leads(self) -> bool:
        return self.place == 0

    def agree(self, value: T) -> T:
        """The leader's value, in every member."""
        values: list[T] = broadcast_object_list([value]) if self.size > 1 else [value]
        return values[0]

    def share(self, items: Sequence[T]) -> Sequence[T]:
        return items[self.place :: self.size]

    def add_up(self, tensors: Sequence[torch.Tensor]) -> None:
        """Replace each tensor with its sum over the members, in one exchange."""
        if self.size > 1:
            sums = reduce(torch.cat([tensor.flatten() for tensor in tensors]), "sum")
            for tensor, total in zip(tensors, sums.split([t.numel() for t in tensors]), strict=True):
                tensor.copy_(total.view_as(tensor))
