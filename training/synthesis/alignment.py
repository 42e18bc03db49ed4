"""Linking the words of sentences to those of their translations."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from workbench.writing.text import letters

ROUNDS = 6
UNLINKED = 0.03
SMOOTHING = 0.01
ALIKE = 65
"""Of 100, how like one of a word's clues another word must be spelt to gain by it."""
CLUE_WEIGHT = 40.0


class Unit(NamedTuple):
    """A word to be linked. Those with one `key` pool their evidence, and `clues` are what it may mean."""

    key: str
    clues: Sequence[str] = ()


def align(pairs: Sequence[tuple[Sequence[Unit], Sequence[str]]]) -> list[np.ndarray]:
    """For each pair, how likely each unit (a row) is to say each word (a column), from 0 to 1.

    This is IBM Model 1 in both directions, trained to agree (Liang et al., 2006). It assumes no word order.
    """
    ids: defaultdict[object, int] = defaultdict(count().__next__)
    cells, weights, rows, columns = [], [], 0, 0
    for units, words in pairs:
        keys = [letters(word) or word for word in words]
        cells += [
            (ids[unit.key, key], ids[0, unit.key], ids[1, key], rows + row, columns + column)
            for row, unit in enumerate(units)
            for column, key in enumerate(keys)
        ]
        weights += [_likeness(unit, keys) for unit in units]
        rows, columns = rows + len(units), columns + len(words)
    both, left, right, row, column = np.array(cells).T
    prior = 1 + CLUE_WEIGHT * np.concatenate(weights)

    def total(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return np.bincount(groups, values)[groups]

    linked = prior / total(prior, column)
    for _ in range(ROUNDS):
        together = total(linked, both)
        chances = []
        for given, place in ((left, column), (right, row)):
            score = prior * (together + SMOOTHING / 100) / (total(linked, given) + 100 * SMOOTHING)
            chances.append(score / (total(score, place) + UNLINKED))
        linked = chances[0] * chances[1]
    ends = np.cumsum([len(units) * len(words) for units, words in pairs])
    tables = np.split(np.sqrt(linked), ends[:-1])
    return [table.reshape(len(units), -1) for table, (units, _) in zip(tables, pairs, strict=True)]


def _likeness(unit: Unit, keys: list[str]) -> np.ndarray:
    clues = [letters(word) or word for clue in unit.clues for word in clue.split()]
    if not clues:
        return np.zeros(len(keys))
    return (process.cdist(clues, keys, scorer=fuzz.ratio, score_cutoff=ALIKE).max(0) / 100) ** 3
