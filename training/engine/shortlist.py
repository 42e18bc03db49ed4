"""Sampled softmax: each step scores a few thousand tokens that stand for the whole vocabulary."""

from dataclasses import dataclass

import torch

SIZE = 4096
EVEN_SHARE = 0.1


@dataclass(frozen=True)
class Candidates:
    ids: torch.Tensor
    """In order."""
    correction: torch.Tensor
    """Added to the logits, it makes the sum of their exponentials right on average."""


class Shortlist:
    def __init__(self, counts: torch.Tensor, expected: torch.Tensor) -> None:
        """Tokens matter if the text has them (`counts`), or if the model wrongly `expected` them."""
        weights = (counts / counts.sum() + expected / expected.sum()).sqrt()
        weights = (1 - EVEN_SHARE) * weights / weights.sum() + EVEN_SHARE / len(weights)
        scale = float(SIZE)
        for _ in range(10):
            scale *= SIZE / (weights * scale).clamp(max=1).sum().item()
        self.chances = (weights * scale).clamp(max=1).cpu()

    def draw(self, targets: list[int], seed: int, device: str) -> Candidates:
        chances = self.chances.clone()
        chances[targets] = 1
        luck = torch.rand(len(chances), generator=torch.Generator().manual_seed(seed))
        ids = (luck < chances).nonzero()[:, 0]
        return Candidates(ids.to(device), -chances[ids].log().to(device))
