"""The likeliest ways to read a word as prefixes, a stem and suffixes.

The model picks a stem, then the glosses outward from it on each side, then a stretch for each gloss.
Scores are logarithms of its probabilities.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import log
from operator import itemgetter
from typing import Literal, NamedTuple

from lexicon.glossing.counts import ANY_AFFIX, ANY_STEM, EDGE, Counts, class_context, stem_context
from lexicon.glossing.near import Near
from lexicon.glossing.readings import PREFIX, ROLES, STEM, SUFFIX, Reading, Unit
from lexicon.glossing.shelf import Shelf
from lexicon.glossing.spelling import CACHED, written

BEAM = 6
MARGIN = 9.0
LONGEST_AFFIX = 10
LONGEST_WORD = 60
MOST, MOST_UNKNOWN, NEAR_STEMS = 10, 3, 3
# What each liberty costs.
LOOSELY, CUT, EDIT, MISPLACED, UNKNOWN_AFFIX = 2.0, 1.0, 4.0, 4.0, 14.0
UNKNOWN_STEM, UNKNOWN_LETTER = 3.0, 2.0
UNSEEN_PIECE = 0.3
"""What a morpheme counts for in a spelling that only the dictionary or a segmentation has."""

Source = Literal["text", "dictionary", "near", "unknown", "analyser", "translation"]
by_score = itemgetter(0)


class Option(NamedTuple):
    """A morpheme that a stretch can be."""

    score: float
    unit: Unit
    source: Source
    cost: float = 0.0


class Path(NamedTuple):
    score: float
    reading: Reading
    stem: Option


Chain = tuple[float, tuple[Unit, ...], str]
"""Affixes from the edge of the word: their score, themselves, and the gloss of the innermost."""


class Lattice:
    def __init__(self, counts: Counts, newer: Counts | None, shelf: Shelf, near: Sequence[Near]) -> None:
        self._counts, self._shelf, self._near = counts, shelf, near
        self.layers = [counts, newer] if newer else [counts]
        self._totals = [sum(counts.patterns.values()) + 1.0] * 3
        for role in ROLES:
            listed = len(shelf.trained.forms[role]) * UNSEEN_PIECE
            self._totals[role] += listed if role == STEM else listed + 2
        self._options = lru_cache(CACHED)(self._find)
        self._nearly = lru_cache(CACHED)(self._find_near)
        self._step = lru_cache(4 * CACHED)(self._find_step)
        self._shares = lru_cache(CACHED)(self._find_shares)
        self._silent = [
            [each for each in self._find(role, "", False) if self.spread(role, each.unit.gloss) > 2][:3]
            for role in ROLES
        ]

    def spread(self, role: int, gloss: str) -> int:
        return sum([counts.spread[role].get(gloss, 0) for counts in self.layers])

    def stems(self, key: str) -> list[Option]:
        return self._options(STEM, key, True)

    def paths(self, parts: Sequence[str], segmented: bool, doubtful: bool) -> list[Path]:
        """Best first. `parts` are letters, or whole morphemes if it is segmented.

        Near and unknown stems are tried only for a `doubtful` word.
        """
        if len(parts) > LONGEST_WORD:
            return []
        lefts, rights = (self._chains(role, parts, segmented) for role in (PREFIX, SUFFIX))
        known: list[Path] = []
        frames = []
        for start, left in lefts.items():
            for end, right in rights.items():
                if start < end and (not segmented or end == start + 1):
                    key = "".join(parts[start:end])
                    for stem in self._options(STEM, key, segmented):
                        known += self._around(stem, left, right)
                    frames.append((-UNKNOWN_STEM - UNKNOWN_LETTER * (end - start), key, left, right))
        unknown: list[Path] = []
        if doubtful or not known:
            frames.sort(key=lambda frame: -frame[0] - frame[2][0][0] - frame[3][0][0])
            floor = max((path.score for path in known), default=-1e9) - MARGIN
            for score, key, left, right in frames[:BEAM]:
                if score + left[0][0] + right[0][0] > floor:
                    unknown += self._around(Option(score, Unit(written(key)), "unknown"), left, right)
            sure = any(path.stem.source == "text" and path.score > floor + MARGIN - 1 for path in known)
            for _, key, left, right in frames[: 1 if sure else 2 * NEAR_STEMS]:
                for stem in self._nearly(key, segmented):
                    known += self._around(stem, left, right)
        found = _best(known, MOST) + _best(unknown, MOST_UNKNOWN)
        return sorted(found, key=by_score, reverse=True)

    def _around(self, stem: Option, left: list[Chain], right: list[Chain]) -> list[Path]:
        inner, step = stem_context(stem.unit.gloss), self._step
        kind = self._counts.classes.get(stem.unit.gloss) or stem.unit.pos
        lefts, rights = (
            sorted([(score + step(role, inner, kind, g), units) for score, units, g in chains], reverse=True)
            for role, chains in ((PREFIX, left), (SUFFIX, right))
        )
        return [
            Path(stem.score + one + other, Reading((*before[::-1], stem.unit, *after), len(before)), stem)
            for rank, (one, before) in enumerate(lefts[:4])
            for other, after in rights[: BEAM // (rank + 1)]
        ]

    def _chains(self, role: int, parts: Sequence[str], segmented: bool) -> dict[int, list[Chain]]:
        """The best chains of affixes from the word's edge to each place in it."""
        size, step = len(parts), self._step
        found: dict[int, list[Chain]] = {0: [(0.0, (), EDGE)]}

        def extended(chains: list[Chain], options: list[Option]) -> list[Chain]:
            return [
                (score + emitted + step(role, unit.gloss, None, outer), (unit, *units), unit.gloss)
                for emitted, unit, _, _ in options
                for score, units, outer in chains
            ]

        for depth in range(size):
            if not (chains := found.get(depth)):
                continue
            if not segmented:
                chains += extended(chains[:BEAM], self._silent[role])
            chains.sort(key=lambda chain: chain[0] + step(role, ANY_STEM, None, chain[2]), reverse=True)
            chains[:] = [chain for chain in chains[:BEAM] if chain[0] > chains[0][0] - MARGIN]
            for reach in range(depth + 1, min(depth + (1 if segmented else LONGEST_AFFIX) + 1, size)):
                stretch = parts[depth:reach] if role == PREFIX else parts[size - reach : size - depth]
                if options := self._options(role, "".join(stretch), segmented):
                    found.setdefault(reach, []).extend(extended(chains, options))
        return found if role == PREFIX else {size - depth: chains for depth, chains in found.items()}

    def _find(self, role: int, key: str, segmented: bool) -> list[Option]:
        found = self._spelt(role, key, self._shelf.spelling.loose(key), segmented)
        if segmented and not found:
            found = [
                Option(score - MISPLACED - 3 * (STEM in (role, other)), unit, source, MISPLACED)
                for other in ROLES
                for score, unit, source, _ in self._spelt(other, key, self._shelf.spelling.loose(key), True)
            ]
            if role != STEM:
                found.append(Option(-UNKNOWN_AFFIX, Unit(written(key)), "unknown"))
        return sorted(found, key=by_score, reverse=True)[: MOST if role == STEM else BEAM]

    def _spelt(self, role: int, key: str, loose: str, segmented: bool) -> list[Option]:
        found: dict[tuple[str, str, str], Option] = {}

        def add(spelt: str, unit: Unit, times: float, source: Source, cost: float) -> None:
            cost += LOOSELY * (spelt != key)
            total = self._totals[STEM] if role == STEM else self.spread(role, unit.gloss) + UNSEEN_PIECE
            option = Option(log(times / total) - cost, unit, source, cost)
            same = (unit.gloss, unit.entry, unit.sense) if role == STEM else (unit.gloss, "", "")
            if same not in found or found[same].score < option.score:
                found[same] = option

        for counts in self.layers:
            for spelt, unit, times in counts.pieces[segmented][role].get(loose, ()):
                add(spelt, unit, times or UNSEEN_PIECE, "text", 0)
        used = {(each.unit.entry, each.unit.sense) for each in found.values()}
        for book, number, spelt, cut in self._shelf.listed(role, loose):
            if (unit := book.unit(number, role)).gloss and (unit.entry, unit.sense) not in used:
                add(spelt, unit, UNSEEN_PIECE, "dictionary", CUT * cut)
        return list(found.values())

    def _find_near(self, key: str, segmented: bool) -> list[Option]:
        loose = self._shelf.spelling.loose(key)
        found = [
            Option(score + LOOSELY - EDIT * edits, unit, "near", cost - LOOSELY + EDIT * edits)
            for near in self._near
            for other, edits in near(loose)
            for score, unit, _, cost in self._spelt(STEM, "", other, segmented)
        ]
        return sorted(found, key=by_score, reverse=True)[:NEAR_STEMS]

    def _find_step(self, role: int, inner: str, kind: str | None, outer: str) -> float:
        """Witten-Bell smoothing, from all affixes down to those seen after this one morpheme."""
        if kind is not None:
            contexts = [ANY_STEM, class_context(kind), inner]
        else:
            contexts = [ANY_STEM] if inner == ANY_STEM else [ANY_AFFIX, inner]
        ending = 0.4 if contexts[0] == ANY_STEM else 0.8
        chance = ending if outer == EDGE else (1 - ending) * min(0.1, 4 / (self._totals[role]))
        for context in contexts:
            after, total = self._shares(role, context)
            if total:
                chance = (after.get(outer, 0) + len(after) * chance) / (total + len(after))
        return log(chance)

    def _find_shares(self, role: int, context: str) -> tuple[dict[str, int], int]:
        after = self._counts.follows[role].get(context, {})
        return after, sum(after.values())


def _best(paths: list[Path], most: int) -> list[Path]:
    """The best of each set that say the same."""
    paths.sort(key=by_score, reverse=True)
    found: dict[tuple[object, ...], Path] = {}
    for path in paths:
        if len(found) == most or path.score < paths[0].score - MARGIN:
            break
        found.setdefault(identity(path.reading), path)
    return list(found.values())


def identity(reading: Reading) -> tuple[object, ...]:
    """Homographs differ even where their glosses do not."""
    stem = reading.units[reading.stem]
    return reading.glosses, stem.entry, stem.sense
