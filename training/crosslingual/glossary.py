"""The signs that a word is the translation of another, with some of the dictionary kept from sight."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from training.crosslingual import sightings, vectors
from training.crosslingual.bilingual import Bilingual
from training.crosslingual.neighbours import Beat, Cosines, Matches, nearest, union, unit
from training.crosslingual.vectors import Space

NEIGHBOURS = 10
OPENERS = 10
"""Of the commonest words. One that opens a gloss of two words, as in "to go", is passed over."""
UNSEEN = -1
COMPANY = 2000
LEVEL = 0.75

SIGNS = {
    "mapped vectors, by CSLS": 3.0,
    "the same company": 10.0,
    "spelling": 4.0,
    "accepted pairs": 4.0,
    "accepted pairs, backwards": 4.0,
    "a gloss of a related headword": 2.0,
    "a gloss of a headword with a near vector": 0.5,
    "the gap between their ranks in frequency": -0.5,
    "the rarity of the gloss": -0.5,
    "already some word's gloss": 0.0,
    "constant": -5.5,
}
"""With the usual weight of each."""


class Signs(NamedTuple):
    """Words, candidates for their glosses, and a column for each of `SIGNS`."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray


class Glossary:
    """A word is its row in its language's space."""

    def __init__(self, both: Bilingual, own: Space, other: Space) -> None:
        self.both, self.own, self.other = both, own, other
        rows, columns = ({term: at for at, term in enumerate(space.terms.tolist())} for space in (own, other))
        self.glosses: defaultdict[int, set[int]] = defaultdict(set)
        """For each headword, its glosses of one word. One that has no vector is `UNSEEN`."""
        for headword, (words, _) in both.entries:
            if len(words) == 2 and columns.get(words[0], OPENERS) < OPENERS:
                words = words[1:]
            if headword.whole in rows and len(words) == 1:
                self.glosses[rows[headword.whole]].add(columns.get(words[0], UNSEEN))

    def right(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        cells = zip(rows.tolist(), columns.tolist(), strict=True)
        return np.array([column in self.glosses[row] for row, column in cells], bool)

    def cosines(self, hidden: Sequence[int], method: str, beat: Beat) -> Cosines:
        return Cosines(*vectors.mapped(self.own, self.other, self._seeds(hidden), method), NEIGHBOURS, beat)

    def signs(self, words: Sequence[int], hidden: Sequence[int], cosines: Cosines, beat: Beat) -> Signs:
        """Each sign names a few candidates for each of `words`, and then all are asked about every one."""
        both, seeds, asked = self.both, self._seeds(hidden), np.array(words, int)
        listed = both.listed(set(self.own.terms[list(hidden)].tolist()))
        table = sightings.corrected(both, both.expected(listed), np.zeros((0, 2), int), beat)
        related = both.kin[0] @ listed @ both.kin[1]
        tables = [
            each.tocsr()[self.own.terms[asked]][:, self.other.terms]
            for each in (both.spelt, table.forth.sqrt(), table.back.T.sqrt(), related.sqrt())
        ]
        near = nearest(self.own.vectors[asked], self.own.vectors[seeds[:, 0]], NEIGHBOURS, beat)
        cells = near.scores.clip(0) ** 2, (near.rows, seeds[near.columns, 1])
        tables.append(sparse.csr_array(cells, tables[0].shape))
        ours, theirs = (
            _company(both.own, self.own.terms, seeds[:, 0]),
            _company(both.other, self.other.terms, seeds[:, 1]),
        )
        company = Cosines(ours, theirs, NEIGHBOURS, beat)
        named = [Matches(*each.coords, each.data) for each in map(sparse.coo_array, tables)]
        named = [each._replace(rows=asked[each.rows]).where(each.ranks() < NEIGHBOURS) for each in named]
        rows, columns = union(*named, cosines.best(asked), company.best(asked))
        order = np.argsort(asked)
        at = order[np.searchsorted(asked, rows, sorter=order)]
        ranks = np.log(rows + 20), np.log(columns + 20)
        values = [
            cosines.margins(rows, columns),
            company.margins(rows, columns),
            *(each[at, columns] for each in tables),
        ]
        values += [np.abs(ranks[0] - ranks[1]), ranks[1] - 7, np.isin(columns, seeds[:, 1]), np.ones(len(at))]
        return Signs(rows, columns, np.column_stack(values))

    def _seeds(self, hidden: Sequence[int]) -> np.ndarray:
        shown = sorted(self.glosses.keys() - hidden)
        return np.array([(row, column) for row in shown for column in sorted(self.glosses[row] - {UNSEEN})])


def _company(text, terms, seeds):
    bags = text.bags[:, terms].sign()
    seeds = seeds
    c = (bags.T @ bags[:, seeds]).toarray()
    c[seeds, np.arange(len(seeds))] = 0
    e = np.outer(c.sum(1) + 1, (c.sum(0) + 1)) / c.sum()
    return vectors.centred(np.log((c + LEVEL) / (e + LEVEL)))
