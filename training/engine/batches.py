"""Examples, and batches of them with little padding."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Example:
    """One input, the places in it to predict, and in training what to predict there."""

    ids: list[int]
    positions: list[int]
    targets: list[int]
    size: int
    """What it counts for in a batch. Labelled data counts words, which are the same in any vocabulary."""


def even_parts(items: list[int], longest: int) -> list[list[int]]:
    """Cut a list into the fewest parts that fit, of about one length, so that none is a stub."""
    count = math.ceil(len(items) / longest)
    return [items[n * len(items) // count : (n + 1) * len(items) // count] for n in range(count)]


def by_length(lengths: Sequence[int], sizes: Sequence[int], budget: int) -> list[list[int]]:
    """Group indices of like length into batches whose sizes add up to about `budget`."""
    batches: list[list[int]] = []
    filled = budget
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if filled + sizes[at] / 2 > budget:
            batches.append([])
            filled = 0
        batches[-1].append(at)
        filled += sizes[at]
    return batches


def training_batches(
    examples: Iterator[Example], budget: int, seed: int, pooled: int = 32
) -> Iterator[list[Example]]:
    """Sort an endless stream by length, `pooled` batches at a time, and give those in random order."""
    random = Random(seed)
    while True:
        pool, filled = [], 0
        while filled < pooled * budget:
            example = next(examples)
            if example.positions:
                pool.append(example)
                filled += example.size
        batches = by_length([len(e.ids) for e in pool], [e.size for e in pool], budget)
        random.shuffle(batches)
        yield from ([pool[at] for at in batch] for batch in batches)
