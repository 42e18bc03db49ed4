"""The likeliest ways to read a word as prefixes, a stem and suffixes.

The model picks a stem, then the glosses outward from it on each side, then a stretch for each gloss.
"""

from collections.abc import Sequence
from itertools import accumulate
from math import exp
from typing import NamedTuple

from lexicon.glossing.counts import EDGE
from lexicon.glossing.morphemes import Morphemes, Option, by_chance
from lexicon.glossing.readings import PREFIX, STEM, SUFFIX, Reading, Unit
from lexicon.glossing.spelling import written

BEAM = 4
MARGIN = 7.0
"""A reading is dropped if it is this much less likely than the best, as a logarithm."""
FLOOR = exp(-MARGIN)

UNKNOWN_FLOOR = 0.01
"""An unknown stem is dropped if it is less likely than this, beside the best that is known."""
LONGEST_WORD = 60
MOST, MOST_UNKNOWN, MOST_NEAR = 8, 3, 4
UNKNOWN_STEM, UNKNOWN_LETTER = 0.05, 0.135
NEAR_STEM = 0.0003
"""No near match is likelier than this, to speak of."""


class Path(NamedTuple):
    chance: float
    reading: Reading
    stem: Option


Identity = tuple[tuple[str, ...], str, str]
Chain = tuple[float, float, tuple[Unit, ...], str]
"""Affixes out to the edge of the word: their chance after any stem, their chance but for the innermost's
being there, themselves, and the innermost's gloss."""
Found = tuple[float, Option, tuple[Unit, ...], tuple[Unit, ...]]


def identity(reading: Reading) -> Identity:
    """Homographs differ even where their glosses do not."""
    stem = reading.units[reading.stem]
    return reading.glosses, stem.entry, stem.sense


class Lattice:
    """Of one word. `parts` are its letters, or its morphemes if it is segmented."""

    def __init__(self, morphemes: Morphemes, parts: Sequence[str], segmented: bool) -> None:
        self._morphemes, self._segmented, self._size = morphemes, segmented, len(parts)
        loose = morphemes.shelf.spelling.loosened(parts)
        self._key, self._at = "".join(parts), [0, *accumulate(map(len, parts))]
        self._loose, self._loose_at = "".join(loose), [0, *accumulate(map(len, loose))]

    def paths(self, doubtful: bool) -> dict[Identity, Path]:
        """Best first. Near and unknown stems are tried only for a `doubtful` word."""
        if self._size > LONGEST_WORD:
            return {}
        rights = self._chains(SUFFIX)
        frames = [
            (left[0][0] * right[0][0], start, self._size - depth, left, right)
            for start, left in self._chains(PREFIX).items()
            for depth, right in rights.items()
            if (start + 1 == self._size - depth if self._segmented else start < self._size - depth)
        ]
        stems = [
            (chance * stem.chance, stem, left, right)
            for chance, start, end, left, right in frames
            for stem in self._stems(start, end)
        ]
        unknown = []
        if doubtful or not stems:
            best = max([stem[0] for stem in stems], default=0.0)
            gaps = []
            for chance, start, end, left, right in frames:
                key = self._key[self._at[start] : self._at[end]]
                own = UNKNOWN_STEM * UNKNOWN_LETTER ** (min(len(key), 6) if self._segmented else end - start)
                gaps.append((chance * own, own, key, left, right, chance))
            gaps.sort(key=by_chance, reverse=True)
            for rank, (likely, own, key, left, right, chance) in enumerate(gaps[:MOST_NEAR]):
                if rank < MOST_UNKNOWN:
                    unknown.append((likely, Option(own, Unit(written(key)), "unknown"), left, right))
                if chance * NEAR_STEM > best:
                    near = self._morphemes.nearly(key, self._segmented)
                    stems += [(chance * stem.chance, stem, left, right) for stem in near]
        found = self._best(stems, MOST)
        floor = max([path.chance for path in found.values()], default=0.0) * UNKNOWN_FLOOR
        found |= self._best([each for each in unknown if each[0] > floor], MOST_UNKNOWN)
        return dict(sorted(found.items(), key=lambda item: -item[1].chance))

    def _stems(self, start: int, end: int) -> Sequence[Option]:
        loose = self._loose[self._loose_at[start] : self._loose_at[end]]
        for keys in self._morphemes.stem_keys:
            if self._segmented or loose in keys:
                return self._morphemes.options(
                    STEM, self._key[self._at[start] : self._at[end]], self._segmented
                )
        return ()

    def _chains(self, role: int) -> dict[int, list[Chain]]:
        """The best chains of affixes, by how far from the word's edge they reach."""
        size, morphemes = self._size, self._morphemes
        first = morphemes.after_any_stem[role]
        found: dict[int, list[Chain]] = {0: [(first[EDGE], 1.0, (), EDGE)]}
        known, loose, loose_at = morphemes.affix_keys[role], self._loose, self._loose_at

        def extend(chains: list[Chain], options: Sequence[Option], into: list[Chain]) -> None:
            for emitted, unit, _, _ in options:
                after, here = morphemes.after_affix(role, unit.gloss), first[unit.gloss]
                for _, chance, units, outer in chains:
                    chance *= emitted * after[outer]
                    into.append((chance * here, chance, (unit, *units), unit.gloss))

        for depth in range(size):
            if not (chains := found.get(depth)):
                continue
            _prune(chains)
            if morphemes.silent[role] and not self._segmented:
                extend(chains[:2], morphemes.silent[role], chains)
                _prune(chains)
            for reach in range(depth + 1, min(depth + 2, size) if self._segmented else size):
                start, end = (depth, reach) if role == PREFIX else (size - reach, size - depth)
                if (whole := self._segmented or known.get(loose[loose_at[start] : loose_at[end]])) is None:
                    break
                key = self._key[self._at[start] : self._at[end]]
                if whole and (options := morphemes.options(role, key, self._segmented)):
                    extend(chains, options, found.setdefault(reach, []))
        return found

    def _best(
        self, stems: list[tuple[float, Option, list[Chain], list[Chain]]], most: int
    ) -> dict[Identity, Path]:
        """The best of each set of readings that say the same."""
        stems.sort(key=by_chance, reverse=True)
        found: list[Found] = []
        floor, after_stem = 0.0, self._morphemes.after_stem
        for likely, stem, left, right in stems[: 2 * most]:
            if likely * 10 < floor:
                break
            before = after_stem(PREFIX, stem.unit.gloss, stem.unit.pos)
            after = after_stem(SUFFIX, stem.unit.gloss, stem.unit.pos)
            for _, one, prefixes, inner in left:
                one *= stem.chance * before[inner]
                for _, other, suffixes, next_ in right:
                    if (chance := one * other * after[next_]) > floor:
                        found.append((chance, stem, prefixes, suffixes))
                        floor = max(floor, chance * FLOOR)
        found.sort(key=by_chance, reverse=True)
        paths: dict[Identity, Path] = {}
        for chance, stem, prefixes, suffixes in found:
            if len(paths) == most or chance < floor:
                break
            reading = Reading((*prefixes[::-1], stem.unit, *suffixes), len(prefixes))
            paths.setdefault(identity(reading), Path(chance, reading, stem))
        return paths


def _prune(chains: list[Chain]) -> None:
    if len(chains) > 1:
        chains.sort(key=by_chance, reverse=True)
        del chains[BEAM:]
        while chains[-1][0] < chains[0][0] * FLOOR:
            chains.pop()
