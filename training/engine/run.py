"""One training's order, clock, choices and reports."""

import hashlib
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar, cast

import torch
from pydantic import JsonValue

from training.engine.checkpoint import Checkpoint, Facts
from training.engine.team import Team
from training.spec.card import Card
from training.spec.events import Choice, Emit, Log, Progress, Saved
from training.spec.orders import Train
from training.spec.rows import Manifest
from workbench.errors import Refusal

T = TypeVar("T")
SAVING_SECONDS = 2.0
CHECKPOINT_SECONDS = 120.0


class Run:
    """A recipe runs from its start on every attempt, and in every process of a team.

    So that it takes the same course each time, it asks the clock only inside `decide` or after its last
    stage, and wraps slow work in `keep`.
    """

    def __init__(self, order: Train, emit: Emit, started: float | None = None) -> None:
        self.order, self.options, self.emit = order, order.options, emit
        self.started = time.monotonic() if started is None else started
        self.team = Team()
        self.fraction = 0.0
        self.settings: dict[str, JsonValue] = {}
        self.state = Checkpoint(Facts(order=""))
        self.saved_at = self.spent()

    def begin(self, base: Path) -> None:
        """Take up the checkpoint, if there is one."""
        order = self.order
        course = order.model_dump_json(include={"recipe", "task", "seed", "options"}).encode()
        files = Manifest.path(order.snapshot).read_bytes() + (base / "config.json").read_bytes()
        if order.parent:
            files += Card.path(order.parent).read_bytes()
        digest = hashlib.sha256(course + files).hexdigest()
        if order.checkpoint and self.team.agree(order.checkpoint.exists()):
            self.state = Checkpoint.read(order.checkpoint, digest)
            self.log(f"Going on from the checkpoint made after {self.state.facts.seconds:.0f} seconds.")
            self.caught_up()
        else:
            self.state = Checkpoint(Facts(order=digest, decisions=dict(order.decisions)))

    def caught_up(self) -> None:
        """Time spent on getting back to the checkpoint is not counted twice."""
        self.started = time.monotonic() - self.state.facts.seconds
        self.saved_at = self.spent()

    @property
    def decisions(self) -> dict[str, JsonValue]:
        return self.state.facts.decisions

    @property
    def repeats(self) -> bool:
        return bool(self.order.decisions)

    def spent(self) -> float:
        return time.monotonic() - self.started

    def left(self) -> float:
        """Seconds until the process must have ended."""
        return self.order.seconds - self.spent()

    def decide(self, name: str, work: Callable[[], T]) -> T:
        """A JSON value that depends on the clock or the machine: worked out once, by the team's leader."""
        if name not in self.decisions:
            self.decisions[name] = self.team.agree(cast(Any, work() if self.team.leads else None))
        return cast(T, self.decisions[name])

    def keep(self, name: str, work: Callable[[], torch.Tensor]) -> torch.Tensor:
        """The result of slow work, which a resumed run does not do again."""
        if kept := self.state.get(f"kept/{name}"):
            return kept["value"]
        self.state.put(f"kept/{name}", {"value": (value := work())})
        return value.cpu()

    def choose(self, name: str, value: T, reason: str, stage: str = "") -> T:
        """Report a setting with its reason, unless the option of that name overrides it."""
        if (given := getattr(self.options, name, None)) is not None:
            value, reason = given, "you set it"
        self.report(
            [Choice(name=f"{name} ({stage})" if stage else name, value=cast(Any, value), reason=reason)]
        )
        return value

    def report(self, choices: Iterable[Choice], notes: Iterable[str] = ()) -> None:
        for choice in choices:
            self.settings[choice.name] = choice.value
            self.emit(choice)
        for note in notes:
            self.log(note)

    def checkpoint_is_due(self) -> bool:
        gap = self.options.checkpoint_seconds
        gap = max(CHECKPOINT_SECONDS, min(self.order.seconds / 50, 900)) if gap is None else gap
        return self.order.checkpoint is not None and self.spent() - self.saved_at >= gap

    def checkpoint(self) -> None:
        if self.order.checkpoint and self.team.leads:
            self.state.facts.seconds = self.spent()
            self.state.write(self.order.checkpoint)
            self.emit(Saved(seconds=round(self.spent(), 1)))
        self.saved_at = self.spent()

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
