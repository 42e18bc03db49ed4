"""Adam, with a rate for each kind of weight that follows its scale, so that one rate suits every model."""

import math
from collections import defaultdict
from collections.abc import Iterator

import torch

from training.engine.model import Model

USUAL_WIDTH, USUAL_SPREAD = 768, 0.04
"""Of BERT's matrices. Llama's entries are five times as large, and T5's differ tenfold among themselves."""
ROW_SHARE, DECODER_HEAD_SHARE = 10.0, 1.0
"""Of the rate, for an embedding, in units of its table's spread. A decoder's head is more easily upset."""
BIAS_SHARE = 10.0
CLASSIFIER_SHARE = 1.0


class Optimiser:
    def __init__(self, model: Model, row_gain: float) -> None:
        self.weights = model.trained()
        groups = defaultdict(list)
        for weight, share in _shares(model, row_gain):
            if weight.requires_grad:
                # Rounded, so that a few calls move all of them.
                groups[2 ** (round(2 * math.log2(max(share, 1e-9))) / 2)].append(weight)
        self.adam = torch.optim.Adam(
            [{"params": weights, "share": share} for share, weights in groups.items()],
            betas=(0.9, 0.98),
            eps=1e-10,
            fused=True,
        )

    def gradients(self) -> list[torch.Tensor]:
        """One for each weight: zero where this process's examples did not reach it."""
        for weight in self.weights.values():
            if weight.grad is None:
                weight.grad = torch.zeros_like(weight)
        return [weight.grad for weight in self.weights.values() if weight.grad is not None]

    def forget_gradients(self) -> None:
        self.adam.zero_grad()

    def step(self, rate: float) -> None:
        for group in self.adam.param_groups:
            group["lr"] = rate * group["share"]
        self.adam.step()

    def state(self) -> dict[str, torch.Tensor]:
        moments = self.adam.state_dict()["state"]
        return {f"{n}/{name}": value for n, state in moments.items() for name, value in state.items()}

    def restore(self, state: dict[str, torch.Tensor]) -> None:
        moments: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, value in state.items():
            number, name = key.split("/")
            moments[int(number)][name] = value.clone()
        self.adam.load_state_dict(self.adam.state_dict() | {"state": moments})


def _shares(model: Model, row_gain: float) -> Iterator[tuple[torch.Tensor, float]]:
    for lora in model.loras.values():
        yield lora.up, lora.weight[:64].std().nan_to_num().item() / USUAL_SPREAD
        yield lora.down, math.sqrt(USUAL_WIDTH / len(lora.matrix))
    for table in model.tables:
        touchy = table is model.outputs and model.base.family == "decoder"
        yield table.rows, row_gain * table.spread * (DECODER_HEAD_SHARE if touchy else ROW_SHARE)
    if model.head.bias is not None:
        yield model.head.bias, BIAS_SHARE
    for weight in model.classifier.parameters():
        yield weight, CLASSIFIER_SHARE
