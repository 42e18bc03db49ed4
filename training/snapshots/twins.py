"""Text in other languages that says what a held-out sentence says, beyond what the gate can see."""

from collections.abc import Collection
from itertools import groupby

import numpy as np
from django.db.models.functions import Length
from numpy.lib.stride_tricks import sliding_window_view

from lexicon.corpus.models import Sentence, Translation

WINDOW = 31
DRIFT = 50
"""How far two files may get out of step, as each drops its repeated lines."""
ALIKE = 0.55
"""The correlation of lengths that counts as translation. It is low, since a mistake costs only a line."""
USUAL = 0.03
"""A shift that fits this share of the held-out lines is no accident."""
SIZES = 0.9, 1 / 0.9


def fingerprints(withheld: Collection[int]) -> set[int]:
    """Of every sentence in the translations of withheld text. The gate knows a translation only whole."""
    pairs = Translation.objects.filter(sentence__in=withheld)
    found = {
        value for prints in pairs.values_list("translation__fingerprints", flat=True) for value in prints
    }
    lines = Sentence.objects.filter(pk__in=_in_step(set(withheld))).values_list("fingerprints", flat=True)
    return found.union(*lines)


def _in_step(withheld: set[int]) -> list[int]:
    """Many corpora come as one file a language, line for line. Their lines' lengths rise and fall alike."""
    if not withheld or not Sentence.objects.filter(writing_system__own=False).exists():
        return []
    lines = (
        Sentence.objects.filter(document=None)
        .order_by("source", "writing_system", "position", "pk")
        .values_list("source", "writing_system", "writing_system__own", "pk", Length("text"))
    )
    ours, theirs = list[np.ndarray](), list[np.ndarray]()
    for (_, _, own), group in groupby(lines.iterator(10_000), lambda line: line[:3]):
        if len(file := np.array([line[3:] for line in group])) >= WINDOW:
            (ours if own else theirs).append(file)
    found = []
    for file in ours:
        held = np.array([index for index, pk in enumerate(file[:, 0].tolist()) if pk in withheld], int)
        for other in theirs:
            if len(held) and SIZES[0] <= len(other) / len(file) <= SIZES[1]:
                found += other[facing(file[:, 1], other[:, 1], held), 0].tolist()
    return found


def facing(lengths: np.ndarray, others: np.ndarray, places: np.ndarray) -> list[int]:
    """The places in `others` whose surroundings run like those of `places` in `lengths`."""
    ours, theirs = (sliding_window_view(np.log1p(each), WINDOW) for each in (lengths, others))
    starts = np.clip(places - WINDOW // 2, 0, len(ours) - 1)
    around, shifts = _standard(ours[starts]), np.arange(-DRIFT, DRIFT + 1)
    alike = np.zeros((len(places), len(shifts)), bool)
    for column, shift in enumerate(shifts):
        inside = (starts + shift >= 0) & (starts + shift < len(theirs))
        alike[inside, column] = (around[inside] * _standard(theirs[starts[inside] + shift])).mean(1) > ALIKE
    # Where the lengths say nothing, the files are still as far out of step as elsewhere.
    alike[~alike.any(1)] = alike.sum(0) >= max(3, USUAL * len(places))
    found = (places[:, None] + shifts)[alike]
    return sorted(set(found[(found >= 0) & (found < len(others))].tolist()))


def _standard(windows: np.ndarray) -> np.ndarray:
    return (windows - windows.mean(1, keepdims=True)) / (windows.std(1, keepdims=True) + 1e-9)
