"""One training's order, clock and reports."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from training.spec.events import Event, Log, Progress
from training.spec.orders import Train
from workbench.errors import Refusal

Emit = Callable[[Event], None]


@dataclass
class Run:
    order: Train
    emit: Emit
    started: float = field(default_factory=time.monotonic)
    fraction: float = 0.0

    def left(self) -> float:
        """Seconds until the process must have ended."""
        return self.started + self.order.seconds - time.monotonic()

    def log(self, message: str) -> None:
        self.emit(Log(message=message))

    def progress(self, stage: str, fraction: float = 0.0) -> None:
        self.fraction = max(self.fraction, fraction)
        self.emit(Progress(stage=stage, fraction=round(self.fraction, 3)))

    def too_short(self) -> Refusal:
        return Refusal(
            f"A budget of {self.order.seconds:.0f} seconds is too small to load, train and score "
            f"{self.order.model} on this machine: allow more time, or choose a smaller model."
        )
