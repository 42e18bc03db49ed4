"""The head that gives labels."""

import torch
from torch import nn


class Classifier(nn.Linear):
    """A linear layer on standardised states. It starts by giving every label the same score."""

    centre: torch.Tensor
    gain: torch.Tensor

    def __init__(self, width: int, labels: int, device: str) -> None:
        super().__init__(width, labels, device=device)
        nn.init.zeros_(self.weight)
        nn.init.zeros_(self.bias)
        self.register_buffer("centre", self.weight.new_zeros(width))
        self.register_buffer("gain", self.weight.new_ones(()))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return super().forward((states - self.centre) * self.gain)

    @torch.no_grad()
    def standardise(self, states: torch.Tensor) -> None:
        """Texts' mean states differ little, and mostly by language. A trained head keeps its gain."""
        self.centre.copy_(states.mean(0))
        if not self.weight.any() and (spread := (states - self.centre).square().mean().sqrt()) > 1e-4:
            self.gain.copy_(1 / spread)

    def plain(self) -> dict[str, torch.Tensor]:
        """The weights of the linear layer that gives the same scores."""
        weight = self.weight * self.gain
        return {"weight": weight, "bias": self.bias - weight @ self.centre}
