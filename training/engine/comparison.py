"""The same held-out text put to the base model, and later to the trained one."""

import time
from collections.abc import Sequence

import torch

from training.engine import surprise
from training.engine.model import Model
from training.engine.run import Run
from training.engine.surprise import HeldOut
from training.metrics.bits import Surprise

Side = tuple[Model, Sequence[HeldOut]]


class Comparison:
    """Each model comes with the text as it is asked about it."""

    def __init__(self, run: Run, name: str, stock: Side, trained: Side) -> None:
        self.stock, self.trained = stock, trained
        began = time.monotonic()
        nats = run.keep(name, lambda: torch.tensor([each.nats for each in surprise.surprises(*stock)]))
        took = run.decide(f"{name} seconds", lambda: time.monotonic() - began)
        self.seconds = 1.2 * took * surprise.cost(*trained) / max(1, surprise.cost(*stock))
        """That `after` will need."""
        self.before = [Surprise(loss, text.bytes) for loss, text in zip(nats.tolist(), stock[1], strict=True)]

    def after(self) -> list[Surprise]:
        return surprise.surprises(*self.trained)

    @property
    def unknown(self) -> tuple[float, float]:
        """The share of tokens that are unknown, before and after."""
        before, after = (
            sum(text.unknown for text in held) / max(1, sum(text.tokens for text in held))
            for _, held in (self.stock, self.trained)
        )
        return before, after
