"""Carry out an order in this process, and look at what it left."""

from dataclasses import dataclass

from safetensors.torch import load_file

from training.engine import adapters, artifact
from training.engine.hardware import Hardware
from training.engine.recipes import train
from training.engine.run import Run
from training.spec.events import Event, Log, Loss, Result
from training.spec.orders import Train

CPU = Hardware("cpu", bf16=False, reason="")


@dataclass(frozen=True)
class Done:
    order: Train
    events: list[Event]
    result: Result

    @property
    def log(self):
        return " ".join(event.message for event in self.events if isinstance(event, Log))

    @property
    def weights(self):
        return load_file(self.order.output / adapters.WEIGHTS)

    @property
    def file(self):
        return (self.order.output / adapters.WEIGHTS).read_bytes()

    def losses(self, series="training"):
        return {e.step: e.loss for e in self.events if isinstance(e, Loss) and e.series == series}

    def reloaded(self):
        return artifact.load(self.order.output, CPU)


def carry_out(order):
    events = []
    return Done(order, events, train(Run(order, events.append)))


def left_behind(order):
    return [path.name for path in order.output.parent.iterdir() if path != order.snapshot]
