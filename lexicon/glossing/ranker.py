"""The probability of each reading of each word.

A reading's score has three parts: its values, weighted; a small network over the same values; and a weight
for each pair of one of its tags and one thing in its context, kept in a hashed table.
"""

from collections.abc import Callable

import msgspec
import numpy as np

from lexicon.glossing.batches import Batch
from lexicon.glossing.features import FIRST, LAST, PATTERN, PRIOR, STEM_TAG, WHOLE, code

HIDDEN = 32
EPOCHS = 5
FEWEST_STEPS = 100
STEP = 64
"""Words."""
RATE, PAIR_RATE = 0.008, 0.015
"""Of Adam for the values, and of AdaGrad for the pairs."""
DROPPED = 0.5
"""The share of a word's context that is hidden at each step."""
CAUTION = 0.05
"""AdaGrad's starting sum, which keeps a rare pair's first steps small."""
WINDOW = range(1, 5)
ROWS = 512
"""Scored at once, which bounds the memory."""
# The neighbours whose tags are context: how far away, which tag, and what that kind of context is called.
NEIGHBOURS = [
    *((away, tag, f"{away} {tag}") for tag in (WHOLE, PATTERN, STEM_TAG, FIRST, LAST) for away in (-1, 1)),
    *((away, PATTERN, f"{away}") for away in (-2, 2)),
    *((side * n, tag, f"near {side} {tag}") for side in (-1, 1) for n in WINDOW for tag in (WHOLE, FIRST)),
]
NEXT_DOOR = 4
"""So many of those, from the first, count again if the neighbour is confirmed."""


class Weights(msgspec.Struct, gc=False):
    dense: bytes = b""
    pairs: bytes = b""


class Ranker:
    def __init__(self, weights: Weights) -> None:
        self._dense = np.frombuffer(weights.dense, "<f4").copy() if weights.dense else _untrained()
        self._pairs = np.frombuffer(weights.pairs or bytes(4), "<f2").astype(np.float32)

    def weights(self) -> Weights:
        return Weights(self._dense.astype("<f4").tobytes(), self._pairs.astype("<f2").tobytes())

    def chances(self, batch: Batch) -> np.ndarray:
        """For each row. Words are read twice: the second time, beside what their neighbours were read as."""
        scores = self._scores(batch.values)[0] + self._paired(batch, batch.contexts)
        scores += self._paired(batch, _neighbours(batch, _chosen(scores, batch.starts)))
        return _softmax(scores, batch.starts)

    def _paired(self, batch: Batch, contexts: np.ndarray) -> np.ndarray:
        words = np.arange(len(contexts)).repeat(np.diff(batch.starts))
        slices = (slice(start, start + ROWS) for start in range(0, len(words), ROWS))
        places = (self._places(batch.tags[rows], contexts[words[rows]]) for rows in slices)
        return np.concatenate([self._pairs.take(each).sum(1) for each in places])

    def _scores(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        linear, inner, bias, outer = _layers(self._dense)
        hidden = np.maximum(values @ inner + bias, 0)
        return values @ linear + hidden @ outer, hidden

    def _places(self, tags: np.ndarray, contexts: np.ndarray) -> np.ndarray:
        """Place 0 stands for no pair, and its weight stays 0."""
        places = (tags[:, :, None] * contexts[:, None, :]).reshape(len(tags), -1)
        places >>= 33 - len(self._pairs).bit_length()
        return places

    def fit(self, batch: Batch, right: np.ndarray, progress: Callable[[float], None]) -> None:
        """`right` marks the right rows. Words that have none are context only."""
        sizes = np.diff(batch.starts)
        words = np.flatnonzero(np.add.reduceat(right, batch.starts[:-1]))
        random = np.random.default_rng(0)
        self._pairs = np.zeros(1 << min(max(int(len(words) * 100).bit_length(), 12), 21), np.float32)
        squares = np.full(len(self._pairs), CAUTION, np.float32)
        mean, variance, steps = np.zeros_like(self._dense), np.zeros_like(self._dense), 0
        scores = self._scores(batch.values)[0]
        epochs = max(EPOCHS, min(FEWEST_STEPS * STEP // len(words), 3 * EPOCHS))
        for epoch in range(epochs):
            progress(epoch / epochs)
            if epoch < 2:
                contexts = np.hstack([batch.contexts, _neighbours(batch, _chosen(scores, batch.starts))])
            order = random.permutation(words)
            for first in range(0, len(order), STEP):
                some = order[first : first + STEP]
                starts = np.concatenate([[0], sizes[some].cumsum()])
                rows = (batch.starts[some] - starts[:-1]).repeat(sizes[some]) + np.arange(starts[-1])
                kept = contexts[some] * (random.random((len(some), contexts.shape[1])) > DROPPED)
                places = self._places(batch.tags[rows], kept.repeat(sizes[some], 0))
                values = batch.values[rows]
                score, hidden = self._scores(values)
                score += self._pairs.take(places).sum(1) / (1 - DROPPED)
                # Only the first time is a word scored by weights that have not learned it.
                if epoch == 0:
                    scores[rows] = score
                error = _softmax(score, starts) - _softmax(np.where(right[rows], score, -1e9), starts)
                steps += 1
                left = 1 - (epoch + first / len(order)) / epochs
                gradient = self._gradient(values, hidden, error) / len(some)
                mean += 0.1 * (gradient - mean)
                variance += 0.01 * (gradient**2 - variance)
                self._dense -= 2 * RATE * left * mean / (np.sqrt(variance / (1 - 0.99**steps)) + 1e-4)
                telling = np.abs(error) > 0.01
                row, column = np.nonzero(places[telling])
                at, slope = places[telling][row, column], error[telling][row]
                np.add.at(squares, at, slope**2)
                np.subtract.at(self._pairs, at, PAIR_RATE * slope / np.sqrt(squares[at]))
        self._pairs = self._pairs.astype(np.float16).astype(np.float32)

    def _gradient(self, values: np.ndarray, hidden: np.ndarray, error: np.ndarray) -> np.ndarray:
        back = error[:, None] * _layers(self._dense)[3] * (hidden > 0)
        return np.concatenate([error @ values, (values.T @ back).ravel(), back.sum(0), error @ hidden])


def _layers(dense: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    size = len(PRIOR)
    inner = dense[size : -2 * HIDDEN].reshape(size, HIDDEN)
    return dense[:size], inner, dense[-2 * HIDDEN : -HIDDEN], dense[-HIDDEN:]


def _untrained() -> np.ndarray:
    inner = np.random.default_rng(0).normal(0, 0.3, len(PRIOR) * HIDDEN)
    return np.concatenate([PRIOR, inner, np.zeros(2 * HIDDEN)]).astype(np.float32)


def _softmax(scores: np.ndarray, starts: np.ndarray) -> np.ndarray:
    sizes = np.diff(starts)
    raised = np.exp(scores - np.maximum.reduceat(scores, starts[:-1]).repeat(sizes))
    return raised / np.add.reduceat(raised, starts[:-1]).repeat(sizes)


def _chosen(scores: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The best row of each word that is a reading."""
    real = scores.copy()
    real[starts[1:] - 1] = -np.inf
    best = np.flatnonzero(real == np.maximum.reduceat(real, starts[:-1]).repeat(np.diff(starts)))
    return best[best.searchsorted(starts[:-1])]


def _neighbours(batch: Batch, chosen: np.ndarray) -> np.ndarray:
    tags = np.where(batch.fixed[:, :1] > 0, batch.fixed, batch.tags[chosen])
    away, tag, names = zip(*NEIGHBOURS, strict=True)
    other = np.arange(len(tags))[:, None] + away
    within = other.clip(0, len(tags) - 1)
    beside = (other == within) & (batch.sentences[within] == batch.sentences[:, None])
    codes = tags[within, tag] * np.array([code(name) for name in names], np.uint32) * beside
    # What a person has confirmed deserves more trust, so it has weights of its own as well.
    sure = codes[:, :NEXT_DOOR] * (batch.fixed[within[:, :NEXT_DOOR], 0] > 0) * np.uint32(code("sure"))
    return np.hstack([codes, sure])
