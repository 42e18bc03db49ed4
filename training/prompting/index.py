"""Choosing a few documents that between them cover a query."""

from array import array
from collections.abc import Callable, Iterable, Mapping

import numpy as np

CANDIDATES = 300
# What a feature is still worth once a chosen document has it.
SEEN_AGAIN = 0.3


class Index:
    def __init__(self, documents: Iterable[Iterable[str]], features: Callable[[str], Iterable[str]]) -> None:
        """A document is its tokens. `features` is called once for each different token."""
        from scipy import sparse

        def matrix(rows: Iterable[Iterable[str]], numbers: dict[str, int]) -> sparse.csr_array:
            columns, ends = array("i"), array("i", [0])
            for row in rows:
                columns.extend([numbers.setdefault(name, len(numbers)) for name in row])
                ends.append(len(columns))
            ones = np.ones(len(columns), np.float32)
            return sparse.csr_array((ones, np.array(columns), np.array(ends)), (len(ends) - 1, len(numbers)))

        tokens: dict[str, int] = {}
        self._numbers: dict[str, int] = {}
        by_token = matrix(documents, tokens)
        self._has = (by_token @ matrix(map(features, tokens), self._numbers)).tocsc()
        self._has.data[:] = 1
        lengths = np.diff(by_token.indptr)
        self._rarity = np.log1p(len(lengths) / np.maximum(np.diff(self._has.indptr), 1))
        # A long document matches more by chance, and takes more of the prompt.
        self._brevity = 1 / (0.7 + 0.3 * lengths / max(lengths.mean() if len(lengths) else 1, 1))

    def cover(self, query: Mapping[str, float], most: int, enough: float = 0.0) -> list[int]:
        """The documents' numbers, best first. Each adds over `enough` times what the first gave."""
        known = {self._numbers[name]: weight for name, weight in query.items() if name in self._numbers}
        if not known:
            return []
        weights = np.array(list(known.values())) * self._rarity[list(known)]
        columns = self._has[:, list(known)]
        scores = (columns @ weights) * self._brevity
        candidates = np.flatnonzero(scores)
        if len(candidates) > CANDIDATES:
            best = candidates[np.argpartition(-scores[candidates], CANDIDATES)[:CANDIDATES]]
            # The best as a whole can all lack the same word, so each feature brings its own best too.
            holders = np.split(columns.indices, columns.indptr[1:-1])
            candidates = np.union1d(best, [held[scores[held].argmax()] for held in holders])
        has, brevity = columns[candidates].toarray(), self._brevity[candidates]
        chosen: list[int] = []
        while len(chosen) < most:
            gains = (has @ weights) * brevity
            if gains[at := gains.argmax()] <= enough * scores.max():
                break
            chosen.append(int(candidates[at]))
            weights = np.where(has[at], weights * SEEN_AGAIN, weights)
            brevity[at] = 0
        return chosen
