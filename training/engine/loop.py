"""The training loop. The clock sets the number of steps, and the learning rate follows."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import fmean
from typing import Any, cast

import torch
from pydantic import BaseModel

from training.engine import forward
from training.engine.batches import Example, parts_of, take, training_batches
from training.engine.losses import BatchLoss, shortlist_for
from training.engine.model import Model
from training.engine.optimiser import Optimiser
from training.engine.plan import SCORING_COST, Plan
from training.engine.run import SAVING_SECONDS, Run
from training.engine.trouble import is_out_of_memory
from training.spec.events import Loss
from workbench.errors import Refusal

WARMUP_STEPS = 4
FEWEST_STEPS = 10
STEPS_TO_MEASURE_PACE = 3
STEPS_BETWEEN_REPORTS = 5
SAMPLE_TOKENS = 30_000
PART_TOKENS = 2048
"""On a CPU, more at once is no quicker, and the system would kill the process before refusing it memory."""
CHECKING_SHARE = 0.06
MOST_CHECKS = 20
PATIENCE = 3


@dataclass(frozen=True)
class Check:
    """A measure on the development split."""

    loss: Callable[[], float]
    """Lower is better."""
    tokens: int


@dataclass(frozen=True)
class Stage:
    name: str
    model: Model
    """It changes in the parts that `Model.learn` named."""
    examples: Iterator[Example]
    """Endless."""
    plan: Plan
    leave: float
    """Seconds of the budget that later work needs."""
    check: Check | None = None
    dropout: bool = False
    """It costs time, and pays only over many passes."""


class Course(BaseModel):
    """How far a stage has come."""

    step: int = 0
    steps: int
    best: float | None = None
    best_step: int = 0
    stale: int = 0
    why: str = ""
    """Set once the stage has ended."""


def fit(run: Run, stage: Stage) -> int:
    """Train until the data, the time or the gains run out. Return the steps taken."""
    if not stage.model.trained():
        raise Refusal(
            "With a frozen body and frozen embeddings, nothing is left to train: set only one of them."
        )
    saved = run.state.facts.stages.get(stage.name)
    course = Course.model_validate(saved) if saved else Course(steps=stage.plan.most_steps)
    if course.why:
        _put(stage.model, run.state.get(f"{stage.name}/weights"))
        run.caught_up()
    else:
        _Loop(run, stage, course).finish()
    run.log(f"{stage.name.capitalize()} stopped after step {course.step:,}: {course.why}.")
    run.settings["steps" if stage.name == "training" else f"steps ({stage.name})"] = course.step
    return course.step


class _Loop:
    def __init__(self, run: Run, stage: Stage, course: Course) -> None:
        self.run, self.stage, self.course, self.model = run, stage, course, stage.model
        plan = stage.plan
        sample = take(stage.examples, min(SAMPLE_TOKENS, plan.batch * plan.likely_steps))
        self.likely = shortlist_for(self.model, sample)
        self.optimiser = Optimiser(self.model, plan.row_gain)
        self.batches = training_batches(
            chain(sample, stage.examples), plan.batch, run.order.seed, 1 if forward.packs(self.model) else 32
        )
        self.at_once = PART_TOKENS if self.model.hardware.device == "cpu" else plan.batch * 2
        self.recent: deque[float] = deque(maxlen=30)
        self.revisions = cast(dict[str, int], run.decisions.setdefault(f"{stage.name} steps", {}))
        self.patience = PATIENCE if run.options.patience is None else run.options.patience
        self.check, self.interval = stage.check if self.patience else None, 0
        if self.check:
            affordable = SCORING_COST * self.check.tokens / CHECKING_SHARE / plan.batch
            self.interval = math.ceil(max(FEWEST_STEPS, affordable, plan.likely_steps / MOST_CHECKS))
        if course.step:
            _put(self.model, run.state.get(f"{stage.name}/weights"))
            self.optimiser.restore(run.state.get(f"{stage.name}/optimiser"))
            deque(islice(self.batches, course.step), maxlen=0)
            run.caught_up()
        self.batch = next(self.batches)

    def finish(self) -> None:
        run, course, name, losses = self.run, self.course, self.stage.name, []
        while course.step < course.steps:
            began = time.monotonic()
            losses.append(self._step(self.batch))
            self.recent.append(time.monotonic() - began)
            course.step += 1
            due = self._follow_the_clock()
            if self.check and self._is_time_to_check():
                self._consider(self.check)
            if course.step % STEPS_BETWEEN_REPORTS == 0 or course.step >= course.steps:
                run.emit(Loss(series=name, step=course.step, loss=round(fmean(losses), 4)))
                losses.clear()
                rest = fmean(self.recent) * (course.steps - course.step) + self.stage.leave
                run.progress(
                    f"Training ({name})".removesuffix(" (training)"), run.spent() / (run.spent() + rest + 1)
                )
            if due and course.step < course.steps:
                self._save(self.optimiser.state())

        if course.step < min(FEWEST_STEPS, self.stage.plan.most_steps):
            raise run.too_short()
        course.why = self._why()
        if course.best_step not in (0, course.step):
            _put(self.model, run.state.get(f"{name}/best"))
            course.why += (
                f"; it keeps the weights of step {course.best_step:,}, the best on the development split"
            )
        run.state.put(f"{name}/best", {})
        self._save({})

    def _step(self, batch: list[Example]) -> float:
        course, optimiser = self.course, self.optimiser
        if self.stage.dropout:
            torch.manual_seed(hash((self.run.order.seed, course.step, self.run.team.place)))
            self.model.train()
        loss = self._backward(
            BatchLoss(self.model, batch, self.likely, course.step), self.run.team.share(batch)
        )
        if self.stage.dropout:
            self.model.eval()
        self.run.team.add_up([loss, *optimiser.gradients()])
        norm = torch.nn.utils.clip_grad_norm_(optimiser.weights.values(), 1.0)
        self.batch = next(self.batches)  # While a GPU is still at work.
        if not math.isfinite(value := loss.item()) or not math.isfinite(norm.item()):
            raise Refusal(self._why_not_finite())
        share = min((course.step + 1) / WARMUP_STEPS, 1, 2 * (1 - course.step / course.steps))
        optimiser.step(self.stage.plan.rate * share)
        return value

    def _backward(self, loss: BatchLoss, examples: Sequence[Example]) -> torch.Tensor:
        """Out of memory, the batch is taken in parts of half the size, which changes nothing learnt."""
        while True:
            self.optimiser.forget_gradients()
            total, parts = (
                torch.zeros((), device=self.model.hardware.device),
                parts_of(examples, self.at_once),
            )
            try:
                for part in parts:
                    (share := loss.of(part)).backward()
                    total += share.detach()
                return total
            except (RuntimeError, MemoryError) as error:
                if len(part) == 1 or not is_out_of_memory(error):
                    raise
            self.at_once = sum(example.size for example in part) // 2
            self.run.log(
                f"Memory ran out, so each batch now goes through in parts of {self.at_once:,} tokens."
            )

    def _follow_the_clock(self) -> bool:
        """Revise the number of steps to end on time, and say whether a checkpoint is due."""
        run, course = self.run, self.course
        fitting, due = run.team.agree((self._steps_that_fit(), run.checkpoint_is_due()))
        if not run.repeats and abs(fitting - course.steps) > 0.04 * (course.steps - course.step):
            self.revisions[str(course.step)] = fitting
        course.steps = self.revisions.get(str(course.step), course.steps)
        return due

    def _steps_that_fit(self) -> int:
        course, spare = self.course, self.run.left() - self.stage.leave - SAVING_SECONDS
        most = course.steps if course.stale >= self.patience > 0 else self.stage.plan.most_steps
        if len(self.recent) <= STEPS_TO_MEASURE_PACE:
            return course.steps if self.run.left() > 0 else course.step
        # The first step also warms up the device, so it says nothing about the pace.
        seconds = fmean(list(self.recent)[1:])
        if self.check and 2 * self.interval <= course.steps:
            seconds *= 1 + SCORING_COST * self.check.tokens / self.interval / self.stage.plan.batch
        return min(most, course.step + max(0, int(spare / seconds)))

    def _is_time_to_check(self) -> bool:
        course = self.course
        if course.step >= course.steps:
            return course.best is not None
        return course.step % self.interval == 0 and course.step + self.interval <= course.steps

    def _consider(self, check: Check) -> None:
        """Once the gains stop, the rate runs down over a few more steps, since that often gains again."""
        course, name = self.course, self.stage.name
        with self.model.hardware.autocast():
            loss = self.run.team.agree(check.loss())
        self.run.emit(Loss(series=f"{name} (development)", step=course.step, loss=round(loss, 4)))
        if course.best is None or loss <= course.best:
            self.run.state.put(f"{name}/best", dict(self.optimiser.weights))
            course.best_step = course.step
        if course.stale < self.patience:
            course.stale = 0 if course.best is None or loss < course.best else course.stale + 1
            if course.stale == self.patience:
                course.steps = min(course.steps, course.step + max(FEWEST_STEPS, course.step // 5))
        course.best = loss if course.best is None else min(loss, course.best)

    def _save(self, optimiser: dict[str, torch.Tensor]) -> None:
        state, name = self.run.state, self.stage.name
        if self.run.order.checkpoint:
            state.facts.stages[name] = cast(Any, self.course.model_dump())
            state.put(f"{name}/weights", dict(self.optimiser.weights))
            state.put(f"{name}/optimiser", optimiser)
            self.run.checkpoint()

    def _why(self) -> str:
        if self.course.stale >= self.patience > 0:
            return "the development split had stopped improving"
        if self.course.step < self.stage.plan.most_steps:
            return "its time is used up"
        return "you set that number" if self.run.options.steps else "more would only overfit so little data"

    def _why_not_finite(self) -> str:
        start = f"The loss stopped being a finite number at step {self.course.step + 1}"
        if not self.course.step and self.model.is_new:
            return f"{start}, so the base model's weights are damaged: fetch it again."
        other = ", or the precision fp32" if self.model.hardware.bf16 else ""
        return f"{start}, so training was unstable: set a rate lower than {self.stage.plan.rate:g}{other}."


@torch.no_grad()
def _put(model: Model, weights: dict[str, torch.Tensor]) -> None:
    for name, weight in model.trained().items():
        weight.copy_(weights[name])
