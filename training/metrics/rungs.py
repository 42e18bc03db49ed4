"""Runs score the test set in one order, as far as their time lets them, so they compare on its first part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

FIRST = 16


def climbed(count: int, score: Callable[[int], float]) -> list[float]:
    """The `score` of the first 16 of `count` sentences, of the first 32, and so on."""
    return [score(FIRST << rung) for rung in range((count // FIRST).bit_length())]


@dataclass(frozen=True)
class Standing:
    """How a run scored, with signs by which higher is better."""

    score: float
    scored_on: int
    rungs: Sequence[float]

    def __lt__(self, other: Self) -> bool:
        """Where two share too few sentences to tell, the one that was scored on more is ahead."""
        if self.scored_on == other.scored_on:
            return self.score < other.score
        shared = list(zip(self.rungs, other.rungs, strict=False))
        ours, theirs = shared[-1] if shared else (0, 0)
        return (ours, self.scored_on) < (theirs, other.scored_on)
