"""What synthesis may ask of a model that has learnt the task in the gloss language."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from training.crosslingual.glosses import WORD


class Teacher(Protocol):
    labels: list[str]
    words: int
    """About how many words there is time to ask about, in all."""

    def __call__(self, sentences: Sequence[list[str]]) -> list[NDArray[np.float32]]:
        """For each `Sentence.tokens`, a row of the labels' probabilities for each token."""


@dataclass
class Rationed:
    """A teacher with only some of its time."""

    teacher: Teacher
    words: int

    def __post_init__(self) -> None:
        self.labels = self.teacher.labels

    def __call__(self, sentences: Sequence[list[str]]) -> list[NDArray[np.float32]]:
        return self.teacher(sentences)


def cost(text: str) -> int:
    """In words, with one for the tokens that open and close an input."""
    return 1 + len(WORD.findall(text))


def within(words: float, texts: Sequence[str]) -> list[str]:
    """The first texts, as far as they cost so many words."""
    return list(texts[: bisect_right(list(accumulate(map(cost, texts))), words)])
