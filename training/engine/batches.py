"""The three kinds of example that a model learns from, and batches of them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

T = TypeVar("T")
MOST_PADDING = 2


@dataclass(frozen=True)
class Tokens:
    """An input, and the tokens to predict: at its `positions`, or else by a decoder of their own."""

    ids: list[int]
    targets: list[int]
    positions: list[int] | None = None

    @property
    def size(self) -> int:
        return len(self.ids) + (len(self.targets) if self.positions is None else 0)

    @property
    def count(self) -> int:
        return len(self.targets)


@dataclass(frozen=True)
class Labels:
    """An input, the spans of it that each get a label, and in training each label's probability there."""

    ids: list[int]
    spans: list[tuple[int, int]]
    odds: list[list[float]]

    @property
    def size(self) -> int:
        return len(self.ids)

    @property
    def count(self) -> int:
        return len(self.spans)


@dataclass(frozen=True)
class Matches:
    """Sentences, each of which must pick its own translation from among all of theirs."""

    ours: list[list[int]]
    theirs: list[list[int]]

    @property
    def size(self) -> int:
        return sum(map(len, self.ours + self.theirs))

    @property
    def count(self) -> int:
        return len(self.ours)


Example = Tokens | Labels | Matches
E = TypeVar("E", bound=Example)


def even_parts(items: list[T], longest: int) -> list[list[T]]:
    """Cut a list into the fewest parts that fit, of about one length, so that none is a stub."""
    count = math.ceil(len(items) / longest)
    return [items[n * len(items) // count : (n + 1) * len(items) // count] for n in range(count)]


def by_length(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Group indices of like length into batches whose lengths add up to about `budget`."""
    batches: list[list[int]] = []
    filled = budget
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if filled + lengths[at] / 2 > budget:
            batches.append([])
            filled = 0
        batches[-1].append(at)
        filled += lengths[at]
    return batches


def parts_of(examples: Sequence[E], tokens: int) -> list[list[E]]:
    """Parts of up to so many tokens. Attention pads a part to its longest, so long inputs go apart."""
    parts: list[list[E]] = []
    filled = 0
    for example in sorted(examples, key=lambda example: example.size):
        filled += example.size
        if not parts or filled > tokens or example.size * (len(parts[-1]) + 1) > MOST_PADDING * tokens:
            parts.append([])
            filled = example.size
        parts[-1].append(example)
    return parts


def affordable(items: Iterable[T], cost: Callable[[T], float], budget: float, least: int = 1) -> list[T]:
    """The first items, until the budget is spent and there are at least so many."""
    taken = []
    for item in items:
        taken.append(item)
        if (budget := budget - cost(item)) <= 0 and len(taken) >= least:
            break
    return taken


def take(examples: Iterator[E], tokens: float) -> list[E]:
    """The stream's next examples that have something to predict, until they hold this many tokens."""
    taken, filled = [], 0
    while filled < tokens:
        if (example := next(examples)).count:
            taken.append(example)
            filled += example.size
    return taken


def training_batches(examples: Iterator[E], budget: int, seed: int, pooled: int = 1) -> Iterator[list[E]]:
    """For a model that pads, `pooled` batches at a time are sorted by length and given in random order."""
    random = Random(seed)
    while True:
        pool = take(examples, pooled * budget)
        batches = by_length([e.size for e in pool], budget) if pooled > 1 else [list(range(len(pool)))]
        random.shuffle(batches)
        yield from ([pool[at] for at in batch] for batch in batches)


def interleaved(streams: Sequence[tuple[Iterator[E], float]]) -> Iterator[E]:
    """One stream in which each of the streams has its share of the tokens."""
    shared = [(stream, share) for stream, share in streams if share > 0]
    given = [0.0] * len(shared)
    while True:
        at = min(range(len(shared)), key=lambda n: (given[n], -shared[n][1]))
        example = next(shared[at][0])
        given[at] += example.size / shared[at][1]
        yield example
