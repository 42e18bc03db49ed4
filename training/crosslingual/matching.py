"""Finding a sentence's likeliest translations, and the evidence for each as a logarithm of odds."""

import numpy as np
from scipy import sparse

from training.crosslingual.bilingual import Bilingual, Table
from training.crosslingual.neighbours import (
    Beat,
    Cosines,
    Matches,
    blocks,
    centred,
    nearest,
    scaled,
    uncommon,
    unit,
)
from training.crosslingual.sightings import placed
from training.crosslingual.terms import Text

CANDIDATES = 8
COMMON = 1000
"""A term that more sentences hold does not fetch candidates, though it counts in their scores."""
STRONGEST = 300
"""The odds that one word can give. Sentences on one subject share rare words far more often than chance."""
SLACK = 0.03
"""The chance that any word goes untranslated."""
BLOCK = 100
"""What a term costs, among the cells of a block."""
USUAL_SPREAD, USUAL_DISTANCE = 0.2, 3.0
"""Of the logarithms of lengths, and of true pairs' cosines from others', until pairs show better."""


def candidates(both: Bilingual, table: Table, beat: Beat) -> tuple[Matches, Matches]:
    """For each sentence of either side, those that best match it when it is put word for word."""
    links = (table.forth * table.back.T).sqrt()
    return (
        _candidates(both.own, both.other, links, *both.sizes, beat),
        _candidates(both.other, both.own, links.T.tocsr(), *both.sizes[::-1], beat).turned,
    )


def by_words(both: Bilingual, table: Table, rows: np.ndarray, columns: np.ndarray, beat: Beat) -> np.ndarray:
    """The mean of both directions."""
    forth = _by_words(both.own, both.other, table.forth, table.order, rows, columns, beat)
    return (forth + _by_words(both.other, both.own, table.back, table.order, columns, rows, beat)) / 2


def by_length(both: Bilingual, sure: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The usual ratio and its spread are those of the accepted and the `sure` pairs. The tails are heavy."""
    ours, theirs = np.log(both.own.letters + 10), np.log(both.other.letters + 10)
    pairs = np.concatenate([both.accepted, sure])
    ratios = ours[pairs[:, 0]] - theirs[pairs[:, 1]]
    usual = _mean(ratios, ours.mean() - theirs.mean(), 3)
    spread = _mean(np.abs(ratios - usual), USUAL_SPREAD, 10)
    gaps = (ours[rows] - theirs[columns] - usual) / spread
    return np.log(0.5 / spread) - 3 * np.log1p(gaps**2 / 5)


class Encoded:
    """An encoder's vectors. They count for as much as they prove to tell the sure pairs from any others."""

    def __init__(self, own: np.ndarray, other: np.ndarray, beat: Beat) -> None:
        self._cosines = Cosines(centred(own), centred(other), CANDIDATES, beat)
        self.candidates = self._cosines.near
        anyhow = self._cosines.margins(
            *np.random.default_rng(0).integers((len(own), len(other)), size=(5000, 2)).T
        )
        self._mean, self._spread = anyhow.mean(), max(anyhow.std(), 1e-3)

    def evidence(self, sure: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """A weak encoder mostly sees the names that the words have counted already, so it is damped more."""
        distance = max(0, _mean(self._distances(*sure.T), USUAL_DISTANCE, 5))
        return min(1, distance / 10) * distance * (self._distances(rows, columns) - distance / 2)

    def _distances(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return (self._cosines.margins(rows, columns) - self._mean) / self._spread


def _mean(values: np.ndarray, guess: float, worth: int) -> float:
    return float(values.sum() + worth * guess) / (len(values) + worth)


def _candidates(source: Text, target: Text, links: sparse.csr_array, n: int, m: int, beat: Beat) -> Matches:
    rarity = target.rarity.astype(np.float32)
    keys = uncommon(unit(sparse.csr_array(target.bags[:m].sign() * np.sqrt(rarity))), COMMON)
    links = sparse.csr_array(links * (keys.sum(axis=0) > 0))
    links.eliminate_zeros()
    bags, holders, found = source.bags[:n].sign(), keys.T.tocsr().T, []
    for part in blocks(bags @ np.diff(links.indptr)):
        queries = bags[part] @ links
        queries.data = np.sqrt(queries.data) * rarity[queries.indices]
        near = nearest(queries, holders, CANDIDATES, beat)
        found.append(near._replace(rows=near.rows + part.start))
    return Matches.joined(found)


def _by_words(
    source: Text,
    target: Text,
    table: sparse.csr_array,
    order: float,
    rows: np.ndarray,
    columns: np.ndarray,
    beat: Beat,
) -> np.ndarray:
    """How much likelier each target sentence is if the source's terms gave rise to it than by chance.

    A term whose translation is there counts for more the rarer that is. One whose translation is known
    but absent counts against the pair, and an unknown one neither way.
    """
    lift = scaled(table.T.tocsr(), (1 - SLACK) / target.shares)
    missed = SLACK + (1 - SLACK) * np.maximum(1 - table.sum(axis=1), 0)
    # One product gives two sums: the real one of lifts, and the imaginary one of lifts times their places.
    bags, lift = target.table((1 + 1j * target.places).astype(np.complex64)), lift.astype(np.complex64)
    by_column, found = np.argsort(columns, kind="stable"), np.zeros(len(rows))
    for part in blocks(BLOCK * source.lengths[rows[by_column]]):
        chosen = by_column[part]
        sentences, sentence = np.unique(columns[chosen], return_inverse=True)
        pair, at = source.spans(rows[chosen])
        terms, term = np.unique(source.terms[at], return_inverse=True)
        sums = (bags[sentences] @ lift)[:, terms].toarray()[sentence[pair], term]
        gaps = sums.imag / np.maximum(sums.real, 1e-9) - source.places[at]
        odds = sums.real * placed(gaps, order) / target.lengths[columns[chosen]][pair]
        logs = np.log(missed[terms][term] + odds / (1 + odds / STRONGEST))
        found[chosen] = np.bincount(pair, logs / np.sqrt(source.repeats[at]), len(chosen))
        beat()
    return found
