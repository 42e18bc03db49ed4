"""Two collections read side by side, with the chance that each term is put into each of the other's."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from training.crosslingual import likeness
from training.crosslingual.known import Known
from training.crosslingual.neighbours import CELLS, scaled
from training.crosslingual.terms import Reader, Text
from training.synthesis.glosses import forms, meanings

LISTED = 0.5
"""The chance that a word is translated as the dictionary says."""
SPELT = 0.8
"""The chance that a name or number comes through as it is."""
SHARPNESS = 2.0
PARTS = 0.5
MOST = 0.9
PRIOR = 3.0
"""How many sightings in pairs the dictionary and spelling are worth."""
NOVEL = 0.3
ROUNDS = 6
POOLED = 0.5
FAINT = 0.005
DISCOUNT = 1.0
TAUGHT = 2 * CELLS
"""The most pairings of terms that are learnt from at once: some 10,000 pairs of long sentences."""
SPREAD = 0.15


class Table(NamedTuple):
    """For each term, a row of the chances that its translation is each term of the other language."""

    forth: sparse.csr_array
    back: sparse.csr_array
    order: float = 0.3
    """The share of words that keep their place in a sentence."""


class Bilingual:
    """The accepted pairs follow the collections in `own` and `other`."""

    def __init__(
        self, own: Sequence[str], other: Sequence[str], known: Known, beat: Callable[[], None] = lambda: None
    ) -> None:
        ours, theirs = Reader(known.letters), Reader(elides=True)
        self.entries = [
            (ours.entry(" ".join(form)), theirs.entry(meaning))
            for headword, gloss in known.words
            for form in forms(headword)
            for meaning in meanings(gloss)
        ]
        self.own = Text(ours, [*own, *(text for text, _ in known.pairs)])
        beat()
        self.other = Text(theirs, [*other, *(text for _, text in known.pairs)])
        self.accepted = np.arange(len(known.pairs))[:, None] + [len(own), len(other)]
        self.shape = len(self.own.keys), len(self.other.keys)
        spellings = likeness.latin(self.own.keys), likeness.latin(self.other.keys)
        beat()
        self.kin = likeness.kin(spellings[0]), likeness.kin(spellings[1])
        used = [
            np.where(text.counts > 0, np.array(words, object), "")
            for text, words in zip((self.own, self.other), spellings, strict=True)
        ]
        rows, columns, alike = likeness.lookalikes(list(used[0]), list(used[1]), beat)
        self.spelt = sparse.csr_array((alike.astype(np.float32), (rows, columns)), self.shape)
        self.prior = self.expected()

    def listed(self) -> sparse.csr_array:
        """The dictionary. The words of a phrase share its meaning, the rarer taking more."""
        cells: dict[tuple[int, int], float] = {}
        for (words, whole), (glosses, gloss) in self.entries:
            ours, theirs = _parts(words, whole, self.own), _parts(glosses, gloss, self.other)
            for row, one in ours.items():
                for column, other in theirs.items():
                    cells[row, column] = max(cells.get((row, column), 0), one * other)
        places = np.array(list(cells), int).reshape(-1, 2).T
        return sparse.csr_array((np.array(list(cells.values()), np.float32), tuple(places)), self.shape)

    def expected(self) -> Table:
        """What the dictionary and spelling alone say."""
        listed = sparse.csr_array(self.kin[0] @ self.listed() @ self.kin[1])
        listed.data = np.minimum(listed.data, 1)
        spelt = self.spelt.power(SHARPNESS)
        return Table(
            _expected(listed, spelt, self.own, self.other),
            _expected(listed.T.tocsr(), spelt.T.tocsr(), self.other, self.own),
        )

    def learnt(self, mined: np.ndarray) -> Table:
        """The prior, corrected by the accepted pairs and by `mined` ones, which come surest first.

        This is IBM Model 1 both ways, in which no link counts as evidence for itself. A mined pair must not
        vouch for itself later either, so each link loses its strongest sighting in one.
        """
        own, other = self.own, self.other
        pairs = np.concatenate([self.accepted, mined])
        pairs = pairs[np.cumsum(own.lengths[pairs[:, 0]] * other.lengths[pairs[:, 1]]) <= TAUGHT]
        pair, ours = own.spans(pairs[:, 0])
        row, theirs = other.spans(pairs[pair, 1])
        if not len(row):
            return self.prior
        pair, ours = pair[row], ours[row]
        lengths = other.lengths[pairs[:, 1]]
        column = theirs + (lengths.cumsum() - lengths - other.starts[pairs[:, 1]])[pair]
        links, link = np.unique(
            own.terms[ours].astype(int) * self.shape[1] + other.terms[theirs], return_inverse=True
        )
        left, right = np.divmod(links, self.shape[1])
        near = closeness(own.places[ours] - other.places[theirs])
        seen = own.bags[pairs[:, 0]].sum(axis=0), other.bags[pairs[:, 1]].sum(axis=0)
        sides = (
            (row, self.prior.forth[left, right][link], other.shares[right][link], lengths[pair]),
            (column, self.prior.back[right, left][link], own.shares[left][link], own.lengths[pairs[pair, 0]]),
        )
        words = own.terms[ours], other.terms[theirs]
        linked, order = np.zeros(len(link)), self.prior.order
        for _ in range(ROUNDS):
            elsewhere = np.bincount(link, linked)[link] - linked
            placed, chances = 1 - order + order * near, []
            for (token, prior, share, length), word, times in zip(sides, words, seen, strict=True):
                odds = ((PRIOR * prior + elsewhere) / share + NOVEL) * placed / length
                idle = PRIOR * 0.5 + IDLE * np.maximum(times[word] - 1 - np.bincount(word, linked)[word], 0)
                chances.append(odds / (np.bincount(token, odds)[token] + idle))
            linked = np.sqrt(chances[0] * chances[1])
            order = float((linked @ (order * near / placed) + 10 * order) / (linked.sum() + 10))
        strongest = np.zeros(len(links))
        np.maximum.at(strongest, link, linked * (pair >= len(self.accepted)))
        counts = np.bincount(link, linked) - DISCOUNT * strongest
        kept = counts > 0.05
        found = sparse.csr_array((counts[kept].astype(np.float32), (left[kept], right[kept])), self.shape)
        return Table(
            _corrected(self.prior.forth, found, seen[0], self.kin[0], self.kin[1], other),
            _corrected(self.prior.back, found.T.tocsr(), seen[1], self.kin[1], self.kin[0], own),
            min(order, 0.9),
        )


IDLE = 0.5
DEPTH = 0.5


def closeness(gaps: np.ndarray) -> np.ndarray:
    """How much likelier a gap in place is for a word that keeps its place than for any other."""
    return np.exp(-np.abs(gaps) / SPREAD) / (2 * SPREAD * (1 - SPREAD))


def _parts(words: Sequence[int], whole: int | None, text: Text) -> dict[int, float]:
    rarity = text.rarity[list(words)] ** 2
    parts = dict(zip(words, (PARTS * rarity / rarity.sum()).tolist(), strict=True))
    return parts if whole is None else parts | {whole: 1}


def _expected(
    listed: sparse.csr_array, spelt: sparse.csr_array, source: Text, target: Text
) -> sparse.csr_array:
    """Of a word's listed meanings, the commoner are the likelier."""
    weighted = sparse.csr_array(listed * (target.counts**DEPTH).astype(np.float32))
    sure = listed.max(axis=1).toarray() if listed.nnz else np.zeros(listed.shape[0])
    listed = scaled(weighted, LISTED * sure / np.maximum(weighted.sum(axis=1), 1e-9))
    # A name is about as common on one side as on the other, and a chance likeness seldom is.
    spelt = spelt.tocoo()
    ratio = target.shares[spelt.col] / source.shares[spelt.row]
    spelt.data = SPELT * spelt.data * np.minimum(ratio, 1 / ratio) ** BALANCE
    both = sparse.csr_array(listed + scaled(spelt.tocsr(), 1 - KNOWN * sure))
    return _trimmed(scaled(both, MOST / np.maximum(both.sum(axis=1), MOST)))


BALANCE = 0.5
KNOWN = 0.3


def _corrected(
    prior: sparse.csr_array, found: sparse.csr_array, seen: np.ndarray, kin: sparse.csr_array, kin2, target
) -> sparse.csr_array:
    """A word borrows the sightings of its other forms."""
    seen = np.maximum(seen - UNSEEN, found.sum(axis=1))
    found = (1 - POOLED) * found + POOLED * (kin @ found)
    seen = (1 - POOLED) * seen + POOLED * (kin @ seen)
    if OVER:
        forms = sparse.csr_array(kin2 * (target.counts**DEPTH).astype(np.float32))
        found = (1 - OVER) * found + OVER * (found @ scaled(forms, 1 / np.maximum(forms.sum(axis=1), 1e-9)))
    return _trimmed(scaled(sparse.csr_array(PRIOR * prior + found), 1 / (PRIOR + seen)))


OVER = 0.3
UNSEEN = 1.0


def _trimmed(table: sparse.csr_array) -> sparse.csr_array:
    table.data[table.data < FAINT] = 0
    table.eliminate_zeros()
    table.sort_indices()
    return table
