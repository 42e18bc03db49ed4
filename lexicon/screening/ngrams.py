"""A character language model of words, kept as one weight for each sequence of symbols."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from lexicon.screening.block import GAP, Coded

ORDER, BITS = 4, 12
DISCOUNT = 0.9
DAMPING = 0.5
"""A word counts by this power of its frequency, so that one topic's words do not rule."""
ROOM = 4
"""The lookup table has 2 to this power slots for each sequence."""
SPREAD = np.uint64(0x9E3779B97F4A7C15)


def sequences(symbols: np.ndarray) -> Iterator[np.ndarray]:
    """For each length from 2, a number for the sequence that ends at each place."""
    keys = wide = symbols.astype(np.uint64)
    for _ in range(1, ORDER):
        longer = wide.copy()
        longer[1:] |= keys[:-1] << BITS
        yield (keys := longer)


class Spelling(msgspec.Struct, dict=True):
    """Interpolated absolute discounting. A word's *gain* is the sum of its sequences' weights.

    The gain is the bits that the model saves over the letters' frequencies alone. Unlike a probability, it
    does not favour a foreign word for being made of common letters. A weight is what its sequence adds to
    the next shorter one, less what backing off from it costs.
    """

    singles: list[float]
    per_word: float
    keys: bytes
    weights: bytes

    @classmethod
    def learn(cls, words: Counter[str], symbol_count: int) -> Self:
        text = chr(GAP).join(["", *words, ""])
        symbols = np.frombuffer(text.encode("utf-16-le"), np.uint16)
        counts = np.repeat(np.array(list(words.values())) ** DAMPING, [len(word) + 1 for word in words])
        counts = np.concatenate([[0], counts])
        seen = np.bincount(symbols, counts, symbol_count) + 0.5
        keys, chances = np.arange(symbol_count, dtype=np.uint64), seen / seen.sum()
        every_key, weights, uses = [keys], [np.zeros(symbol_count)], list[np.ndarray]()
        within = counts > 0
        for length, found in enumerate(sequences(symbols), 2):
            longer, which = np.unique(found[within], return_inverse=True)
            count = np.bincount(which, counts[within])
            context = np.searchsorted(keys, longer >> BITS)
            shorter = chances[np.searchsorted(keys, longer & ((1 << BITS * (length - 1)) - 1))]
            totals = np.bincount(context, count, len(keys))
            left = np.ones(len(keys))
            np.divide(DISCOUNT * np.bincount(context, minlength=len(keys)), totals, left, where=totals > 0)
            backed = left[context] * shorter
            keys, chances = longer, (count - DISCOUNT) / totals[context] + backed
            weights[-1] += np.log2(left)
            every_key, weights, uses = (
                [*every_key, keys],
                [*weights, np.log2(chances / backed)],
                [*uses, count],
            )
            within = np.concatenate([[False], within[:-1] & (symbols[:-1] != GAP)])
        per_word, weights[0][GAP] = weights[0][GAP], 0
        rarest_first = np.argsort(np.concatenate(uses), kind="stable")
        return cls(
            weights[0].tolist(),
            float(per_word),
            np.concatenate(every_key[1:])[rarest_first].astype("<u8").tobytes(),
            np.concatenate(weights[1:])[rarest_first].astype("<f4").tobytes(),
        )

    def gains(self, coded: Coded) -> np.ndarray:
        """Of each word, with its end."""
        singles, keys, weights, shift = self._table
        total = singles.take(coded.symbols)
        for found in sequences(coded.symbols):
            slots = ((found * SPREAD) >> shift).view(np.int64)
            total += weights.take(slots) * (keys.take(slots) == found)
        return np.add.reduceat(total, coded.word_starts) + self.per_word

    @cached_property
    def _table(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
        """Where two sequences want one slot the rarer is forgotten, which befalls one in 30 or fewer."""
        listed = np.frombuffer(self.keys, "<u8")
        bits = len(listed).bit_length() + ROOM
        slots = (listed * SPREAD) >> (64 - bits)
        keys, weights = np.zeros(1 << bits, np.uint64), np.zeros(1 << bits, np.float32)
        keys[slots], weights[slots] = listed, np.frombuffer(self.weights, "<f4")
        return np.array(self.singles, np.float32), keys, weights, 64 - bits
