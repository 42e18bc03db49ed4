"""From the time budget to the settings: how many tokens it buys, and the batch, rate and rank for them."""

import math
from dataclasses import dataclass, replace
from typing import Self

from training.engine.base import Base
from training.engine.run import SAVING_SECONDS, Run

FEWEST_STEPS = 60
EFFICIENCY, BF16_EFFICIENCY = 0.7, 0.4
"""The share of a device's arithmetic that a step turns to use. bf16 quickens only the matrix products."""
SCORING_COST = 0.6
"""Of a forward pass, against a training step in the same precision."""
RATE = 1.5e-3
"""For a short run of a model with 12 layers."""
SHORT_RUN_STEPS = 100


@dataclass(frozen=True)
class Pace:
    """Tokens a second, foreseen from the device and the model's size. The loop then measures the truth."""

    training: float
    scoring: float

    @classmethod
    def of(cls, run: Run, base: Base) -> Self:
        def foresee(bf16: bool) -> float:
            share = BF16_EFFICIENCY if bf16 else EFFICIENCY
            return round(share * replace(base.hardware, bf16=bf16).flops() / (4 * base.size), 1)

        training, exact = run.decide("pace", lambda: [foresee(base.hardware.bf16), foresee(False)])
        return cls(training * run.team.size, exact / SCORING_COST)

    def tokens(self, run: Run) -> int:
        """About how many the whole run can train on."""
        return run.decide(
            "tokens", lambda: max(1, round(0.85 * self.training * (run.left() - SAVING_SECONDS)))
        )

    def left(self, run: Run, stage: str, leave: float) -> int:
        """The tokens that there is still time for, if later work needs `leave` seconds."""
        return run.decide(f"{stage} tokens", lambda: max(1, round(self.training * (run.left() - leave))))


@dataclass(frozen=True)
class Plan:
    rate: float
    batch: int
    most_steps: int
    """Where the data runs out: more steps would only overfit."""
    likely_steps: int
    row_gain: float
    """A recipe's gentler rate protects what the layers know. Embeddings make up for it by this factor."""

    @classmethod
    def sized(
        cls, run: Run, base: Base, *, affordable: float, useful: float, stage: str = "", rate: float = RATE
    ) -> Self:
        """For a stage with time for `affordable` tokens and data for `useful`. `rate` suits a short run."""
        tokens = max(1.0, min(affordable, useful))
        busy = run.decide("full batch", lambda: 256 * base.hardware.batch_scale * run.team.size)
        # In bf16, what a step costs whatever its size weighs more, so a brief run takes fewer.
        steps = SHORT_RUN_STEPS / 2 if base.hardware.bf16 else SHORT_RUN_STEPS
        batch = max(64, min(max(busy, math.sqrt(tokens)), tokens / steps))
        limit = "time" if affordable < useful else "data"
        reason = f"there is {limit} for about {float(f'{tokens:.2g}'):,.0f} tokens"
        batch = run.choose("batch", 32 * round(batch / 32), reason, stage)

        most = run.options.steps or max(FEWEST_STEPS, math.ceil(useful / batch))
        likely = max(1, min(most, round(affordable / batch)))
        row_gain = RATE / rate
        rate *= math.sqrt(12 / max(6, base.depth)) * min(1, (SHORT_RUN_STEPS / likely) ** 0.35)
        reason = f"it falls with the number of layers ({base.depth}) and of steps (about {likely:,})"
        return cls(run.choose("rate", float(f"{rate:.2g}"), reason, stage), batch, most, likely, row_gain)


def choose_rank(run: Run, tokens: float) -> int:
    if tokens < 5e6:
        return run.choose("rank", 16, "a higher one gains nothing on under five million tokens")
    return run.choose("rank", 64, "there are over five million tokens to take in")
