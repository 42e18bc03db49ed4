"""What synthesis may ask of a model that has learnt the task in the gloss language."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


class Teacher(Protocol):
    labels: list[str]
    words: int
    """About how many words there is time to ask about, in all."""

    def __call__(self, sentences: Sequence[list[str]]) -> list[NDArray[np.float32]]:
        """For each `Sentence.tokens`, a row of the labels' probabilities for each token."""
