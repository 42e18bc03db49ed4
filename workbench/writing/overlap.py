"""Recognising a known sentence inside other text, though it was cut short, lengthened or partly respelt."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

import regex
from rapidfuzz import fuzz

from workbench.writing.text import DISTINCTIVE_BYTES, letters

RUN = 6
SHARE = 0.7
"""Of a sentence's runs. A text that has this many holds it."""
HINT = 0.15
"""A text that has this many is compared letter by letter, since one changed letter spoils several runs."""
ALIKE = 90
FEWEST_BYTES = 24
"""In a sentence that is found though it is both respelt and inside a longer text."""
FEWEST_WHOLE = 16
"""In one that is found if it is only one or the other."""
LINE = regex.compile(r"[\n\t|]+")
PUNCTUATION = regex.compile(r"[[\p{P}\p{S}]--[\-=~]]+", regex.V1)
# Books print a phrase's role as a subscript, which copying turns into capitals on the end of the word.
LABEL = regex.compile(r"(?<=[\p{Ll}\p{M}])[A-Z]{2,}\b")
PHONETIC_TYPE = {"ɡ": "g", "ɑ": "a", "ı": "i", "ǝ": "ə"}


def _key(text: str) -> str:
    key = letters(LABEL.sub("", text))
    for printed, plain in PHONETIC_TYPE.items():
        key = key.replace(printed, plain)
    return key


def _runs(key: str) -> set[str]:
    return {key[start : start + RUN] for start in range(len(key) - RUN + 1)}


class Overlap:
    """Compares runs of letters, so that spacing, hyphens between morphemes and tone marks do not count."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._keys = set(map(_key, texts)) - {""}
        self._sizes: dict[str, int] = {}
        self._holders: dict[str, list[str]] = defaultdict(list)
        for key in self._keys:
            if len(key.encode()) >= FEWEST_WHOLE and (runs := _runs(key)):
                for run in runs:
                    self._holders[run].append(key)
                self._sizes[key] = len(runs)

    def found_in(self, text: str) -> bool:
        """A sentence too short to tell from chance counts only where it stands by itself."""
        if not self._keys:
            return False
        lines = []
        for line in LINE.split(text):
            clauses = list(map(_key, PUNCTUATION.split(line)))
            if any(len(key.encode()) >= DISTINCTIVE_BYTES for key in self._keys.intersection(clauses)):
                return True
            lines.append("".join(clauses))
            if lines[-1] in self._keys and (len(line.split()) > 1 or line == text):
                return True
        runs = _runs(key := "".join(lines))
        shared = Counter(chain.from_iterable(map(self._holders.__getitem__, self._holders.keys() & runs)))
        # A text that is mostly a piece of a known sentence gives that piece away.
        piece = len(runs) if len(key.encode()) >= FEWEST_BYTES else float("inf")
        for known, count in shared.items():
            if count < HINT * min(self._sizes[known], piece):
                continue
            if len(known.encode()) >= FEWEST_BYTES and (
                count >= SHARE * min(self._sizes[known], piece)
                or (len(key) > len(known) and fuzz.partial_ratio(known, key, score_cutoff=ALIKE))
            ):
                return True
            if known in key or any(fuzz.ratio(known, line, score_cutoff=ALIKE) for line in lines):
                return True
        return False
