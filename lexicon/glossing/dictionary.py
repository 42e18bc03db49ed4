"""The dictionary, indexed by the stretches of words that its entries can stand for."""

from collections.abc import Iterable, Iterator

import msgspec

from lexicon.documents.interlinear import BOUNDARIES
from lexicon.glossing.briefs import brief, meanings
from lexicon.glossing.evidence import Lexeme
from lexicon.glossing.readings import PREFIX, STEM, SUFFIX, Unit, role_of
from lexicon.glossing.spelling import Spelling, clusters, exact, terms

LONGEST_PHRASE = 6
MOST_FOR_A_FORM = 40
Listed = tuple[int, str, bool]
"""A lexeme's number, the exact key of its form, and whether an affix was cut off the form to get it."""


class Dictionary(msgspec.Struct, gc=False):
    lexemes: list[Lexeme] = []
    briefs: list[str] = []
    entries: dict[str, list[int]] = {}
    forms: tuple[dict[str, list[Listed]], ...] = msgspec.field(default_factory=lambda: ({}, {}, {}))
    """For each role, by loose key. The keys of an entry of several words have spaces between them."""
    openers: dict[str, int] = {}
    """For the first word of such entries, how many words the longest has."""
    senses: dict[str, list[tuple[int, int]]] = {}
    """For each meaning's key, its place among the meanings of a lexeme, and that lexeme's number."""

    def unit(self, number: int, role: int) -> Unit:
        lexeme = self.lexemes[number]
        return Unit(lexeme.forms[0], self.briefs[number], lexeme.pos, lexeme.entry, lexeme.sense).signed(role)


def phrase_key(form: str, spelling: Spelling) -> str:
    bare = form.strip(BOUNDARIES) or form
    return " ".join(spelling.key(token) for token in bare.split())


def said_by(lexeme: Lexeme) -> list[str]:
    return list(dict.fromkeys(meanings(lexeme.gloss) + meanings(lexeme.definition)))


def indexed(lexemes: Iterable[Lexeme], spelling: Spelling, beside: Dictionary | None = None) -> Dictionary:
    """`beside` lends its affixes, for finding the stems of headwords."""
    found = Dictionary([lexeme for lexeme in lexemes if lexeme.forms])
    for number, lexeme in enumerate(found.lexemes):
        found.briefs.append(brief(lexeme))
        found.entries.setdefault(lexeme.entry, []).append(number)
        for place, meaning in enumerate(said_by(lexeme)):
            found.senses.setdefault(" ".join(terms(meaning)), []).append((place, number))
        for form in lexeme.forms:
            first, *rest = (key := phrase_key(form, spelling)).split(" ")
            _add(found.forms[role_of(form)], key, (number, exact(Unit(form).bare), False))
            if 0 < len(rest) < LONGEST_PHRASE:
                found.openers[first] = max(found.openers.get(first, 0), len(rest) + 1)
    affixes = [{*found.forms[role], *(beside.forms[role] if beside else ())} for role in (PREFIX, SUFFIX)]
    for key, listed in list(found.forms[STEM].items()):
        for number, form, _ in [each for each in listed if not each[2] and " " not in key]:
            for stem in _stems(form, *affixes, spelling=spelling):
                _add(found.forms[STEM], spelling.loose(stem), (number, stem, True))
    return found


def _add(index: dict[str, list[Listed]], key: str, listed: Listed) -> None:
    if len(others := index.setdefault(key, [])) < MOST_FOR_A_FORM and listed not in others:
        others.append(listed)


def _stems(key: str, prefixes: set[str], suffixes: set[str], spelling: Spelling) -> Iterator[str]:
    """Headwords are often inflected forms, such as infinitives."""
    if prefixes or suffixes:
        letters = clusters(key)
        for size in range(1, min(len(letters) - 1, 5)):
            if suffixes and spelling.loose("".join(letters[-size:])) in suffixes:
                yield "".join(letters[:-size])
            if prefixes and spelling.loose("".join(letters[:size])) in prefixes:
                yield "".join(letters[size:])
