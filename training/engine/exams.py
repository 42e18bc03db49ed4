"""Held-out exchanges put to the base model and to the tuned one, as many as the time allows."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from statistics import fmean
from typing import Self

import torch

from training.engine import surprise, writing
from training.engine.batches import affordable
from training.engine.comparison import Comparison
from training.engine.dialogue import LONGEST_ANSWER, Dialogue
from training.engine.plan import Pace
from training.engine.run import Run
from training.synthesis.exchanges import Exchange
from training.synthesis.instructions import Held

AT_ONCE = 32
"""Answers written side by side. A step for one takes nearly as long."""
FEWEST_WRITTEN, MOST_WRITTEN = 10, 256
SLACK = 1.25
"""How much longer than the right answers the models' may be."""
TRIAL_STEPS = 4


def hold_out(dialogue: Dialogue, exchanges: Sequence[Exchange]) -> list[surprise.HeldOut]:
    """The model reads each prompt, and is asked only for the answer and its end."""
    answers = surprise.hold_out(dialogue.model, [exchange.answer for exchange in exchanges])
    return [
        replace(answer, questions=[surprise.Question(example, [1.0] * example.count)])
        for answer, example in zip(answers, map(dialogue.example, exchanges), strict=True)
    ]


def readable(dialogues: Sequence[Dialogue], held: Held) -> Iterator[tuple[str, Exchange]]:
    """The examples that every model can read whole."""
    for kind, exchange in held:
        if all(each.example(exchange).size <= each.model.base.room for each in dialogues):
            yield kind, exchange


def scorable(dialogues: Sequence[Dialogue], held: Held, tokens: float) -> Held:
    """The first of the readable examples, until so much work is spent on each model."""

    def cost(example: tuple[str, Exchange]) -> int:
        return max(surprise.cost(each.model, hold_out(each, [example[1]])) for each in dialogues)

    return affordable(readable(dialogues, held), cost, tokens)


class Reading(Comparison):
    """How much the right answers surprise the base model, and later the tuned one."""

    def __init__(self, run: Run, name: str, stock: Dialogue, tuned: Dialogue, held: Held) -> None:
        self.held, asked = held, [exchange for _, exchange in held]
        super().__init__(run, name, *((each.model, hold_out(each, asked)) for each in (stock, tuned)))


@dataclass(frozen=True)
class WritingPace:
    """Seconds for each token of a prompt, and for each step of a batch of answers."""

    reading: float
    step: float

    @classmethod
    def of(cls, run: Run, stock: Dialogue, pace: Pace) -> Self:
        def measure() -> float:
            for steps in (1, TRIAL_STEPS):  # The first call warms the device up.
                model, began = stock.model, time.monotonic()
                written = writing.write(model.network, model.tokenizer, [[0, 1]] * AT_ONCE, steps)
            return (time.monotonic() - began) / min(TRIAL_STEPS, len(written[0].ids) + 1)

        return cls(1 / pace.scoring, run.decide("writing pace", measure))

    def batch(self, seconds: float, prompts: Sequence[int], most: int) -> tuple[int, int]:
        """Of prompts with these lengths, how many to answer in the time, and in how many steps."""
        each = self.reading * fmean(prompts)
        count = min(most, len(prompts), max(FEWEST_WRITTEN, int(seconds / 2 / each)))
        return count, min(LONGEST_ANSWER, int((seconds - count * each) / self.step))


class Writing:
    """The answers that the base model writes itself, and later those of the tuned one."""

    def __init__(
        self, run: Run, stock: Dialogue, tuned: Dialogue, held: Held, pace: WritingPace, seconds: float
    ) -> None:
        held, sizes = list(islice(readable([stock, tuned], held), 4 * MOST_WRITTEN)), []
        for _, exchange in held:
            example = stock.example(exchange)
            sizes.append((example.size - example.count + 1, example.count))
        # One batch has to fit. If that leaves no time for long answers, both models are spared them.
        at_once, steps = pace.batch(seconds, [prompt for prompt, _ in sizes] or [1], AT_ONCE)
        places = [at for at, (_, answer) in enumerate(sizes) if SLACK * answer <= steps]
        self.only_short = len(places) < len(held)
        places = places[:MOST_WRITTEN] if len(places) >= FEWEST_WRITTEN else []

        self.tuned, self.seconds = tuned, 0.0
        self.batches: list[tuple[Held, int]] = []
        for part in (places[at : at + at_once] for at in range(0, len(places), at_once)):
            most = round(SLACK * max(sizes[at][1] for at in part))
            cost = len(part) * max(sizes[at][0] for at in part) * pace.reading + most * pace.step
            if self.batches and self.seconds + cost > seconds:
                break
            self.batches.append(([held[at] for at in part], most))
            self.seconds += cost
        self.held = list(chain(*(batch for batch, _ in self.batches)))
        self.before = [
            written.answer
            for number, (batch, most) in enumerate(self.batches)
            for written in kept_answers(run, f"answers {number}", stock, [e for _, e in batch], most)
        ]

    def after(self) -> list[str]:
        return [
            written.answer
            for batch, most in self.batches
            for written in self.tuned.write([e for _, e in batch], most)
        ]


def kept_answers(
    run: Run, name: str, dialogue: Dialogue, asked: Sequence[Exchange], most: int
) -> list[Exchange]:
    """The model's answers: the same in every process, and written once however often the run resumes."""

    def work() -> torch.Tensor:
        written = dialogue.write(asked, most) if run.team.leads else []
        said = run.team.agree(json.dumps([(each.answer, each.finished) for each in written]))
        return torch.tensor(list(said.encode()), dtype=torch.uint8)

    said = json.loads(bytes(run.keep(name, work).tolist()))
    return [
        replace(exchange, answer=answer, finished=finished)
        for exchange, (answer, finished) in zip(asked, said, strict=True)
    ]
