"""Recognising a known sentence inside other text, though it was cut short, lengthened or partly respelt."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import regex

from workbench.writing.text import DISTINCTIVE_BYTES, letters

RUN = 6
SHARE = 0.7
FEWEST_BYTES = 24
LINE = regex.compile(r"[\n\t|]+")
PUNCTUATION = regex.compile(r"[[\p{P}\p{S}]--[\-=~]]+", regex.V1)


def _runs(key: str) -> set[str]:
    return {key[start : start + RUN] for start in range(len(key) - RUN + 1)}


class Overlap:
    """Compares runs of letters, so that spacing, hyphens between morphemes and tone marks do not count."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._keys = set(map(letters, texts)) - {""}
        self._sizes: list[int] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        for key in self._keys:
            if len(key.encode()) >= FEWEST_BYTES and (runs := _runs(key)):
                for run in runs:
                    self._holders[run].append(len(self._sizes))
                self._sizes.append(len(runs))

    def found_in(self, text: str) -> bool:
        """A sentence too short to tell from chance counts only where it stands by itself."""
        if not self._keys:
            return False
        for line in LINE.split(text):
            clauses = (key for key in map(letters, PUNCTUATION.split(line)) if key in self._keys)
            if any(len(key.encode()) >= DISTINCTIVE_BYTES for key in clauses):
                return True
            if (key := letters(line)) in self._keys and (len(line.split()) > 1 or line == text):
                return True
        runs = _runs(key := letters(text))
        shared = Counter(holder for run in runs for holder in self._holders.get(run, ()))
        # A text that is mostly a piece of a known sentence gives that piece away.
        piece = len(runs) if len(key.encode()) >= FEWEST_BYTES else float("inf")
        return any(count >= SHARE * min(self._sizes[holder], piece) for holder, count in shared.items())
