"""How well the languages are told apart, on text that the identifier has not seen."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Self

import msgspec
import numpy as np

from lexicon.screening.classifier import KEPT_BACK
from lexicon.screening.identifier import UNKNOWN, Identifier, Progress
from lexicon.screening.profile import ENOUGH_LINES, Sample
from lexicon.screening.reasons import Reason

ENOUGH_TO_TRY = ENOUGH_LINES * KEPT_BACK // (KEPT_BACK - 1) + 3
MOST_TRIED = 1000


class Row(msgspec.Struct):
    """A share is None where no other language had lines to try."""

    tag: str
    lines: int
    recognised: float
    f1: float
    false_positives: float | None
    """The share of the other languages' lines that were taken for this one."""
    unmet_false_positives: float | None
    """The same by its own spelling alone, as for a language of which the project has no text."""


class Confusion(msgspec.Struct):
    tag: str
    taken_for: str
    lines: int
    share: float


class Trial(msgspec.Struct):
    rows: list[Row] = []
    confusions: list[Confusion] = []

    @classmethod
    def run(cls, samples: Sequence[Sample], progress: Progress = lambda *_: None) -> Self:
        """Learn without the last fifth of each language's text, and try that."""
        taught, kept = zip(*map(_split, samples), strict=True)
        if not (tried := {sample.tag: lines for sample, lines in zip(samples, kept, strict=True) if lines}):
            return cls()
        identifier = Identifier.learn(taught, progress)
        lines = list(chain(*tried.values()))
        truth = np.repeat(list(tried), list(map(len, tried.values())))
        guessed = identifier.identify(lines).tags
        rows = []
        for tag in tried:
            own, taken = truth == tag, guessed == tag
            f1 = float(2 * (own & taken).sum() / (own.sum() + taken.sum()))
            passed = identifier.profiles[tag].judge(lines) & Reason.NOT_OURS.value == 0
            wrongly = (None if own.all() else float(found[~own].mean()) for found in (taken, passed))
            rows.append(Row(tag, len(tried[tag]), float(taken[own].mean()), f1, *wrongly))
        confusions = [
            Confusion(tag, other, count, count / len(tried[tag]))
            for (tag, other), count in Counter(
                zip(truth.tolist(), guessed.tolist(), strict=True)
            ).most_common()
            if other not in (tag, UNKNOWN)
        ]
        return cls(rows, confusions)


def _split(sample: Sample) -> tuple[Sample, list[str]]:
    """Neighbouring lines share names and subjects, so the lines kept back are one stretch of each dialect."""
    distinct = {dialect: list(dict.fromkeys(lines)) for dialect, lines in sample.texts.items()}
    if sum(map(len, distinct.values())) < ENOUGH_TO_TRY:
        return sample, []
    ends = {dialect: len(lines) - len(lines) // KEPT_BACK for dialect, lines in distinct.items()}
    kept = [line for dialect, lines in distinct.items() for line in lines[ends[dialect] :]]
    taught = {dialect: lines[: ends[dialect]] for dialect, lines in distinct.items()}
    return sample._replace(texts=taught), kept[:: len(kept) // MOST_TRIED + 1]
