"""Glosses for an unknown stem, from the words of the translation that no other word accounts for."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from math import log, log1p
from operator import mul
from typing import Any

import icu
from rapidfuzz.distance import Indel

from lexicon.glossing.candidates import Candidate
from lexicon.glossing.features import COLUMN, OF_GUESS
from lexicon.glossing.readings import Unit
from lexicon.glossing.spelling import CACHED, PLAIN
from lexicon.glossing.translations import Habits, Translation

MOST = (5, 3)
"""Guesses for the likeliest way to segment a word, and for the next."""
MOST_TRIED = 14
START = 4
"""Words that start with as many letters in common count as one that recurs."""
WEIGHTS = tuple(OF_GUESS.values())
NAME = tuple(float(name in ("is_guess", "is_copy", "capitals")) for name in OF_GUESS)
"""The values of a name that is its own gloss."""


@cache
def _romaniser() -> Any:
    return icu.Transliterator.createInstance("Any-Latin; Latin-ASCII")


@lru_cache(CACHED)
def _sound(word: str) -> str:
    """Names and loans are alike across scripts."""
    return PLAIN.key(word if word.isascii() else _romaniser().transliterate(word))


class Guesser:
    """For sentences that are glossed together: a stem that recurs tends to recur with its meaning."""

    def __init__(self, habits: Habits, sentences: Iterable[tuple[Iterable[str], Translation]]) -> None:
        self._starts: list[set[str]] = []
        self._with: dict[str, list[int]] = {}
        for number, (stems, translation) in enumerate(sentences):
            self._starts.append({key[:START] for key in translation.keys})
            for stem in dict.fromkeys(stems if translation.keys else ()):
                self._with.setdefault(stem, []).append(number)
        self._everywhere = Counter(start for starts in self._starts for start in starts)
        self._lemmas, self._glossed = cache(habits.lemmas), cache(habits.glossed)

    def guessed(
        self, options: list[Candidate], capital: bool, place: float, translation: Translation, taken: set[int]
    ) -> list[tuple[Candidate, tuple[float, ...]]]:
        """A word's likeliest readings with an unknown stem, with glosses for that stem.

        `place` is where in the translation, from 0 to 1, the stem is expected.
        """
        frames = [each for each in options if not each.reading.units[each.reading.stem].gloss]
        glosses = self._glosses(unknown_stem(options), capital, place, translation, taken)
        found = []
        for frame, most in zip(frames, MOST, strict=False):
            stem = frame.reading.units[frame.reading.stem]
            for gloss, values in glosses[:most] + [(stem.bare.capitalize(), NAME)] * capital:
                reading = frame.reading.with_stem(Unit(stem.form, gloss, stem.pos))
                found.append((frame._replace(reading=reading, source="translation"), values))
        return found

    def _glosses(
        self, stem: str, capital: bool, place: float, translation: Translation, taken: set[int]
    ) -> list[tuple[str, tuple[float, ...]]]:
        """Glosses, each with its values in the order of `OF_GUESS`."""
        size, sound = len(translation.keys), _sound(stem)
        free = [at for at in range(size) if at not in taken]
        free.sort(key=lambda at: abs((at + 0.5) / size - place))
        others = [self._starts[number] for number in self._with.get(stem, ())[:30]]
        found: dict[str, tuple[float, tuple[float, ...]]] = {}
        for rank, at in enumerate(free):
            word, key = translation.words[at], translation.keys[at]
            likeness = Indel.normalized_similarity(sound, _sound(word))
            if rank >= MOST_TRIED and likeness < 0.6:
                continue
            named = word[0].isupper() and (at > 0 or likeness > 0.6)
            both = sum([key[:START] in starts for starts in others]) or 1
            seen, glossed = self._glossed(key)
            for lemma, chance in self._lemmas(word if named else word.lower(), key):
                values = (
                    1.0,
                    abs((at + 0.5) / size - place),
                    seen,
                    glossed,
                    min(len(key), 6) / 3 - 2,
                    log(chance),
                    max(likeness - 0.4, 0),
                    named and capital,
                    named != capital,
                    log(both),
                    log1p(max(len(others) - both, 0)),
                    log1p(self._everywhere[key[:START]] - both),
                    glossed > -0.69,
                    log(len(free)),
                    0.0,
                )
                score = sum(map(mul, values, WEIGHTS))
                if lemma not in found or found[lemma][0] < score:
                    found[lemma] = score, values
        best = sorted(found.items(), key=lambda item: -item[1][0])[: MOST[0]]
        return [(lemma, values) for lemma, (_, values) in best]


def unknown_stem(options: list[Candidate]) -> str:
    """Its form, if a word that has not been seen may have one."""
    if options[0].values[COLUMN["seen"]]:
        return ""
    stems = (each.reading.units[each.reading.stem] for each in options)
    return next((stem.form for stem in stems if not stem.gloss), "")
