"""The signs that a word is the translation of another, with some of the dictionary kept from sight."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from training.crosslingual import sightings, vectors
from training.crosslingual.bilingual import Bilingual
from training.crosslingual.neighbours import Beat, Cosines, Matches, centred, nearest, union
from training.crosslingual.terms import Text

NEIGHBOURS = 10
HUBS = 3000
"""The commonest words, among which CSLS finds a word's neighbours."""
OPENERS = 10
"""Of the commonest words. One that opens a gloss of two words, as in "to go", is passed over."""
UNSEEN = -1
COMPANIONS = 1500
"""The commonest entries, by which a word's company is told."""
SIGNS = {
    "mapped vectors, by CSLS": 3.0,
    "the company of words that the dictionary pairs": 10.0,
    "spelling": 4.0,
    "accepted pairs": 4.0,
    "accepted pairs, backwards": 4.0,
    "a gloss of a related headword": 2.0,
    "a gloss of a headword with a near vector": 0.5,
    "the gap between their ranks in frequency": -0.5,
    "the rarity of the gloss": -0.5,
    "constant": -4.0,
}
"""With the usual weight of each."""


class Space(NamedTuple):
    """Terms, commonest first, with a centred unit vector each. Below, a word is its row here."""

    terms: np.ndarray
    vectors: np.ndarray


class Signs(NamedTuple):
    """Words, candidates for their glosses, and a column for each of `SIGNS`."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray


class Glosses:
    """Each headword's glosses of one word. One that has no vector is `UNSEEN`, and can only be missed."""

    def __init__(self, both: Bilingual, ours: np.ndarray, theirs: np.ndarray) -> None:
        rows, columns = ({term: at for at, term in enumerate(terms.tolist())} for terms in (ours, theirs))
        self.of: dict[int, set[int]] = {}
        for headword, (words, _) in both.entries:
            if len(words) == 2 and columns.get(words[0], OPENERS) < OPENERS:
                words = words[1:]
            if headword.whole in rows and len(words) == 1:
                self.of.setdefault(rows[headword.whole], set()).add(columns.get(words[0], UNSEEN))

    def right(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        cells = zip(rows.tolist(), columns.tolist(), strict=True)
        return np.array([column in self.of[row] for row, column in cells], bool)

    def seeds(self, hidden: Sequence[int]) -> np.ndarray:
        shown = sorted(self.of.keys() - hidden)
        return np.array([(row, column) for row in shown for column in sorted(self.of[row] - {UNSEEN})])


class Glossary(NamedTuple):
    both: Bilingual
    glosses: Glosses
    own: Space
    other: Space

    def cosines(self, hidden: Sequence[int], method: str, beat: Beat) -> Cosines:
        mapped = vectors.mapped(self.own.vectors, self.other.vectors, self.glosses.seeds(hidden), method)
        return Cosines(*mapped, NEIGHBOURS, beat, HUBS)

    def signs(self, words: Sequence[int], hidden: Sequence[int], cosines: Cosines, beat: Beat) -> Signs:
        """Each sign names a few candidates for each of `words`, and then all are asked about every one."""
        seeds, asked = self.glosses.seeds(hidden), np.sort(words)
        ours = _company(self.both.own, self.own.terms, seeds[:COMPANIONS, 0])
        theirs = _company(self.both.other, self.other.terms, seeds[:COMPANIONS, 1])
        company = Cosines(ours, theirs, NEIGHBOURS, beat, HUBS)
        tables = self._tables(asked, hidden, beat)
        named = [Matches(each.row, each.col, each.data) for each in map(sparse.coo_array, tables)]
        named = [each._replace(rows=asked[each.rows]).where(each.ranks() < NEIGHBOURS) for each in named]
        rows, columns = union(*named, cosines.best(asked), company.best(asked))
        values = [
            cosines.margins(rows, columns),
            company.margins(rows, columns),
            *(each[np.searchsorted(asked, rows), columns] for each in tables),
            np.abs(np.log((rows + 20) / (columns + 20))),
            np.log((columns + 20) / 1000),
            np.ones(len(rows)),
        ]
        return Signs(rows, columns, np.column_stack(values))

    def _tables(self, asked: np.ndarray, hidden: Sequence[int], beat: Beat) -> list[sparse.csr_array]:
        """The signs that few glosses have, with a row for each word that is asked about."""
        both, seeds = self.both, self.glosses.seeds(hidden)
        listed = both.listed(set(self.own.terms[list(hidden)].tolist()))
        table = sightings.corrected(both, both.expected(listed), np.zeros((0, 2), int), beat)
        related = both.kin[0] @ listed @ both.kin[1]
        tables = [
            each.tocsr()[self.own.terms[asked]][:, self.other.terms]
            for each in (both.spelt, table.forth.sqrt(), table.back.T.sqrt(), related.sqrt())
        ]
        near = nearest(self.own.vectors[asked], self.own.vectors[seeds[:, 0]], NEIGHBOURS, beat)
        cells = near.scores.clip(0) ** 2, (near.rows, seeds[near.columns, 1])
        return [*tables, sparse.csr_array(cells, tables[0].shape)]


def _company(text: Text, terms: np.ndarray, companions: np.ndarray) -> np.ndarray:
    """How much more often than by chance each word shares a sentence with each companion (Rapp, 1999)."""
    bags = text.bags[:, terms].sign()
    met = (bags.T @ bags[:, companions]).toarray()
    met[companions, np.arange(len(companions))] = 0
    expected = np.outer(met.sum(axis=1), met.sum(axis=0) / (met.sum() + 1))
    return centred(np.log((met + 0.5) / (expected + 0.5)))
