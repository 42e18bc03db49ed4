"""Finding the stems that are spelt almost like a stretch of a word: alternations, and slips of typing."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import regex
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from workbench.writing.proposing import VOWELS

SHORTEST, TWO_EDITS_FROM = 3, 7
MOST = 4
# What an edit costs, as a logarithm.
VOWEL, CONSONANT = 2.5, 5.0
NO_VOWELS = dict.fromkeys(map(ord, VOWELS + "ıәөүієαεηιουω"))
VOWEL_SIGN = regex.compile(r"\p{M}")


def _consonants(key: str) -> str:
    left = key.translate(NO_VOWELS)
    return left if left.isalpha() else VOWEL_SIGN.sub("", left)


class Near:
    def __init__(self, *keys: Iterable[str]) -> None:
        self._keys = keys

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        """By their consonants, their starts and their ends: one edit leaves one of the last two as it was."""
        found = defaultdict(list)
        for key in dict.fromkeys(key for keys in self._keys for key in keys if " " not in key):
            for group in ("=" + _consonants(key), key[:2] + "-", "-" + key[-3:]):
                found[group].append(key)
        return found

    def __call__(self, key: str) -> list[tuple[str, float]]:
        """Other loose keys, each with the cost of its edits."""
        groups = self._groups
        if len(key) < SHORTEST or not groups:
            return []
        # Stems change most at their ends.
        among = groups.get(key[:2] + "-", []) + (
            groups.get("-" + key[-3:], []) if len(key) > SHORTEST else []
        )
        found = _closest(key, among, 1 + (len(key) >= TWO_EDITS_FROM), CONSONANT)
        found |= _closest(key, groups.get("=" + _consonants(key), []), 1 + (len(key) > SHORTEST), VOWEL)
        return sorted(found.items(), key=lambda item: item[1])[:MOST]


def _closest(key: str, among: list[str], edits: int, cost: float) -> dict[str, float]:
    found = process.extract(key, among, scorer=Levenshtein.distance, score_cutoff=edits, limit=2 * MOST)
    return {other: distance * cost for other, distance, _ in found if distance}
