"""How alike two languages look in writing, whatever their scripts."""

import math
from collections import Counter
from collections.abc import Sequence

import regex
from anyascii import anyascii

from workbench.writing.romanising import romanised

RELATED = 0.45
"""Of 24 languages in SIB-200, close relatives score above this, and distant or unrelated ones below."""
SAMPLE = 100_000
"""Characters."""
LENGTH = 4
LEAST_WITHIN = 0.4
WORD = regex.compile(r"[a-z]+")


class Profile:
    """The frequencies of four-letter sequences, in each half of a sample of text.

    Letters are reduced to ASCII, since neighbours often spell one sound differently or mark tone or not.
    """

    def __init__(self, lines: Sequence[str]) -> None:
        sample = lines[:: 1 + sum(map(len, lines)) // SAMPLE]
        words = WORD.findall(anyascii(romanised(" ".join(sample))).lower().replace("'", ""))
        self.halves = [_roots(words[: len(words) // 2]), _roots(words[len(words) // 2 :])]

    def similarity(self, other: "Profile") -> float:
        """From 0 to 1: the overlap between the two, as a share of that between each one's own halves.

        A small sample overlaps little even with its own language, and the division makes up for that.
        """
        between = sum(_overlap(ours, theirs) for ours in self.halves for theirs in other.halves) / 4
        within = math.sqrt(_overlap(*self.halves) * _overlap(*other.halves))
        # A few words overlap only by chance, which must not be scaled up into kinship.
        return min(between / max(within, LEAST_WITHIN), 1.0)


def _roots(words: list[str]) -> dict[str, float]:
    counts = Counter[str]()
    for word, count in Counter(words).items():
        spaced = f" {word} "
        for start in range(len(spaced) - LENGTH + 1):
            counts[spaced[start : start + LENGTH]] += count
    total = counts.total()
    return {sequence: math.sqrt(count / total) for sequence, count in counts.items()}


def _overlap(one: dict[str, float], other: dict[str, float]) -> float:
    """The Bhattacharyya coefficient."""
    return sum(root * other.get(sequence, 0) for sequence, root in one.items())
