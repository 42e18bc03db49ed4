"""How far a line may differ from the accepted text of its writing system and dialect."""

from math import inf
from typing import Self

import msgspec
import numpy as np

from lexicon.screening.reasons import Reason, verdicts
from lexicon.screening.shapes import FEW_REPEATS

RARE = 0.005
"""Each count may be as high as in all but this share of the accepted lines."""
SETTLED = 200
"""Characters. Past so many, a line's gain varies more with its subject than by chance."""
REACH = 2.6
"""How many spreads below the usual gain the limit lies."""
SURE = 1 / 3
"""A line with this share of the usual gain passes, however uniform the accepted text is."""
EVERY_LETTER = 100
"""Fewer lines may well lack a letter of the language."""
GARBLE = 30
FAR = 6
"""In distances from the median to the upper quartile."""
MOST_WORDS = 3
"""A line with so many words is never too short."""


class Limits(msgspec.Struct):
    """The defaults drop only what is wrong in any language."""

    foreign: float = 0.4
    strays: float = inf
    lookalikes: float = 0
    repeats: float = FEW_REPEATS
    symbols: float = 0.35
    words: float = 1
    garble: float = inf
    usual: float = 0
    """The median gain."""
    spread: float = 0
    """Of the gain, on a line of one character. With none, language is not judged."""

    @classmethod
    def learn(cls, measures: np.ndarray) -> Self:
        """From accepted lines, each measured by a reader that had not seen it."""
        limits = cls(strays=int(len(measures) < EVERY_LETTER), garble=GARBLE)
        for name in ("foreign", "strays", "lookalikes", "repeats", "symbols", "garble"):
            values = np.nan_to_num(measures[name], posinf=0)
            setattr(
                limits, name, max(getattr(limits, name), float(np.quantile(values, 1 - RARE, method="lower")))
            )
        # Where digits mark tones, the usual line is near the limit, and those past it were never accepted.
        middle, upper = np.quantile(np.nan_to_num(measures["symbols"], posinf=0), [0.5, 0.75])
        limits.symbols = max(limits.symbols, float(middle + FAR * (upper - middle)))
        limits.words = min(MOST_WORDS, max(1, float(np.quantile(measures["words"], RARE, method="higher"))))
        limits.usual = float(np.median(measures["gain"]))
        below = (limits.usual - measures["gain"]) / _scale(measures)
        limits.spread = max(float(np.quantile(np.abs(below), 0.68)), 0.1)
        return limits

    def margin(self, measures: np.ndarray) -> np.ndarray:
        """By how many spreads each line's gain is over the least that passes as the language."""
        spread = self.spread * _scale(measures)
        least = np.minimum(self.usual - REACH * spread, SURE * self.usual)
        return (measures["gain"] - least) / spread if self.spread else np.zeros(len(measures))

    def judge(self, measures: np.ndarray) -> np.ndarray:
        script = measures["foreign"] > self.foreign
        return verdicts(
            {
                Reason.SCRIPT: script,
                Reason.LANGUAGE: (self.margin(measures) < 0) & ~script,
                Reason.ALPHABET: (measures["strays"] > self.strays) & ~script,
                Reason.LOOKALIKE: (measures["lookalikes"] > self.lookalikes) & ~script,
                Reason.REPEATS: measures["repeats"] > self.repeats,
                Reason.SYMBOLS: measures["symbols"] > self.symbols,
                Reason.SHORT: measures["words"] < self.words,
                Reason.UNLIKELY: (measures["garble"] > self.garble) & ~script,
            }
        )


def _scale(measures: np.ndarray) -> np.ndarray:
    return np.sqrt(1 / measures["evidence"] + 1 / SETTLED)
