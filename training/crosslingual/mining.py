"""Finding the sentences of two collections that translate each other."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from training.crosslingual.bilingual import Bilingual, Table, closeness
from training.crosslingual.known import Known
from training.crosslingual.neighbours import (
    Matches,
    Progress,
    blocks,
    centred,
    margins,
    nearest,
    products,
    scaled,
    uncommon,
    unit,
)
from training.crosslingual.terms import LONGEST, Text
from workbench.errors import Refusal
from workbench.writing.text import LETTER, letters

THRESHOLD = 0.5
MOST = 100_000
"""Sentences a side."""
ROUNDS = 4
CANDIDATES = 8
COMMON = 1000
RIVALS = 3
SURE = 0.6
LENGTH = 2.0
WEIGHTS = np.array([0.09, 0.05, 0.1, 0.3, -2.4])
SLACK = 0.1


class Found(NamedTuple):
    own: int
    other: int
    score: float
    """From 0 to 1: roughly, the chance that the two translate each other."""


def mine(
    own: Sequence[str],
    other: Sequence[str],
    known: Known,
    vectors: tuple[np.ndarray, np.ndarray] | None = None,
    threshold: float = THRESHOLD,
    progress: Progress = lambda *_: None,
) -> list[Found]:
    """Best first, with no sentence twice. `vectors` has a row for each sentence of each collection."""
    if max(len(own), len(other)) > MOST:
        raise Refusal(f"Mining takes at most {MOST:,} sentences a side: mine the text in parts.")
    ours, theirs = _distinct(own), _distinct(other)
    if not ours or not theirs:
        return []
    progress("Reading the text", 0)
    both = Bilingual([own[at] for at in ours], [other[at] for at in theirs], known)
    if vectors:
        vectors = centred(vectors[0][ours]), centred(vectors[1][theirs])
    best = Search(both, vectors).run(progress)
    best = best.where(best.scores >= threshold)
    return [
        Found(ours[row], theirs[column], score) for row, column, score in zip(*(b.tolist() for b in best))
    ]


def _distinct(lines: Sequence[str]) -> list[int]:
    """The first copy of each sentence, in an order that owes nothing to the file's."""
    first: dict[str, int] = {}
    for at, line in enumerate(lines):
        if len(line) <= LONGEST and LETTER.search(line):
            first.setdefault(letters(line), at)
    return [first[key] for key in sorted(first)]


class Search:
    def __init__(self, both: Bilingual, vectors: tuple[np.ndarray, np.ndarray] | None) -> None:
        self.both, self.vectors = both, vectors
        self.sizes = len(both.own) - len(both.accepted), len(both.other) - len(both.accepted)

    def run(self, progress: Progress) -> Matches:
        sure = np.zeros((0, 2), int)
        self.log = []
        for number in range(ROUNDS):
            progress("Comparing sentences", (number + 1) / (ROUNDS + 1))
            best = self.round(sure)
            sure = np.column_stack(best[:2])[best.scores >= SURE]
        return best

    def round(self, sure: np.ndarray) -> Matches:
        both, (n, m) = self.both, self.sizes
        table = both.learnt(sure)
        forth = _candidates(both.own, both.other, table.forth, table.back, n, m)
        back = _candidates(both.other, both.own, table.back, table.forth, m, n)
        rows, columns = np.divmod(np.union1d(forth.rows * m + forth.columns, back.columns * m + back.rows), m)
        a = _evidence(both.own, both.other, table.forth, table.order, rows, columns)
        b = _evidence(both.other, both.own, table.back, table.order, columns, rows)
        scores = (a + b) / 2 + LENGTH * self.lengths(rows, columns, sure)
        size = (both.own.lengths[rows] + both.other.lengths[columns]) / 2
        scores = scores / (size / 25) ** NORM
        matches = Matches(rows, columns, scores)
        floor = Matches(rows, columns, np.maximum(scores, FLOOR) - FLOOR)
        ranks = matches.ranks(), matches.turned.ranks()
        r1 = floor.where(ranks[0] > 0), floor.turned.where(ranks[1] > 0)
        margin = margins(floor, r1[0].crowding(n, RIVALS), r1[1].crowding(m, RIVALS))
        lead = margins(floor, r1[0].crowding(n, 1), r1[1].crowding(m, 1))
        best = (ranks[0] == 0) & (ranks[1] == 0)
        features = np.column_stack([scores, margin, lead, np.log(size / 25), np.ones(len(size))])[best]
        self.log.append((rows[best], columns[best], features))
        odds = features @ WEIGHTS
        share = 0.5
        for _ in range(50):
            chances = expit(odds + np.log(share / (1 - share)) * ADAPT)
            share = (chances.sum() + 1) / (len(chances) + 2)
        return Matches(rows[best], columns[best], chances).where(np.argsort(-odds))

    def lengths(self, rows: np.ndarray, columns: np.ndarray, sure: np.ndarray) -> np.ndarray:
        ours, theirs = np.log(self.both.own.letters + 10), np.log(self.both.other.letters + 10)
        pairs = np.concatenate([self.both.accepted, sure])
        ratios = ours[pairs[:, 0]] - theirs[pairs[:, 1]]
        usual = (ratios.sum() + 3 * (ours.mean() - theirs.mean())) / (len(ratios) + 3)
        spread = (np.abs(ratios - usual).sum() + 10 * 0.2) / (len(ratios) + 10)
        gaps = (ours[rows] - theirs[columns] - usual) / spread
        return np.log(0.5 / spread) - 3 * np.log1p(gaps**2 / 5)


NORM = 0.3
FLOOR = -5.0
ADAPT = 0.4
TEMPER = 1.0


def _candidates(source: Text, target: Text, forth, back, n: int, m: int) -> Matches:
    links = sparse.csr_array((forth * back.T).sqrt())
    queries = sparse.csr_array((source.bags[:n].sign() @ links).sqrt() * target.rarity.astype(np.float32))
    keys = unit(sparse.csr_array(target.bags[:m].sign() * np.sqrt(target.rarity).astype(np.float32)))
    return nearest(queries, uncommon(keys, COMMON), CANDIDATES)


def _evidence(
    source: Text, target: Text, table: sparse.csr_array, order: float, rows: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """How much likelier each target sentence is, as a logarithm, if the source's words gave rise to it."""
    lift = scaled(table.T.tocsr(), 1 / target.shares)
    missed = SLACK + (1 - SLACK) * np.maximum(1 - table.sum(axis=1), 0)
    placed = target.table(target.places)
    by_column = np.argsort(columns, kind="stable")
    found = np.zeros(len(rows))
    for part in blocks(source.lengths[rows[by_column]] * 10):
        chosen = by_column[part]
        sentences, local = np.unique(columns[chosen], return_inverse=True)
        pair, at = source.spans(rows[chosen])
        terms = source.terms[at]
        lifts, places = (_at(bags[sentences] @ lift, local[pair], terms) for bags in (target.bags, placed))
        near = closeness(places / np.maximum(lifts, 1e-9) - source.places[at])
        odds = (
            (1 - SLACK)
            * lifts
            / target.lengths[columns[chosen]][pair]
            * (1 - order * ORDER + order * ORDER * near)
        )
        found[chosen] = np.bincount(
            pair,
            np.log(missed[terms] + odds) * (source.bags[rows[chosen][pair], terms] ** -REPEAT),
            len(chosen),
        )
    return found


ORDER = 0.8
REPEAT = 0.5


def _at(table: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    table.sort_indices()
    return table[rows, columns]
