"""Word alignment from the dictionary, spelling, counts, word order and, if given, contextual vectors."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from training.crosslingual import aligning_counts as counts
from training.crosslingual.known import Known
from workbench.writing.words import split

LONGEST = 200
"""Words in a sentence. A pair with a longer side gets no links."""
MOST_CELLS = 3_000_000
"""Pairs are aligned in groups with so many pairings of words, which bounds the memory."""
ROUNDS, ROUNDS_WITHOUT_ORDER = 7, 3
AFFIX = 4
"""Words that share so many first letters, or last ones, share some of their evidence."""
LISTED, SPELT, SIMILAR = 20.0, 20.0, 40.0
"""How much likelier a link is for a gloss, for the same spelling, and for vectors that single it out."""
ALIKE = 75
"""Of 100, how alike two spellings must be to count."""
SHARPNESS = 15.0
"""By which cosines are multiplied before they compete."""
FARTHEST = 8
"""Longer jumps between the links of neighbouring words count as this one."""
DOUBT = 0.9
LEAST = 0.2
"""The score of the weakest link."""
COMMON_IN_GLOSSES = 0.005
"""A word in more than this share of the glosses, as "to" is, counts only where a gloss has no rarer one."""

Pair = tuple[Sequence[str], Sequence[str]]


class Link(NamedTuple):
    """The places of two words that say the same, from 0, and how sure that is, from 0 to 1."""

    own: int
    other: int
    score: float


def align(
    pairs: Sequence[Pair],
    known: Known,
    vectors: Sequence[tuple[np.ndarray, np.ndarray]] | None = None,
    progress: Callable[[float], None] = lambda fraction: None,
) -> list[list[Link]]:
    """For each pair of the language's words and their translation's, its links in order.

    `vectors` has, for each pair, a row for each word of either side. The pairs learn from each other and
    from `known.pairs`, so one call for many is both quicker and better than many calls.
    """
    aligner, found = _Aligner(known), [list[Link]() for _ in pairs]
    places = [at for at, pair in enumerate(pairs) if _fits(pair)]
    groups = -(-sum(_size(pairs[at]) for at in places) // MOST_CELLS)
    for number in range(groups):
        progress(number / groups)
        group = places[number::groups]
        tables = aligner.tables([pairs[at] for at in group], [vectors[at] for at in group] if vectors else [])
        for at, table in zip(group, tables, strict=True):
            found[at] = _itermax(table)
    return found


class _Aligner:
    def __init__(self, known: Known) -> None:
        self.known, self.key = known, cache(counts.key)
        self.plain = cache(lambda word: counts.key(anyascii(word)) or word)
        entries = ((_words(word, known.letters), _words(gloss)) for word, gloss in dict.fromkeys(known.words))
        self.entries = list(filter(_fits, entries))
        uses = Counter(self.key(word) for _, gloss in self.entries for word in gloss)
        self.glosses: dict[str, list[str]] = defaultdict(list)
        for (word, *others), gloss in self.entries:
            keys = list(map(self.key, gloss))
            most = max(min(map(uses.__getitem__, keys)), COMMON_IN_GLOSSES * len(self.entries))
            self.glosses[self.key(word)] += [] if others else [key for key in keys if uses[key] <= most]

    def tables(self, pairs: list[Pair], vectors: list[tuple[np.ndarray, np.ndarray]]) -> list[np.ndarray]:
        """For each pair, the chance of each link."""
        sentences = [*pairs, *self._helpers(pairs)]
        every = [*sentences, *self.entries]
        cells = counts.Cells([(len(own), len(other)) for own, other in every])
        rows, columns = ([self.key(word) for pair in every for word in pair[side]] for side in (0, 1))
        views = [
            counts.Keys(cells, [key[part] for key in rows], [key[part] for key in columns], DOUBT)
            for part in (slice(None), slice(AFFIX), slice(-AFFIX, None))
        ]
        prior = np.ones(len(cells.row))
        tables = cells.tables(prior)
        for table, pair in zip(tables, sentences, strict=False):
            table += self._clues(*pair)
        for table, similar in zip(tables, _similar(vectors), strict=False):
            table *= 1 + SIMILAR * similar
        linked = cells.start(prior)
        for turn in range(ROUNDS):
            placed = np.ones_like(prior)
            if turn >= ROUNDS_WITHOUT_ORDER:
                lifts = _order(cells.tables(np.sqrt(linked))[: len(sentences)])
                placed[: sum(map(_size, sentences))] = np.concatenate([lift.ravel() for lift in lifts])
            linked = cells.step(linked, prior * placed, views)
        return cells.tables(np.sqrt(linked))[: len(pairs)]

    def _helpers(self, pairs: list[Pair]) -> Iterator[Pair]:
        """Known pairs that are not among these, as far as there is room."""
        room, given = MOST_CELLS - sum(map(_size, pairs)), {counts.key("".join(own)) for own, _ in pairs}
        for text, translation in self.known.pairs:
            if room <= 0:
                return
            if counts.key(text) not in given and _fits(
                pair := (split(text, self.known.letters), split(translation))
            ):
                room -= _size(pair)
                yield pair

    def _clues(self, own: Sequence[str], other: Sequence[str]) -> np.ndarray:
        listed = counts.likeness(
            [self.glosses.get(self.key(word), ()) for word in own], list(map(self.key, other)), ALIKE
        )
        spelt = counts.likeness([[self.plain(word)] for word in own], list(map(self.plain, other)), ALIKE)
        return np.maximum(LISTED * listed, SPELT * spelt)


def _similar(vectors: list[tuple[np.ndarray, np.ndarray]]) -> Iterator[np.ndarray]:
    """How far the vectors single out each link, both ways: little, where the model cannot read a side."""
    count = [sum(len(pair[side]) for pair in vectors) for side in (0, 1)]
    means = [sum(pair[side].sum(0, dtype=np.float32) / count[side] for pair in vectors) for side in (0, 1)]
    for pair in vectors:
        own, other = (rows - mean for rows, mean in zip(pair, means, strict=True))
        lengths = np.outer(np.linalg.norm(own, axis=1), np.linalg.norm(other, axis=1))
        odds = np.exp(SHARPNESS * (own @ other.T) / (lengths + 1e-9))
        yield odds / np.sqrt(odds.sum(0) * odds.sum(1, keepdims=True))


def _order(tables: list[np.ndarray]) -> list[np.ndarray]:
    """How much likelier each link is, for where its neighbours' links go.

    How far apart the links of neighbours lie is counted in these pairs, so no word order is assumed.
    """
    steps = np.arange(LONGEST)
    jumps = np.clip(steps - steps[:, None], -FARTHEST, FARTHEST) + FARTHEST
    lifts = [np.ones_like(table) for table in tables]
    for sides, outputs in ((tables, lifts), ([t.T for t in tables], [lift.T for lift in lifts])):
        seen, chance = np.zeros((2, LONGEST, LONGEST))
        for table in sides:
            width, met = table.shape[1], table[:-1].T @ table[1:]
            seen[:width, :width] += met
            chance[:width, :width] += met.mean()
        found, expected = (np.bincount(jumps.ravel(), each.ravel()) + 1 for each in (seen, chance))
        gain = (found / expected - 1)[jumps]
        for table, lift in zip(sides, outputs, strict=True):
            width = table.shape[1]
            sure = table / np.maximum(1, table.sum(1, keepdims=True))
            lift[1:] *= 1 + sure[:-1] @ gain[:width, :width]
            lift[:-1] *= 1 + sure[1:] @ gain[:width, :width].T
    return [np.sqrt(lift) for lift in lifts]


def _itermax(table: np.ndarray) -> list[Link]:
    """Words that choose each other, and again for the words left over (Jalili Sabet et al., 2020)."""
    chosen, left = np.zeros(table.shape, dtype=bool), table
    for _ in range(2):
        rows, columns = np.arange(len(left)), left.argmax(1)
        mutual = (left.argmax(0)[columns] == rows) & (left[rows, columns] >= LEAST)
        chosen[rows[mutual], columns[mutual]] = True
        left = table * ~(chosen.any(1, keepdims=True) & chosen.any(0))
    return [Link(own, other, float(table[own, other])) for own, other in np.argwhere(chosen).tolist()]


def _words(text: str, letters: Sequence[str] = ()) -> list[str]:
    return [word for word in split(text, letters) if any(map(str.isalnum, word))]


def _fits(pair: Pair) -> bool:
    return all(0 < len(side) <= LONGEST for side in pair)


def _size(pair: Pair) -> int:
    return len(pair[0]) * len(pair[1])
