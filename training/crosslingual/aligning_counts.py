"""Linking the words of sentences to those of their translations, by how often they meet.

This is IBM Model 1 in both directions, trained to agree (Liang et al., 2006). It assumes no word order.
"""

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


class Cells:
    """Each word of a sentence with each word of its translation, for all pairs in one flat array."""

    def __init__(self, shapes: Sequence[tuple[int, int]]) -> None:
        self.shapes = shapes
        heights, widths = np.array(shapes, dtype=int).reshape(-1, 2).T
        self._ends, of_row = np.cumsum(heights * widths), np.repeat(widths, heights)
        self.row = np.repeat(np.arange(len(of_row)), of_row)
        first_column = np.repeat(np.cumsum(widths) - widths, heights)
        self.column = np.arange(len(self.row)) + (first_column - np.cumsum(of_row) + of_row)[self.row]

    def tables(self, values: np.ndarray) -> list[np.ndarray]:
        parts = np.split(values, self._ends)[:-1]
        return [part.reshape(shape) for part, shape in zip(parts, self.shapes, strict=True)]

    def start(self, prior: np.ndarray) -> np.ndarray:
        return prior / _total(prior, self.column)

    def step(self, linked: np.ndarray, prior: np.ndarray, views: Sequence["Keys"]) -> np.ndarray:
        """One round of expectation maximisation: the product of both directions' chances of each link."""
        forth, back = (
            prior * sum(each) / len(views) for each in zip(*(v.chances(linked) for v in views), strict=True)
        )
        return forth / (_total(forth, self.column) + UNLINKED) * (back / (_total(back, self.row) + UNLINKED))


class Keys:
    """Which cells pool their evidence, given a key for each row and for each column."""

    def __init__(self, cells: Cells, rows: Sequence[str], columns: Sequence[str], doubt: float = 0) -> None:
        """With `doubt`, up to 1, a link counts less as evidence for itself, which rare words abuse."""
        self.doubt = doubt
        self.left, self.right = _numbered(rows)[cells.row], _numbered(columns)[cells.column]
        self.both = np.unique(self.left * len(columns) + self.right, return_inverse=True)[1]

    def chances(self, linked: np.ndarray) -> list[np.ndarray]:
        """Of each cell's column given its row, and of its row given its column."""
        together = _total(linked, self.both) - self.doubt * linked + SMOOTHING / 100
        return [together / (_total(linked, given) + 100 * SMOOTHING) for given in (self.left, self.right)]


def align(pairs: Sequence[tuple[Sequence[Unit], Sequence[str]]]) -> list[np.ndarray]:
    """For each pair, how likely each unit (a row) is to say each word (a column), from 0 to 1."""
    keyed = [(units, list(map(key, words))) for units, words in pairs]
    cells = Cells([(len(units), len(keys)) for units, keys in keyed])
    rows, columns = [u.key for units, _ in keyed for u in units], [k for _, keys in keyed for k in keys]
    alike = [
        likeness(
            [[key(word) for clue in unit.clues for word in clue.split()] for unit in units], keys
        ).ravel()
        for units, keys in keyed
    ]
    prior, view = 1 + CLUE_WEIGHT * np.concatenate(alike), Keys(cells, rows, columns)
    linked = cells.start(prior)
    for _ in range(ROUNDS):
        linked = cells.step(linked, prior, [view])
    return cells.tables(np.sqrt(linked))


def key(word: str) -> str:
    return letters(word) or word


def likeness(clues: Sequence[Sequence[str]], keys: Sequence[str], least: int = ALIKE) -> np.ndarray:
    """For each row's clues, how like the nearest of them each key is spelt, from 0 to 1."""
    table = np.zeros((len(clues), len(keys)))
    if rows := [row for row, some in enumerate(clues) if some]:
        flat = [clue for some in clues for clue in some]
        scores = process.cdist(flat, keys, scorer=fuzz.ratio, score_cutoff=least)
        starts = np.cumsum([0, *(len(clues[row]) for row in rows[:-1])])
        table[rows] = (np.maximum.reduceat(scores, starts) / 100) ** 3
    return table


def _numbered(keys: Sequence[str]) -> np.ndarray:
    ids: defaultdict[str, int] = defaultdict(count().__next__)
    return np.array([ids[each] for each in keys], dtype=int)


def _total(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.bincount(groups, values)[groups]
