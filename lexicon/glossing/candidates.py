"""All the readings of a word that are worth ranking, from text, dictionary and analyser."""

from functools import lru_cache
from math import exp, log, log1p
from typing import NamedTuple

from lexicon.glossing.analysers import Analyser
from lexicon.glossing.counts import pattern
from lexicon.glossing.features import code
from lexicon.glossing.lattice import MARGIN, Lattice, Option, Path, Source, identity
from lexicon.glossing.readings import STEM, Reading, Unit, is_grammatical
from lexicon.glossing.shelf import Shelf
from lexicon.glossing.spelling import CACHED, clusters, exact, terms, written

MOST_SEEN = 10
WELL_KNOWN = 3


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


def tags(reading: Reading) -> tuple[int, ...]:
    glosses, stem = reading.glosses, reading.stem
    return (
        code("-".join(glosses)),
        code("s" + glosses[stem]),
        code("p" + pattern(reading)),
        code("f" + glosses[0]) if stem else 0,
        code("l" + glosses[-1]) if stem < len(glosses) - 1 else 0,
        code("l" + glosses[stem + 1]) if stem < len(glosses) - 2 else 0,
    )


class Candidates:
    def __init__(self, lattice: Lattice, shelf: Shelf, analyser: Analyser | None) -> None:
        self.lattice, self._shelf, self._analyser = lattice, shelf, analyser
        self.of = lru_cache(CACHED)(self._of)

    def _of(self, key: str, segmented: bool) -> list[Candidate]:
        """At least one, and the likeliest first. A segmented key is as `segments_key` makes it."""
        parts = key.split("\0") if segmented else clusters(key)
        seen = self._seen(key, parts, segmented)
        total, loosely = sum([each[1] for each in seen.values()]), sum([each[2] for each in seen.values()])
        found = self.lattice.paths(parts, segmented, doubtful=not total)
        paths = {identity(path.reading): path for path in found}
        best = found[0].score if found else 0.0
        mass = sum([exp(path.score - best) for path in found]) or 1.0
        analysed = {} if segmented or not self._analyser else self._analysed(written(key), self._analyser)
        lemmas = {reading.units[reading.stem][1:] for reading in analysed.values()}
        readings = {same: each[0] for same, each in seen.items()} | analysed
        margin = MARGIN / 2 if total > WELL_KNOWN else 2 * MARGIN
        for same, path in paths.items():
            if path.score > best - margin:
                readings.setdefault(same, path.reading)
        if not readings:
            bare = Reading(tuple(Unit(written(part)) for part in (parts if segmented else [key])), 0)
            readings[identity(bare)] = bare
        candidates = []
        for same, reading in readings.items():
            stem = reading.units[reading.stem]
            _, times, alike = seen.get(same, (reading, 0, 0))
            path = paths.get(same) or Path(best - MARGIN, reading, Option(0, stem, "text"))
            source: Source = "text" if same in seen else "analyser" if same in analysed else path.stem.source
            source = source if stem.gloss or source == "analyser" else "unknown"
            affixes = [(reading.role(at), u) for at, u in enumerate(reading.units) if at != reading.stem]
            values = (
                times > 0,
                log1p(times),
                times / (total + 1),
                log1p(alike),
                0 if times else log1p(total),
                0 if source == "analyser" else (path.score - best) / MARGIN,
                exp(path.score - best) / mass,
                path.score / (len(key) + 3) / 2,
                len(reading.units) / 3,
                len(stem.form) / len(key),
                log1p(self.lattice.spread(STEM, stem.gloss)) / 3,
                log1p(self.lattice.layers[0].patterns.get(pattern(reading), 0)) / 3,
                path.stem.cost / 4,
                source == "dictionary",
                source == "near",
                source == "unknown",
                same in analysed,
                stem[1:] in lemmas,
                sum([not unit.gloss for _, unit in affixes]),
                sum([not self.lattice.spread(role, unit.gloss) for role, unit in affixes]),
                bool(stem.entry),
                not is_grammatical(stem.gloss),
                log(1 + total) / 3,
                not total,
                not total + loosely,
            )
            candidates.append(self.candidate(reading, source, values))
        return candidates

    def candidate(self, reading: Reading, source: Source, values: tuple[float, ...]) -> Candidate:
        stem = reading.units[reading.stem]
        said = () if is_grammatical(stem.gloss) and len(stem.gloss) > 1 else terms(stem.gloss)
        senses = self._shelf.terms(stem.entry, stem.sense) if stem.entry else ()
        return Candidate(reading, source, values, tags(reading), said, senses)

    def _seen(self, key: str, parts: list[str], segmented: bool) -> dict[object, tuple[Reading, int, int]]:
        """Each reading that the word has had, with how often it had it as spelt, and spelt loosely."""
        found: dict[object, tuple[Reading, int, int]] = {}
        loose = self._shelf.spelling.loose(key)
        for counts in self.lattice.layers:
            for spelt, reading, times in counts.words[segmented].get(loose, ()):
                if not segmented or len(reading.units) == len(parts):
                    first, exactly, loosely = found.get(same := identity(reading), (reading, 0, 0))
                    if spelt == key:
                        found[same] = first if exactly else reading, exactly + times, loosely
                    else:
                        found[same] = first, exactly, loosely + times
        return dict(sorted(found.items(), key=lambda item: (-item[1][1], -item[1][2]))[:MOST_SEEN])

    def _analysed(self, word: str, analyser: Analyser) -> dict[object, Reading]:
        found: dict[object, Reading] = {}
        for parse in analyser.parses(word):
            stems = [each.unit for each in self.lattice.stems(exact(parse.lemma)) if not each.cost]
            fitting = [stem for stem in stems if stem.pos[:1].lower() == parse.pos[:1].lower()]
            unknown = Unit(parse.lemma) if parse.is_spelt_in(word) else Unit(word, parse.lemma)
            for stem in (fitting if parse.pos else []) or stems or [unknown]:
                reading = parse.reading(word, stem._replace(pos=stem.pos or parse.pos))
                found.setdefault(identity(reading), reading)
        return found
