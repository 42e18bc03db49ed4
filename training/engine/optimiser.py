"""How each kind of weight moves: an adapter's factors by orthogonalised momentum, and the rest by Adam."""

from collections import defaultdict

import torch

from training.engine.model import Model

MOMENTUM = 0.9
DOWN_SHARE = 0.3
"""Of the rate, for an adapter's first factor, which starts at random while the second starts at nothing."""
ROW_SHARE = 5.0
"""Of the rate, for an embedding, in units of its table's spread. Most are seen only a few times."""
BIAS_SHARE = 3.0
CLASSIFIER_SHARE = 0.3
_QUINTIC = 3.4445, -4.775, 2.0315


class Optimiser:
    """Adam moves a low-rank factor mostly in one or two directions. Muon moves it in all of them alike."""

    def __init__(self, model: Model) -> None:
        self.weights = model.trained()
        self.factors: dict[tuple[bool, torch.Size], list[torch.Tensor]] = defaultdict(list)
        for lora in model.loras.values():
            if lora.up.requires_grad:
                self.factors[True, lora.up.T.shape].append(lora.up)
                self.factors[False, lora.down.shape].append(lora.down)
        self.momenta = [same[0].new_zeros(len(same), *shape) for (_, shape), same in self.factors.items()]
        self.width = model.base.width

        shares = [(table.rows, ROW_SHARE * table.spread) for table in model.tables]
        shares += [(model.head.bias, BIAS_SHARE)] if model.head.bias is not None else []
        shares += [(weight, CLASSIFIER_SHARE) for weight in model.classifier.parameters()]
        groups = [{"params": [weight], "share": share} for weight, share in shares if weight.requires_grad]
        self.adam = torch.optim.Adam(groups or [{"params": [], "share": 0}], betas=(0.9, 0.98), fused=True)

    def gradients(self) -> list[torch.Tensor]:
        """One for each weight: zero where this process's examples did not reach it."""
        for weight in self.weights.values():
            if weight.grad is None:
                weight.grad = torch.zeros_like(weight)
        return [weight.grad for weight in self.weights.values() if weight.grad is not None]

    def forget_gradients(self) -> None:
        for weight in self.weights.values():
            weight.grad = None

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for group in self.adam.param_groups:
            group["lr"] = rate * group["share"]
        self.adam.step()
        for ((is_up, shape), same), momentum in zip(self.factors.items(), self.momenta, strict=True):
            pairs = [(w.T, w.grad.T) if is_up else (w, w.grad) for w in same if w.grad is not None]
            gradient = torch.stack([gradient for _, gradient in pairs])
            momentum.mul_(MOMENTUM).add_(gradient)
            moves = _orthogonal(gradient.add_(momentum, alpha=MOMENTUM))
            size = 0.3 * rate * (shape[1] ** 0.5 if is_up else DOWN_SHARE * self.width**0.5)
            for (weight, _), move in zip(pairs, moves, strict=True):
                weight.sub_(move, alpha=size)

    def state(self) -> dict[str, torch.Tensor]:
        moments = self.adam.state_dict()["state"]
        adam = {f"adam/{n}/{name}": value for n, state in moments.items() for name, value in state.items()}
        return adam | {f"momentum/{n}": momentum for n, momentum in enumerate(self.momenta)}

    def restore(self, state: dict[str, torch.Tensor]) -> None:
        moments: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, value in state.items():
            kind, number, *name = key.split("/")
            if kind == "adam":
                moments[int(number)][name[0]] = value.clone()
            else:
                self.momenta[int(number)].copy_(value)
        self.adam.load_state_dict(self.adam.state_dict() | {"state": moments})


def _orthogonal(matrices: torch.Tensor) -> torch.Tensor:
    """Bring each wide matrix's singular values near 1, by Newton-Schulz iteration on its small square."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    square = matrices @ matrices.mT
    mixing = identity = torch.eye(square.shape[1], device=square.device).expand_as(square)
    for _ in range(5):
        factor = _QUINTIC[0] * identity + _QUINTIC[1] * square + _QUINTIC[2] * square @ square
        mixing, square = factor @ mixing, factor @ square @ factor
    return mixing @ matrices
