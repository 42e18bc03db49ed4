"""The training loop. The clock sets the number of steps, and the learning rate follows."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Generic, Literal, Protocol, Self, TypeVar

import torch
from pydantic import JsonValue

from training.engine.batches import Example
from training.engine.hardware import Hardware
from training.engine.run import Run
from training.spec.events import Loss
from workbench.errors import Refusal

WARMUP_STEPS = 10
FEWEST_STEPS = 60
STEPS_TO_MEASURE_PACE = 3
STEPS_BETWEEN_REPORTS = 5
# A forward pass costs under half of a training step, and the machine may be busier by then.
SCORING_COST = 0.65
SAVING_SECONDS = 2.0

Series = Literal["before", "after"]


class Trainable(Protocol):
    @property
    def network(self) -> Any: ...

    @property
    def hardware(self) -> Hardware: ...

    def loss(self, batch: Sequence[Example]) -> torch.Tensor: ...

    def groups(self) -> list[dict[str, Any]]:
        """The optimizer's groups of weights, each with its `share` of the learning rate."""


M = TypeVar("M", bound=Trainable)


@dataclass(frozen=True)
class Learner(Generic[M]):
    series: Series
    model: M
    batches: Iterator[list[Example]]


@dataclass(frozen=True)
class Plan:
    rate: float
    batch: int
    most_steps: int
    """Where the data runs out: more steps would only overfit."""

    @classmethod
    def sized(cls, run: Run, model: Trainable, rate: float, batch: int, total: int, unit: str) -> Self:
        """Adapt a rate and batch that suit BERT-base on a CPU, to pass over about `total` units at most."""
        size = max(batch // 4, min(batch * model.hardware.batch_scale, total // (4 * FEWEST_STEPS)))
        width = model.network.config.hidden_size
        rate = round(rate * math.sqrt(768 / width), 6)
        plan = cls(rate, size, max(FEWEST_STEPS, math.ceil(total / size)))
        run.log(
            f"Batches of {size} {unit} suit this device and this much data, "
            f"which is enough for {plan.most_steps:,} steps. "
            f"A learning rate of {rate:g} suits the task and a model {width} wide."
        )
        return plan

    def settings(self, steps: int) -> dict[str, JsonValue]:
        return {"steps": steps, "learning_rate": self.rate, "batch": self.batch}


def fit(run: Run, learners: list[Learner[M]], plan: Plan, tokens_to_score: int) -> int:
    """Step the learners together until only the time to score and save is left. Return the steps taken."""
    optimizers = [torch.optim.AdamW(each.model.groups(), betas=(0.9, 0.98), fused=True) for each in learners]
    recent: deque[tuple[float, int]] = deque(maxlen=40)
    losses = defaultdict(list)
    step, steps = 0, plan.most_steps

    while step < steps:
        if run.left() < SAVING_SECONDS:
            raise run.too_short()
        began, tokens = time.monotonic(), 0
        rate = plan.rate * min((step + 1) / WARMUP_STEPS, 1, 2 * (1 - step / steps))
        for learner, optimizer in zip(learners, optimizers, strict=True):
            batch = next(learner.batches)
            loss = learner.model.loss(batch)
            loss.backward()
            weights = [weight for group in optimizer.param_groups for weight in group["params"]]
            norm = torch.nn.utils.clip_grad_norm_(weights, 1.0)
            if not math.isfinite(loss.item() + norm.item()):
                raise Refusal(
                    f"The loss stopped being a finite number at step {step + 1}, so the base model's weights "
                    "are damaged or unstable: try another seed or model."
                )
            for group in optimizer.param_groups:
                group["lr"] = rate * group["share"]
            optimizer.step()
            optimizer.zero_grad()
            losses[learner.series].append(loss.item())
            tokens += sum(len(example.ids) for example in batch)
        step += 1

        # The first step also warms up the device, so it says nothing about the pace.
        if step > 1:
            recent.append((time.monotonic() - began, tokens))
        if step > STEPS_TO_MEASURE_PACE:
            seconds, seen = map(sum, zip(*recent, strict=True))
            spare = run.left() - SAVING_SECONDS - SCORING_COST * tokens_to_score * seconds / seen
            steps = min(plan.most_steps, step + max(0, int(spare * len(recent) / seconds)))
        if step % STEPS_BETWEEN_REPORTS == 0 or step == steps:
            for series, values in losses.items():
                run.emit(Loss(series=series, step=step, loss=round(fmean(values), 4)))
            losses.clear()
            run.progress("Training", 0.9 * step / steps)

    if step < WARMUP_STEPS:
        raise run.too_short()
    reason = "more would only overfit so little data" if step == plan.most_steps else "the time is used up"
    run.log(f"Stopped after {step} steps: {reason}.")
    return step
