"""A second opinion from a ready fastText identifier, such as GlotLID, which may not know the language."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import fasttext
import msgspec
import numpy as np
from langcodes import tag_is_valid

from lexicon.screening.classifier import LABEL
from lexicon.screening.profile import ENOUGH_LINES
from workbench.errors import Refusal
from workbench.writing import tags

USUAL = 0.05
"""A label that it gives to this share of the accepted lines is one of its names for the language."""
RARE = 0.005
LEAST_SURE, UNTRIED = 0.5, 0.9
MOST_TRIED = 3000


class Ready:
    def __init__(self, path: Path) -> None:
        try:
            self._model = fasttext.load_model(str(path))
            self._model.predict([""])
        except (ValueError, RuntimeError, MemoryError):
            raise Refusal("This is not a fastText classifier: give its .bin or .ftz file.") from None
        self.labels = [label.removeprefix(LABEL) for label in self._model.labels]

    def best(self, lines: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each line's likeliest label and its chance. A line with nothing that the model knows has none."""
        labels, chances = self._model.predict([line.replace("\n", " ") for line in lines])
        named = [found[0].removeprefix(LABEL) if found else "" for found in labels]
        return np.array(named, str), np.array([found[0] if len(found) else 0 for found in chances], float)

    def names_for(self, tag: str) -> list[str]:
        """Such as `wol_Latn` for `wo`."""
        return [label for label in self.labels if tag_is_valid(label) and tags.same_language(label, tag)]


class Veto(msgspec.Struct):
    """A line is in another language if a ready model is surer than `sure` of a label that is not `ours`."""

    ours: list[str]
    sure: float

    @classmethod
    def learn(cls, ready: Ready, tag: str, accepted: Sequence[str]) -> Self | None:
        """None if neither accepted text nor the model's labels tell what it calls the language."""
        named = ready.names_for(tag)
        if len(accepted) < ENOUGH_LINES:
            return cls(named, UNTRIED) if named else None
        labels, chances = ready.best(accepted[:: len(accepted) // MOST_TRIED + 1])
        usual = [label for label, count in Counter(labels.tolist()).items() if count >= USUAL * len(labels)]
        ours = sorted({*named, *usual} - {""})
        mistaken = np.where(np.isin(labels, ours), 0, chances)
        return cls(ours, max(LEAST_SURE, float(np.quantile(mistaken, 1 - RARE, method="lower"))))

    def judge(self, ready: Ready, lines: Sequence[str]) -> np.ndarray:
        labels, chances = ready.best(lines)
        return ~np.isin(labels, self.ours) & (chances > self.sure)
