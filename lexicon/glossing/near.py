"""Finding the stems that are spelt almost like a stretch of a word."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

SHORTEST = 3
TWO_EDITS_FROM = 6
MOST = 4


class Near:
    def __init__(self, *keys: Iterable[str]) -> None:
        self._keys = keys

    @cached_property
    def _ends(self) -> dict[str, list[str]]:
        """One edit leaves a key's start or its end as it was."""
        found = defaultdict(list)
        for key in dict.fromkeys(key for keys in self._keys for key in keys):
            if len(key) >= SHORTEST - 1 and " " not in key:
                found[key[:2] + "-"].append(key)
                found["-" + key[-3:]].append(key)
        return found

    def __call__(self, key: str) -> list[tuple[str, int]]:
        """Other keys, each with its number of edits."""
        if len(key) < SHORTEST:
            return []
        among = self._ends.get(key[:2] + "-", []) + self._ends.get("-" + key[-3:], [])
        edits = 1 + (len(key) >= TWO_EDITS_FROM)
        found = process.extract(key, among, scorer=Levenshtein.distance, score_cutoff=edits, limit=2 * MOST)
        return list({other: int(distance) for other, distance, _ in found if distance}.items())[:MOST]
