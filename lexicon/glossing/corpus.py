"""Glossed text, made ready to be counted: each distinct analysis once, cut into its stretches."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations, islice
from typing import NamedTuple

from lexicon.documents.interlinear import Phrase, Word
from lexicon.glossing import segmenting
from lexicon.glossing.counts import Analysis, Counts
from lexicon.glossing.readings import ZERO, Reading, Unit, is_segmented, stem_of, units_of
from lexicon.glossing.shelf import Shelf
from lexicon.glossing.spelling import exact, terms, written

Distinct = tuple[str, tuple[Unit, ...], bool]
MOST_EXAMPLES = 8


class Sentence(NamedTuple):
    words: list[Word]
    translation: str
    truth: list[int | None]
    """The number of each confirmed word's analysis."""


class Corpus(NamedTuple):
    analyses: list[Analysis]
    sentences: list[Sentence]


def prepared(phrases: Iterable[Phrase], language: str, shelf: Shelf, known: Counts | None = None) -> Corpus:
    """`known` has the counts of other text, which show how to cut these words."""
    numbers: dict[Distinct, int] = {}

    def number(word: Word) -> int | None:
        key = exact(shelf.spelling.parted(word.form)[1])
        if word.punctuation or not key or not word.is_confirmed:
            return None
        return numbers.setdefault((key, units_of(word), is_segmented(word)), len(numbers))

    sentences = [
        Sentence(phrase.words, _translation(phrase, language), [number(word) for word in phrase.words])
        for phrase in phrases
    ]
    spread = Counter(unit.gloss for _, units, _ in numbers for unit in units)
    for table in known.spread if known else ():
        spread.update({gloss: table.get(gloss, 0) for gloss in spread})
    analyses = []
    for (key, units, given), stretches in zip(numbers, _stretches(list(numbers), shelf, known), strict=True):
        if not stretches:
            units, stretches = (Unit(written(key), "".join(u.form + u.gloss for u in units)),), [key]
        elif not given:
            forms = (written(stretch) or ZERO for stretch in stretches)
            units = tuple(Unit(unit.form + form, unit.gloss) for unit, form in zip(units, forms, strict=True))
        reading = Reading(units, stem_of(units, spread.__getitem__))
        roles = [reading.role(index) for index in range(len(units))]
        units = tuple(map(shelf.linked, units if given else map(Unit.signed, units, roles), roles))
        analyses.append(Analysis(key, Reading(units, reading.stem), stretches, given))
    return Corpus(analyses, [sentence for sentence in sentences if set(sentence.truth) - {None}])


def _stretches(words: list[Distinct], shelf: Shelf, known: Counts | None) -> list[list[str]]:
    """For each word, the stretch of each morpheme; none if it is too long to be cut."""
    found = {
        (key, units): segmenting.aligned(key, [exact(unit.bare) for unit in units])
        for key, units, given in words
        if given or len(units) == 1
    }
    uncut = {
        (key, units): (key, tuple(u.gloss for u in units))
        for key, units, _ in words
        if (key, units) not in found
    }
    wanted = dict.fromkeys(gloss for _, glosses in uncut.values() for gloss in glosses)
    examples = [
        (stretch, unit.gloss)
        for (_, units), stretches in found.items()
        for unit, stretch in zip(units, stretches, strict=True)
        if unit.gloss in wanted
    ]
    for gloss in wanted:
        listed = islice(shelf.meaning(" ".join(terms(gloss))), MOST_EXAMPLES)
        examples += [(exact(Unit(lexeme.forms[0]).bare), gloss) for _, lexeme in listed]
    tables = known.pieces[False] if known else ()
    for key, glosses in uncut.values() if tables else ():
        loose = shelf.spelling.loose(key)[: segmenting.LONGEST]
        inside = [loose[start:end] for start, end in combinations(range(len(loose) + 1), 2)]
        pieces = (piece for table in tables for part in inside for piece in table.get(part, ()))
        examples += [(stretch, unit.gloss) for stretch, unit, _ in pieces if unit.gloss in glosses]
    cuts = segmenting.learned(
        [*dict.fromkeys([*uncut.values(), *((form, (g,)) for form, g in examples if form)])]
    )
    return [found.get((key, units)) or cuts.get(uncut[key, units], []) for key, units, _ in words]


def _translation(phrase: Phrase, language: str) -> str:
    """The one in the gloss language, whatever its region or script."""
    near = (text for tag, text in phrase.translations.items() if tag.split("-")[0] == language.split("-")[0])
    return phrase.translations.get(language) or next(near, "")
