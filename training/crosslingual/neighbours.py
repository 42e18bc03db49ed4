"""Nearest neighbours in bounded memory, and the margin by which a match stands out from them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

Vectors: TypeAlias = np.ndarray | sparse.csr_array
Progress = Callable[[str, float], None]
Beat = Callable[[], None]
"""Called often in long work, which it may stop by raising."""

CELLS = 4_000_000
"""Scores that are held at once."""


class Matches(NamedTuple):
    """Rows of one table, each with a row of another and a score."""

    rows: np.ndarray
    columns: np.ndarray
    scores: np.ndarray

    @classmethod
    def joined(cls, parts: Iterable["Matches"]) -> "Matches":
        none = np.zeros(0, int), np.zeros(0, int), np.zeros(0, np.float32)
        return cls(*map(np.concatenate, zip(none, *parts, strict=True)))

    @property
    def turned(self) -> "Matches":
        return Matches(self.columns, self.rows, self.scores)

    def where(self, chosen: np.ndarray) -> "Matches":
        return Matches(self.rows[chosen], self.columns[chosen], self.scores[chosen])

    def ranks(self) -> np.ndarray:
        """Each match's place among those of its row, from 0 for the best."""
        order = np.lexsort((-self.scores, self.rows))
        rows, ranks = self.rows[order], np.empty(len(order), int)
        ranks[order] = np.arange(len(order)) - np.searchsorted(rows, rows)
        return ranks

    def crowding(self, size: int, k: int) -> np.ndarray:
        """For each of `size` rows, the mean of its `k` best scores. One that it lacks counts as 0."""
        best = self.where(self.ranks() < k)
        return np.bincount(best.rows, best.scores, size) / k


def unit(vectors: Vectors) -> Vectors:
    """Rows of length 1, so that their products are cosines."""
    scale = 1 / np.maximum(np.sqrt((vectors * vectors).sum(axis=1)), 1e-12)
    return scaled(vectors, scale) if sparse.issparse(vectors) else vectors * scale[:, None]


def centred(vectors: np.ndarray) -> np.ndarray:
    """Unit rows without their mean, which tells the language more than the meaning."""
    vectors = unit(np.nan_to_num(np.asarray(vectors, np.float32), posinf=0, neginf=0))
    return unit(vectors - vectors.mean(axis=0))


def scaled(table: sparse.csr_array, rows: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(rows.astype(np.float32)) @ table)


def nearest(queries: Vectors, keys: Vectors, k: int, beat: Beat) -> Matches:
    """The `k` keys with the highest products for each query. Sparse ones must share a column to meet."""
    found = []
    for block in (_sparse if sparse.issparse(keys) else _dense)(queries, keys, k):
        found.append(block)
        beat()
    return Matches.joined(found)


def margins(matches: Matches, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Scores less the crowding of both ends: the margin of Artetxe and Schwenk (2019), and half of CSLS."""
    return matches.scores - (rows[matches.rows] + columns[matches.columns]) / 2


def union(*found: Matches) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of all these matches, each pairing once."""
    rows, columns, _ = Matches.joined(found)
    width = columns.max(initial=0) + 1
    return np.divmod(np.unique(rows * width + columns), width)


class Cosines:
    """Two languages' unit vectors in one space, each with its `k` nearest among the other's first `hubs`."""

    def __init__(
        self, own: np.ndarray, other: np.ndarray, k: int, beat: Beat, hubs: int | None = None
    ) -> None:
        self._own, self._other, self._k, self._beat = own, other, k, beat
        forth, back = nearest(own, other[:hubs], k, beat), nearest(other, own[:hubs], k, beat)
        self._crowding = forth.crowding(len(own), k), back.crowding(len(other), k)
        self.near = forth, back.turned

    def margins(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        cosines = np.zeros(len(rows), np.float32)
        for part in blocks(np.full(len(rows), self._own.shape[1])):
            cosines[part] = np.vecdot(self._own[rows[part]], self._other[columns[part]])
        return margins(Matches(rows, columns, cosines), *self._crowding)

    def best(self, rows: np.ndarray) -> Matches:
        """The `k` with the highest margins for each of these rows: retrieval by CSLS."""
        queries = np.column_stack([self._own[rows], np.ones(len(rows), np.float32)])
        keys = np.column_stack([self._other, -self._crowding[1] / 2]).astype(np.float32)
        found = nearest(queries, keys, self._k, self._beat)
        at = rows[found.rows]
        return Matches(at, found.columns, found.scores - self._crowding[0][at] / 2)


def blocks(costs: np.ndarray) -> Iterator[slice]:
    """Runs of items that together cost about `CELLS`."""
    start, spent = 0, np.cumsum(costs)
    while start < len(costs):
        end = max(start + 1, int(np.searchsorted(spent, spent[start] + CELLS)))
        yield slice(start, end)
        start = end


def uncommon(keys: sparse.csr_array, most: int) -> sparse.csr_array:
    """Without the columns that over `most` rows hold, so that a query's cost does not grow with the keys."""
    keys = keys.copy()
    keys.data *= np.bincount(keys.indices)[keys.indices] <= most
    keys.eliminate_zeros()
    return keys


def _dense(queries: np.ndarray, keys: np.ndarray, k: int) -> Iterator[Matches]:
    if k := min(k, len(keys)):
        for part in blocks(np.full(len(queries), len(keys))):
            scores = queries[part] @ keys.T
            best = np.argpartition(scores, -k, axis=1)[:, -k:]
            rows = np.arange(part.start, part.stop).repeat(k)
            yield Matches(rows, best.flatten(), np.take_along_axis(scores, best, 1).ravel())


def _sparse(queries: sparse.csr_array, keys: sparse.csr_array, k: int) -> Iterator[Matches]:
    holders = sparse.csr_array(keys.T)
    for part in blocks(np.minimum((queries != 0) @ np.diff(holders.indptr), keys.shape[0])):
        scores = queries[part] @ holders
        best = [
            start + scores.data[start:end].argpartition(-k)[-k:] if end - start > k else np.arange(start, end)
            for start, end in pairwise(scores.indptr.tolist())
        ]
        rows, at = np.arange(part.start, part.stop).repeat(list(map(len, best))), np.concatenate(best)
        yield Matches(rows, scores.indices[at].astype(int), scores.data[at])
