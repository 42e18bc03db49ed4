"""Which morphemes a stretch of a word can be, and how likely each is to follow another."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from math import exp
from operator import itemgetter
from typing import Literal, NamedTuple

from lexicon.glossing.counts import ANY_AFFIX, ANY_STEM, EDGE, Counts, class_context, stem_context
from lexicon.glossing.near import Near
from lexicon.glossing.readings import PREFIX, ROLES, STEM, Unit
from lexicon.glossing.shelf import Shelf
from lexicon.glossing.spelling import CACHED, written

LONGEST_AFFIX = 12
MOST_STEMS, MOST_AFFIXES, MOST_NEAR, MOST_SILENT = 10, 6, 3, 2
# What each liberty costs, as a logarithm.
LOOSELY, MISPLACED, UNKNOWN_AFFIX = 2.0, 4.0, 14.0
UNSEEN = 0.3
"""What a morpheme counts for in a spelling that only the dictionary or a segmentation has."""

Source = Literal["text", "dictionary", "analyser", "near", "translation", "unknown"]
by_chance = itemgetter(0)


class Option(NamedTuple):
    chance: float
    """Of a stem; or, for an affix, of this stretch given its gloss."""
    unit: Unit
    source: Source
    cost: float = 0.0


class Next(dict[str, float]):
    """The chance of each gloss coming next: Witten-Bell smoothing, worked out as it is asked for."""

    def __init__(self, seen: dict[str, int], wider: "Next | float") -> None:
        self._seen, self._wider, self._total = seen, wider, sum(seen.values()) + len(seen)

    def __missing__(self, gloss: str) -> float:
        chance = self._wider if isinstance(self._wider, float) else self._wider[gloss]
        if self._seen:
            chance = (self._seen.get(gloss, 0) + len(self._seen) * chance) / self._total
        self[gloss] = chance
        return chance


class Morphemes:
    def __init__(self, layers: Sequence[Counts], shelf: Shelf, near: Sequence[Near]) -> None:
        """`layers` are the counts of the trained text, then those of any corrections."""
        self.layers, self.shelf, self._near = layers, shelf, near
        self._totals = [sum(layers[0].patterns.values()) + 2 + UNSEEN * len(x) for x in shelf.trained.forms]
        self.stem_keys = self._keys(STEM)
        self.affix_keys = [self._begun(role) if role != STEM else {} for role in ROLES]
        self.options = lru_cache(CACHED)(self._options)
        self.nearly = lru_cache(CACHED)(self._nearly)
        self.after_stem = lru_cache(CACHED)(self._after_stem)
        self.after_affix = lru_cache(CACHED)(self._after_affix)
        self._after_class = lru_cache(CACHED)(self._class)
        self.after_any_stem = [self._widest(role, ANY_STEM, 0.4) for role in ROLES]
        self._after_any_affix = [self._widest(role, ANY_AFFIX, 0.8) for role in ROLES]
        self.silent = [self._silent(role) for role in ROLES]

    def spread(self, role: int, gloss: str) -> int:
        return self.layers[0].spread[role].get(gloss, 0)

    def _keys(self, role: int) -> list[Collection[str]]:
        """What holds all the loose keys that written words have options for."""
        tables: list[Collection[str]] = [counts.pieces[False][role] for counts in self.layers]
        return [table for table in (*tables, *self.shelf.tables(role)) if table]

    def _begun(self, role: int) -> dict[str, bool]:
        """Each affix's key as far as it has been read from the word's edge, and whether that is all of it."""
        keys = [key for table in self._keys(role) for key in table if len(key) <= LONGEST_AFFIX]
        begun = (key[:size] if role == PREFIX else key[-size:] for key in keys for size in range(1, len(key)))
        return dict.fromkeys(begun, False) | dict.fromkeys([*keys, ""], True)

    def _silent(self, role: int) -> list[Option]:
        """The affixes that are often not written at all."""
        often = {unit.gloss for _, unit, times in self.layers[0].pieces[False][role].get("", ()) if times > 3}
        return [each for each in self.options(role, "", False) if each.unit.gloss in often][:MOST_SILENT]

    def _options(self, role: int, key: str, segmented: bool) -> list[Option]:
        """Best first. In a word that comes segmented, a morpheme may be out of its place, or unknown."""
        loose = self.shelf.spelling.loose(key)
        found = self._spelt(role, key, loose, segmented)
        if segmented and not found:
            found = [
                Option(chance * exp(-MISPLACED - 3 * (STEM in (role, other))), unit, source, MISPLACED)
                for other in ROLES
                for chance, unit, source, _ in self._spelt(other, key, loose, True)
            ]
            if role != STEM:
                found.append(Option(exp(-UNKNOWN_AFFIX), Unit(written(key)), "unknown"))
        return sorted(found, key=by_chance, reverse=True)[: MOST_STEMS if role == STEM else MOST_AFFIXES]

    def _spelt(self, role: int, key: str, loose: str, segmented: bool) -> list[Option]:
        listed: list[tuple[str, Unit, float, Source, float]] = [
            (spelt, unit, times or UNSEEN, "text", 0)
            for counts in self.layers
            for spelt, unit, times in counts.pieces[segmented][role].get(loose, ())
        ]
        if entries := self.shelf.listed(role, loose):
            used = {unit[3:] for _, unit, *_ in listed}
            listed += [
                (spelt, unit, UNSEEN, "dictionary", cut)
                for book, number, spelt, cut in entries
                if (unit := book.unit(number, role)).gloss and unit[3:] not in used
            ]
        found: dict[object, Option] = {}
        for spelt, unit, times, source, cost in listed:
            cost += LOOSELY * (spelt != key)
            total = self._totals[STEM] if role == STEM else max(self.spread(role, unit.gloss), times)
            chance = times / total * exp(-cost)
            same = (unit.gloss, unit[3:]) if role == STEM else unit.gloss
            if same not in found or found[same].chance < chance:
                found[same] = Option(chance, unit, source, cost)
        return list(found.values())

    def _nearly(self, key: str, segmented: bool) -> list[Option]:
        loose = self.shelf.spelling.loose(key)
        found = [
            Option(chance * exp(-edits), unit, "near", cost + edits)
            for near in self._near
            for other, edits in near(loose)
            for chance, unit, _, cost in self._spelt(STEM, other, other, segmented)
        ]
        return sorted(found, key=by_chance, reverse=True)[:MOST_NEAR]

    def _narrowed(self, role: int, context: str, wider: Next) -> Next:
        seen = self.layers[0].follows[role].get(context)
        return Next(seen, wider) if seen else wider

    def _widest(self, role: int, context: str, ending: float) -> Next:
        unseen = Next({}, (1 - ending) * min(0.1, 4 / self._totals[role]))
        unseen[EDGE] = ending
        return self._narrowed(role, context, unseen)

    def _class(self, role: int, name: str) -> Next:
        return self._narrowed(role, class_context(name), self.after_any_stem[role])

    def _after_stem(self, role: int, gloss: str, pos: str) -> Next:
        if not gloss:
            return self.after_any_stem[role]
        name = self.layers[0].classes.get(gloss) or pos
        return self._narrowed(role, stem_context(gloss), self._after_class(role, name))

    def _after_affix(self, role: int, gloss: str) -> Next:
        return self._narrowed(role, gloss, self._after_any_affix[role])
