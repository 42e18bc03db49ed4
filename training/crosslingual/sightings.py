"""Correcting the chances of translations by what pairs of sentences show."""

import numpy as np
from scipy import sparse

from training.crosslingual.bilingual import Bilingual, Table, shared_out, trimmed
from training.crosslingual.neighbours import Beat, scaled
from training.crosslingual.terms import Text

MOST_CELLS = 5_000_000
"""Pairings of terms that are learnt from: some 6,000 pairs of long sentences."""
ROUNDS = 6
PRIOR = 3.0
"""How many sightings the dictionary and spelling are worth."""
NOVEL = 0.3
"""The weight of a link that nothing foretold."""
UNLINKED = 0.2
"""What each sighting of a word with no partner adds to the weight of having none."""
LEAST = 0.05
POOLED, SHARED = 0.5, 0.3
"""How far a word borrows the sightings of its other forms, and lends its translations to theirs."""
SPREAD = 0.1
"""Of a sentence, how far a word strays that keeps its place."""


def placed(gaps: np.ndarray, order: float) -> np.ndarray:
    """How much likelier these gaps in place are between linked words than between any two."""
    return 1 - order + order * np.exp(-np.abs(gaps) / SPREAD) / (2 * SPREAD * (1 - SPREAD))


def corrected(both: Bilingual, prior: Table, mined: np.ndarray, beat: Beat) -> Table:
    """By the accepted pairs, and then by the `mined` ones, which are rows of two sentences, surest first."""
    own, other = both.own, both.other
    pairs = np.concatenate([both.accepted, mined])
    pairs = pairs[np.cumsum(own.lengths[pairs[:, 0]] * other.lengths[pairs[:, 1]]) <= MOST_CELLS]
    if not own.lengths[pairs[:, 0]] @ other.lengths[pairs[:, 1]]:
        return prior
    seen = own.bags[pairs[:, 0]].sum(axis=0), other.bags[pairs[:, 1]].sum(axis=0)
    found, order = _linked(both, prior, pairs, seen, beat)
    return Table(
        _corrected(prior.forth, found, seen[0], both.kin[0], shared_out(both.kin[1], other)),
        _corrected(prior.back, found.T.tocsr(), seen[1], both.kin[1], shared_out(both.kin[0], own)),
        order,
    )


def _linked(
    both: Bilingual, prior: Table, pairs: np.ndarray, seen: tuple[np.ndarray, np.ndarray], beat: Beat
) -> tuple[sparse.csr_array, float]:
    """How often two terms are linked, and the share of words that keep their place.

    This is IBM Model 1 both ways, in which a pair is linked by the evidence of the other pairs alone. Nor may
    a mined pair vouch for itself when it is scored again, so each link loses its strongest sighting in one.
    """
    own, other = both.own, both.other
    pair, ours, theirs = _cells(own, other, pairs)
    words = own.terms[ours], other.terms[theirs]
    keys = (words[0].astype(np.int64) * both.shape[1] + words[1]) * len(pairs) + pair
    sightings, sighting = np.unique(keys, return_inverse=True)
    links, link = np.unique(sightings // len(pairs), return_inverse=True)
    left, right = np.divmod(links, both.shape[1])
    sides = (
        (ours, words[0], seen[0], prior.forth[left, right], other.shares[right], other.lengths[pairs[:, 1]]),
        (theirs, words[1], seen[1], prior.back[right, left], own.shares[left], own.lengths[pairs[:, 0]]),
    )
    gaps, linked, order = own.places[ours] - other.places[theirs], np.zeros(len(pair)), prior.order
    for _ in range(ROUNDS):
        here = np.bincount(sighting, linked)
        elsewhere = np.bincount(link, here)[link] - here
        near, agreed = placed(gaps, order), np.ones(len(pair))
        for token, word, times, expected, shares, lengths in sides:
            odds = ((PRIOR * expected[link] + elsewhere) / shares[link] + NOVEL)[sighting]
            odds *= near / lengths[pair]
            alone = np.maximum(times - 1 - np.bincount(word, linked, len(times)), 0)
            agreed *= odds / (np.bincount(token, odds)[token] + (PRIOR / 2 + UNLINKED * alone)[word])
        linked = np.sqrt(agreed)
        order = min(0.9, float((linked @ (1 - (1 - order) / near) + 10 * order) / (linked.sum() + 10)))
        beat()
    here, strongest = np.bincount(sighting, linked), np.zeros(len(links))
    np.maximum.at(strongest, link, here * (sightings % len(pairs) >= len(both.accepted)))
    kept = (counts := np.bincount(link, here) - strongest) > LEAST
    return sparse.csr_array((counts[kept].astype(np.float32), (left[kept], right[kept])), both.shape), order


def _cells(own: Text, other: Text, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every term of a sentence with every term of its translation: their pair, and where each stands."""
    pair, ours = own.spans(pairs[:, 0])
    token, theirs = other.spans(pairs[pair, 1])
    return pair[token], ours[token], theirs


def _corrected(
    prior: sparse.csr_array,
    found: sparse.csr_array,
    seen: np.ndarray,
    kin: sparse.csr_array,
    forms: sparse.csr_array,
) -> sparse.csr_array:
    seen = np.maximum(seen, found.sum(axis=1))
    seen = (1 - POOLED) * seen + POOLED * (kin @ seen)
    found = (1 - POOLED) * found + POOLED * (kin @ found)
    found = (1 - SHARED) * found + SHARED * (found @ forms)
    return trimmed(scaled(PRIOR * prior + found, 1 / (PRIOR + seen)))
