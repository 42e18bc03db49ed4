"""Two collections read side by side, and what the dictionary and spelling say of their terms."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from training.crosslingual import likeness
from training.crosslingual.glosses import forms, meanings
from training.crosslingual.known import Known
from training.crosslingual.neighbours import Beat, scaled
from training.crosslingual.terms import Entry, Reader, Text

MOST_PAIRS = 10_000
"""Accepted ones. Of more, an even sample is read."""
LISTED = 0.45
"""The chance that a word is translated as the dictionary says."""
SPELT = 0.8
"""The chance that a name or number comes through as it is. It is halved for a word with an entry."""
PARTS = 0.8
"""How much of a phrase's meaning its words carry alone."""
SUREST = 0.9
FAINTEST = 0.005


class Table(NamedTuple):
    """For each term, a row of the chances that its translation holds each term of the other language."""

    forth: sparse.csr_array
    back: sparse.csr_array
    order: float = 0.3
    """The share of words that keep their place in a sentence."""


class Bilingual:
    """In `own` and `other`, the accepted pairs follow the collections, and `accepted` has their rows."""

    def __init__(self, own: Sequence[str], other: Sequence[str], known: Known, beat: Beat) -> None:
        ours, theirs = Reader(known.letters), Reader(elides=known.gloss_elides)
        self.entries = [
            (ours.entry(" ".join(form)), theirs.entry(meaning))
            for headword, gloss in known.words
            for form in forms(headword)
            for meaning in meanings(gloss)
        ]
        pairs = pairs_read(known)
        self.own = Text(ours, [*own, *(text for text, _ in pairs)], beat)
        self.other = Text(theirs, [*other, *(text for _, text in pairs)], beat)
        self.sizes = len(own), len(other)
        self.accepted = np.arange(len(pairs))[:, None] + self.sizes
        self.shape = len(self.own.keys), len(self.other.keys)
        self.kin, used = [], []
        for text in (self.own, self.other):
            words = likeness.latin(text.keys)
            self.kin.append(likeness.kin(words))
            used.append([word if count else "" for word, count in zip(words, text.counts, strict=True)])
            beat()
        rows, columns, alike = likeness.lookalikes(used[0], used[1], beat)
        self.spelt = sparse.csr_array((alike.astype(np.float32), (rows, columns)), self.shape)

    def listed(self, hidden: Collection[int] = ()) -> sparse.csr_array:
        """From 0 to 1, how far the dictionary links two terms, without the entries of the `hidden` ones."""
        cells: dict[tuple[int, int], float] = {}
        for headword, gloss in self.entries:
            if headword.whole not in hidden:
                for row, one in _parts(headword, self.own):
                    for column, other in _parts(gloss, self.other):
                        cells[row, column] = max(cells.get((row, column), 0), one * other)
        rows, columns = np.array(list(cells), int).reshape(-1, 2).T
        return sparse.csr_array((np.array(list(cells.values()), np.float32), (rows, columns)), self.shape)

    def expected(self, listed: sparse.csr_array) -> Table:
        """Before any pair is seen. An entry speaks for the other forms of its headword and of its gloss."""
        listed = (self.kin[0] @ listed @ self.kin[1]).minimum(1)
        spelt = self.spelt.power(2).tocoo()
        # A name is about as common on one side as on the other, and a chance likeness seldom is.
        ratio = self.own.shares[spelt.row] / self.other.shares[spelt.col]
        spelt.data = SPELT * spelt.data * np.minimum(ratio, 1 / ratio)
        return Table(_expected(listed, spelt, self.other), _expected(listed.T.tocsr(), spelt.T, self.own))


def pairs_read(known: Known) -> Sequence[tuple[str, str]]:
    return known.pairs[:: 1 + len(known.pairs) // (MOST_PAIRS + 1)]


def shared_out(links: sparse.csr_array, target: Text) -> sparse.csr_array:
    """Rows that add up to 1, in which the commoner terms take more."""
    weighted = sparse.csr_array(links * np.sqrt(target.shares, dtype=np.float32))
    return scaled(weighted, 1 / np.maximum(weighted.sum(axis=1), 1e-9))


def trimmed(table: sparse.csr_array) -> sparse.csr_array:
    table.data[table.data < FAINTEST] = 0
    table.eliminate_zeros()
    table.sort_indices()
    return table.astype(np.float32)


def _parts(entry: Entry, text: Text) -> list[tuple[int, float]]:
    """The words of a phrase share its meaning, the rarer taking more."""
    whole = [] if entry.whole is None else [(entry.whole, 1.0)]
    if len(entry.words) < 2:
        return whole
    weights = text.rarity[list(entry.words)] ** 2
    return whole + list(zip(entry.words, (PARTS * weights / weights.sum()).tolist(), strict=True))


def _expected(listed: sparse.csr_array, spelt: sparse.coo_array, target: Text) -> sparse.csr_array:
    sure = listed.max(axis=1).toarray()
    both = scaled(shared_out(listed, target), LISTED * sure) + scaled(spelt.tocsr(), 1 - sure / 2)
    return trimmed(scaled(both, SUREST / np.maximum(both.sum(axis=1), SUREST)))
