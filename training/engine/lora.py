"""A frozen matrix with a low-rank change."""

from typing import Any

import torch
from torch import nn
from transformers.pytorch_utils import Conv1D


class Lora(nn.Module):
    """Computes `x (W + up down)ᵀ + b`. PEFT's layer gives the same, with three more passes over memory."""

    under_down: torch.Tensor
    under_up: torch.Tensor

    def __init__(self, linear: Any, in_bf16: dict[int, torch.Tensor]) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        self.matrix: torch.Tensor = linear.weight if isinstance(linear, Conv1D) else linear.weight.T
        self.in_bf16 = in_bf16
        inputs, outputs = self.matrix.shape
        self.register_buffer("under_down", self.matrix.new_zeros(0, inputs))
        self.register_buffer("under_up", self.matrix.new_zeros(outputs, 0))
        self.down, self.up = nn.Parameter(self.under_down.clone()), nn.Parameter(self.under_up.clone())

    def stack(self, rank: int, generator: torch.Generator) -> None:
        """Freeze what has been learnt, and start a new adapter on top of it that as yet changes nothing."""
        self.under_down, self.under_up = (factor.detach() for factor in self.factors())
        inputs, outputs = self.matrix.shape
        self.put(torch.randn(rank, inputs, generator=generator) / inputs**0.5, torch.zeros(outputs, rank))

    def put(self, down: torch.Tensor, up: torch.Tensor) -> None:
        self.down, self.up = (nn.Parameter(factor.to(self.matrix, copy=True)) for factor in (down, up))

    def factors(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Stacked adapters add up, so they are one adapter of their ranks' sum."""
        return torch.cat([self.under_down, self.down]), torch.cat([self.under_up, self.up], 1)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        matrix, flat = self.matrix, inputs.reshape(-1, inputs.shape[-1])
        if torch.is_autocast_enabled(inputs.device.type):
            if id(self.weight) not in self.in_bf16:
                self.in_bf16[id(self.weight)] = matrix.bfloat16()
            matrix, flat = self.in_bf16[id(self.weight)], flat.bfloat16()
        outputs = flat @ matrix if self.bias is None else torch.addmm(self.bias, flat, matrix)
        down, up = self.factors() if len(self.under_down) else (self.down, self.up)
        if len(down):
            outputs.addmm_(flat @ down.T, up.T.to(outputs.dtype))
        return outputs.view(*inputs.shape[:-1], -1)
