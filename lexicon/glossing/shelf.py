"""The dictionary as it is now: what was indexed in training, with newer entries in place of their old."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from rapidfuzz.distance import Levenshtein

from lexicon.glossing.briefs import brief
from lexicon.glossing.dictionary import Dictionary, Listed, indexed, phrase_key, said_by
from lexicon.glossing.evidence import Lexeme
from lexicon.glossing.readings import PREFIX, ROLES, STEM, SUFFIX, Unit, role_of
from lexicon.glossing.spelling import CACHED, Spelling, terms

ALIKE = 0.5
MOST_SYNONYMS = 50


class Shelf:
    def __init__(self, trained: Dictionary, spelling: Spelling, newer: Sequence[Lexeme] = ()) -> None:
        self.trained, self.spelling = trained, spelling
        self.newer = indexed(newer, spelling, trained) if newer else Dictionary()
        self.has_phrases = bool(trained.openers or self.newer.openers)
        self.linked = lru_cache(CACHED)(self._linked)
        self.terms = lru_cache(CACHED)(self._terms)

    def _stands(self, book: Dictionary, number: int) -> bool:
        return book is self.newer or book.lexemes[number].entry not in self.newer.entries

    def listed(self, role: int, key: str) -> list[tuple[Dictionary, int, str, float]]:
        return [
            (book, *each)
            for book in (self.newer, self.trained)
            for each in book.forms[role].get(key, ())
            if self._stands(book, each[0])
        ]

    def tables(self, role: int) -> list[dict[str, list[Listed]]]:
        return [book.forms[role] for book in (self.newer, self.trained) if book.forms[role]]

    def longest_from(self, key: str) -> int:
        """How many words the longest entry has that starts with this word and goes on."""
        return max(self.newer.openers.get(key, 0), self.trained.openers.get(key, 0))

    def lookup(self, form: str) -> list[Lexeme]:
        """A sign asks for affixes alone. Those spelt exactly so come first."""
        role, key = role_of(form), phrase_key(form, self.spelling)
        found = {
            (book is self.newer, number): book.lexemes[number]
            for each in ((STEM, SUFFIX, PREFIX) if role == STEM else (role,))
            for book, number, _, cut in self.listed(each, key)
            if not cut
        }
        return sorted(found.values(), key=lambda lexeme: form not in lexeme.forms)

    def lexeme(self, entry: str, sense: str) -> Lexeme | None:
        book = self.newer if entry in self.newer.entries else self.trained
        senses = (book.lexemes[number] for number in book.entries.get(entry, ()))
        return next((lexeme for lexeme in senses if lexeme.sense == sense), None)

    def meaning(self, key: str) -> Iterator[tuple[int, Lexeme]]:
        """The lexemes that have this meaning, each with the meaning's place among its own."""
        for book in (self.newer, self.trained):
            for place, number in book.senses.get(key, ()):
                if self._stands(book, number):
                    yield place, book.lexemes[number]

    def _terms(self, entry: str, sense: str) -> tuple[tuple[str, ...], ...]:
        lexeme = self.lexeme(entry, sense)
        return tuple(map(terms, said_by(lexeme))) if lexeme else ()

    def _linked(self, unit: Unit, role: int) -> Unit:
        """With the sense that has its form and its gloss, unless it is linked already."""
        if not (self.trained.lexemes or self.newer.lexemes) or self.lexeme(unit.entry, unit.sense):
            return unit
        if unit.entry and unit.entry not in self.newer.entries:
            return unit
        key, said = self.spelling.key(unit.bare), terms(unit.gloss)
        listed = [each for other in sorted(ROLES, key=role.__ne__) for each in self.listed(other, key)]
        fitting = [
            book.lexemes[number]
            for book, number, _, _ in sorted(listed, key=lambda each: each[3])
            if said in self.terms(book.lexemes[number].entry, book.lexemes[number].sense)
            or "".join(said) == "".join(terms(brief(book.lexemes[number])))
        ] or (self._alternating(key, said) if role == STEM else [])
        if not fitting:
            return Unit(unit.form, unit.gloss, unit.pos)
        return Unit(unit.form, unit.gloss, unit.pos or fitting[0].pos, fitting[0].entry, fitting[0].sense)

    def _alternating(self, key: str, said: tuple[str, ...]) -> list[Lexeme]:
        """Those that have the meaning under a headword like this stem, the most alike first."""
        alike = [
            (Levenshtein.normalized_similarity(key, self.spelling.key(lexeme.forms[0])), lexeme)
            for _, lexeme in islice(self.meaning(" ".join(said)), MOST_SYNONYMS)
            if " " not in lexeme.forms[0]
        ]
        return [lexeme for share, lexeme in sorted(alike, key=lambda each: -each[0]) if share >= ALIKE]
