"""Translations that are only a copy of their source, or too long or short to say the same."""

from collections.abc import Sequence
from typing import Self

import msgspec
import numpy as np
from rapidfuzz import fuzz, process, utils

from lexicon.formats.limits import MAX_TEXT
from lexicon.screening.reasons import Reason, unreadable, verdicts

COPY = 85
"""Of 100, how alike two sides are spelt if one is a copy."""
NAME = 3
"""So few words can be the same in both languages, if each has a capital or is a number."""
ENOUGH = 30
CUSHION = 20
"""Characters added to both sides, since short sentences' lengths vary most."""
LEAST_RATIO, UNKNOWN_RATIO = 1.6, 4.0
RARE = 0.01


class Lengths(msgspec.Struct):
    """The least and most that the logarithm of a translation's length over its source's may be."""

    least: float = -float(np.log(UNKNOWN_RATIO))
    most: float = float(np.log(UNKNOWN_RATIO))

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, str]]) -> Self:
        if len(pairs) < ENOUGH:
            return cls()
        low, lower, middle, upper, high = np.quantile(_ratios(pairs), [RARE, 0.25, 0.5, 0.75, 1 - RARE])
        # The quartiles bound what misaligned pairs among the accepted can do to the rare quantiles.
        widest, least = 2.2 * (upper - lower), np.log(LEAST_RATIO)
        reach = [max(least, min(widest, abs(end - middle))) for end in (low, high)]
        return cls(float(middle - reach[0]), float(middle + reach[1]))

    def judge(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        ratios = _ratios(pairs)
        odd = (ratios < self.least) | (ratios > self.most)
        found = verdicts({Reason.COPIED: copies(pairs), Reason.LENGTH: odd})
        return found | unreadable([translation for _, translation in pairs])


def copies(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    texts, translations = ([pair[side][:MAX_TEXT] for pair in pairs] for side in (0, 1))
    alike = process.cpdist(
        texts, translations, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=COPY
    )
    copied = [score > 0 and not _is_name(text) for score, text in zip(alike.tolist(), texts, strict=True)]
    return np.array(copied, bool)


def _ratios(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    return np.log([(len(translation) + CUSHION) / (len(text) + CUSHION) for text, translation in pairs])


def _is_name(text: str) -> bool:
    words = text.split(maxsplit=NAME)
    return len(words) <= NAME and all(word[0].isupper() or word[0].isdigit() for word in words)
