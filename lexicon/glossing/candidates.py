"""All the readings of a word that are worth ranking, from text, dictionary and analyser."""

from functools import lru_cache
from math import log, log1p
from typing import NamedTuple

from lexicon.glossing.analysers import Analyser
from lexicon.glossing.counts import pattern
from lexicon.glossing.features import code
from lexicon.glossing.lattice import FLOOR, MARGIN, Identity, Lattice, identity
from lexicon.glossing.morphemes import Morphemes, Source
from lexicon.glossing.readings import PREFIX, STEM, SUFFIX, Reading, Unit, is_grammatical
from lexicon.glossing.spelling import CACHED, clusters, exact, terms, written

MOST_SEEN = 10
WELL_KNOWN = 4
"""A word that was seen this often is not segmented anew."""
NEW_FOR_KNOWN = 0.05
"""One seen less often has others that are at least this likely, beside the likeliest."""


class Candidate(NamedTuple):
    reading: Reading
    source: Source
    values: tuple[float, ...]
    """In the order of `OF_READING`."""
    tags: tuple[int, ...]
    """In the order of `TAGS`."""
    said: tuple[str, ...]
    """The words of its stem's gloss, unless that is a category."""
    senses: tuple[tuple[str, ...], ...]
    """The words of each meaning that the dictionary gives its stem."""


@lru_cache(CACHED)
def tags(glosses: tuple[str, ...], stem: int) -> tuple[int, ...]:
    return (
        code("-".join(glosses)),
        code("s" + glosses[stem]),
        code("p" + pattern(glosses, stem)),
        code("f" + glosses[0]) if stem else 0,
        code("l" + glosses[-1]) if stem < len(glosses) - 1 else 0,
        code("l" + glosses[stem + 1]) if stem < len(glosses) - 2 else 0,
    )


class Candidates:
    def __init__(self, morphemes: Morphemes, analyser: Analyser | None) -> None:
        self._morphemes, self._shelf, self._analyser = morphemes, morphemes.shelf, analyser
        self._affixes = lru_cache(CACHED)(self._of_affixes)
        self.of = lru_cache(CACHED)(self._of)

    def _of(self, key: str, segmented: bool) -> list[Candidate]:
        """At least one, and the likeliest first. A segmented key is as `segments_key` makes it."""
        parts = key.split("\0") if segmented else clusters(key)
        seen = self._seen(key, parts, segmented)
        total, loosely = sum([each[1] for each in seen.values()]), sum([each[2] for each in seen.values()])
        settled = total >= WELL_KNOWN
        paths = {} if settled else Lattice(self._morphemes, parts, segmented).paths(doubtful=not total)
        chances = [path.chance for path in paths.values()] or [1.0]
        best, mass = chances[0], sum(chances)
        analysed = {} if segmented or not self._analyser else self._analysed(written(key), self._analyser)
        lemmas = {reading.units[reading.stem][1:] for reading in analysed.values()}
        readings = {same: each[0] for same, each in seen.items()}
        for same, reading in analysed.items():
            readings.setdefault(same, reading)
        for same, path in paths.items():
            if not total or path.chance > best * NEW_FOR_KNOWN or path.stem.source == "dictionary":
                readings.setdefault(same, path.reading)
        for reading in (
            self._other_senses(next(iter(seen.values()))[0]) if seen and self._shelf.tables(STEM) else ()
        ):
            readings.setdefault(identity(reading), reading)
        if not readings:
            bare = Reading(tuple(Unit(written(part)) for part in (parts if segmented else [key])), 0)
            readings[identity(bare)] = bare
        counts, candidates = self._morphemes.layers[0], []
        of_word = log1p(total) / 3, not total, not total + loosely
        for same, reading in readings.items():
            (units, at), glosses = reading, same[0]
            stem = units[at]
            _, times, alike = seen.get(same, (reading, 0, 0))
            source: Source = "text" if same in seen else "analyser" if same in analysed else "dictionary"
            chance, cost = best * (FLOOR if paths and same not in analysed else 1), 0.0
            if found := paths.get(same):
                chance, cost = found.chance, found.stem.cost
                source = source if same in seen or same in analysed else found.stem.source
            source = source if stem.gloss or source == "analyser" else "unknown"
            spread, unknown, unseen = self._affixes((*glosses[:at], "", *glosses[at + 1 :]), at)
            values = (
                times > 0,
                log1p(times),
                times / (total + 1),
                log1p(alike),
                0 if times else log1p(total),
                max(log(chance / best) / MARGIN, -2),
                chance / mass if found else 0,
                log(chance) / (len(key) + 3) / 2,
                len(units) / 3,
                len(stem.form) / len(key),
                log1p(counts.spread[STEM].get(stem.gloss, 0)) / 3,
                spread,
                cost / 4,
                source == "dictionary",
                source == "near",
                source == "unknown",
                same in analysed,
                stem[1:] in lemmas,
                unknown,
                unseen,
                bool(stem.entry),
                not is_grammatical(stem.gloss),
                *of_word,
            )
            candidates.append(self.candidate(reading, source, values))
        return candidates

    def _of_affixes(self, glosses: tuple[str, ...], stem: int) -> tuple[float, int, int]:
        """How many words have just these affixes, how many are unknown, and how many are in no text."""
        counts = self._morphemes.layers[0]
        sides = ((PREFIX, glosses[:stem]), (SUFFIX, glosses[stem + 1 :]))
        unseen = sum(gloss not in counts.spread[role] for role, side in sides for gloss in side)
        return log1p(counts.patterns.get(pattern(glosses, stem), 0)) / 3, glosses.count("") - 1, unseen

    def candidate(self, reading: Reading, source: Source, values: tuple[float, ...]) -> Candidate:
        stem = reading.units[reading.stem]
        said = () if is_grammatical(stem.gloss) and len(stem.gloss) > 1 else terms(stem.gloss)
        senses = self._shelf.terms(stem.entry, stem.sense) if stem.entry else ()
        return Candidate(reading, source, values, tags(reading.glosses, reading.stem), said, senses)

    def _seen(self, key: str, parts: list[str], segmented: bool) -> dict[Identity, tuple[Reading, int, int]]:
        """Each reading that the word has had, with how often it had it as spelt, and spelt loosely."""
        found: dict[Identity, tuple[Reading, int, int]] = {}
        loose = self._shelf.spelling.loose(key)
        for counts in self._morphemes.layers:
            for spelt, reading, times in counts.words[segmented].get(loose, ()):
                if not segmented or len(reading.units) == len(parts):
                    first, exactly, loosely = found.get(same := identity(reading), (reading, 0, 0))
                    if spelt == key:
                        found[same] = first if exactly else reading, exactly + times, loosely
                    else:
                        found[same] = first, exactly, loosely + times
        return dict(sorted(found.items(), key=lambda item: (-item[1][1], -item[1][2]))[:MOST_SEEN])

    def _other_senses(self, reading: Reading) -> list[Reading]:
        """The dictionary's other senses of the stem, and its homographs, however well the word is known."""
        stem = self._shelf.linked(reading.units[reading.stem], STEM)
        listed = self._shelf.listed(STEM, self._shelf.spelling.key(stem.bare))
        units = [
            book.unit(number, STEM)
            for book, number, key, cut in listed
            if not cut and key == exact(stem.bare)
        ]
        return [reading.with_stem(unit) for unit in units[:MOST_SEEN] if unit.gloss and unit[3:] != stem[3:]]

    def _analysed(self, word: str, analyser: Analyser) -> dict[Identity, Reading]:
        found: dict[Identity, Reading] = {}
        for parse in analyser.parses(word):
            stems = [
                each.unit for each in self._morphemes.options(STEM, exact(parse.lemma), True) if not each.cost
            ]
            fitting = [stem for stem in stems if stem.pos[:1].lower() == parse.pos[:1].lower()]
            unknown = Unit(parse.lemma) if parse.is_spelt_in(word) else Unit(word, parse.lemma)
            for stem in (fitting if parse.pos else []) or stems or [unknown]:
                reading = parse.reading(word, stem._replace(pos=stem.pos or parse.pos))
                found.setdefault(identity(reading), reading)
        return found
