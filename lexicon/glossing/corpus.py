"""Glossed text, made ready to be counted: each distinct analysis once, cut into its stretches."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lexicon.documents.interlinear import Phrase, Word
from lexicon.glossing import segmenting
from lexicon.glossing.readings import ZERO, Reading, Unit, is_segmented, stem_of, units_of
from lexicon.glossing.shelf import Shelf
from lexicon.glossing.spelling import exact, written


class Analysis(NamedTuple):
    key: str
    """Of the written word."""
    reading: Reading
    stretches: list[str]
    """Of the key, one for each unit."""
    given: bool
    """Whether a person segmented it."""


class Sentence(NamedTuple):
    words: list[Word]
    translation: str
    truth: list[int | None]
    """The number of each confirmed word's analysis."""


class Corpus(NamedTuple):
    analyses: list[Analysis]
    sentences: list[Sentence]


def prepared(phrases: Iterable[Phrase], language: str, shelf: Shelf, spread: dict[str, int]) -> Corpus:
    """`spread` has the number of other words that each gloss is known in."""
    numbers: dict[tuple[str, tuple[Unit, ...], bool], int] = {}

    def number(word: Word) -> int | None:
        key = exact(shelf.spelling.parted(word.form)[1])
        if word.punctuation or not key or not word.is_confirmed:
            return None
        return numbers.setdefault((key, units_of(word), is_segmented(word)), len(numbers))

    sentences = [
        Sentence(phrase.words, _translation(phrase, language), [number(word) for word in phrase.words])
        for phrase in phrases
    ]
    glossed = [(key, tuple(unit.gloss for unit in units)) for key, units, _ in numbers]
    cuts = {} if all(given for *_, given in numbers) else segmenting.learned(list(dict.fromkeys(glossed)))
    here = Counter(gloss for _, glosses in glossed for gloss in glosses)
    analyses = []
    for (key, units, given), word in zip(numbers, glossed, strict=True):
        if given:
            stretches = segmenting.aligned(key, [exact(unit.bare) for unit in units])
        elif stretches := cuts.get(word, []):
            forms = (written(stretch) or ZERO for stretch in stretches)
            units = tuple(Unit(unit.form + form, unit.gloss) for unit, form in zip(units, forms, strict=True))
        else:
            units, stretches = (Unit(written(key), "".join(u.form + u.gloss for u in units)),), [key]
        reading = Reading(units, stem_of(units, lambda gloss: here[gloss] + spread.get(gloss, 0)))
        roles = [reading.role(index) for index in range(len(units))]
        units = tuple(map(shelf.linked, units if given else map(Unit.signed, units, roles), roles))
        analyses.append(Analysis(key, Reading(units, reading.stem), stretches, given))
    return Corpus(analyses, [sentence for sentence in sentences if set(sentence.truth) - {None}])


def _translation(phrase: Phrase, language: str) -> str:
    """The one in the gloss language, whatever its region or script."""
    near = (text for tag, text in phrase.translations.items() if tag.split("-")[0] == language.split("-")[0])
    return phrase.translations.get(language) or next(near, "")
