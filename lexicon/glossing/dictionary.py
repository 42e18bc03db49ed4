"""The dictionary, indexed by the stretches of words that its entries can stand for."""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import log

import msgspec

from lexicon.documents.interlinear import BOUNDARIES
from lexicon.glossing.briefs import brief, meanings
from lexicon.glossing.evidence import Lexeme
from lexicon.glossing.readings import PREFIX, STEM, SUFFIX, Unit, role_of
from lexicon.glossing.spelling import Spelling, clusters, exact, terms

LONGEST_PHRASE = 6
MOST_FOR_A_FORM = 40
CUT = 0.3
Listed = tuple[int, str, float]
"""A lexeme's number, the exact key of its form, and the cost of cutting an affix off the form to get it."""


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
            _add(found.forms[role_of(form.strip("~"))], key, (number, exact(Unit(form).bare), 0.0))
            if 0 < len(rest) < LONGEST_PHRASE:
                found.openers[first] = max(found.openers.get(first, 0), len(rest) + 1)
    affixes = [{*found.forms[role], *(beside.forms[role] if beside else ())} for role in (PREFIX, SUFFIX)]
    _add_stems(found, affixes, spelling)
    return found


def _add_stems(found: Dictionary, affixes: list[set[str]], spelling: Spelling) -> None:
    """Headwords are often inflected, as infinitives are. An affix that many in a word class have is cut off
    at little cost."""
    heads = [
        (number, form, found.lexemes[number].pos)
        for key, listed in found.forms[STEM].items()
        if " " not in key
        for number, form, _ in listed
    ]
    cuts = [(number, pos, *cut) for number, form, pos in heads for cut in _cuts(form, affixes, spelling)]
    classes = Counter(pos for *_, pos in heads)
    shared = Counter((pos, affix) for _, pos, _, affix in cuts)
    for number, pos, stem, affix in cuts:
        cost = CUT - log(shared[pos, affix] / (classes[pos] + min(len(heads) / 50, 20)))
        _add(found.forms[STEM], spelling.loose(stem), (number, stem, cost))


def _add(index: dict[str, list[Listed]], key: str, listed: Listed) -> None:
    if len(others := index.setdefault(key, [])) < MOST_FOR_A_FORM and listed not in others:
        others.append(listed)


def _cuts(key: str, affixes: list[set[str]], spelling: Spelling) -> Iterator[tuple[str, str]]:
    """Each stem, with the affix that leaves it."""
    prefixes, suffixes = affixes
    if prefixes or suffixes:
        letters = clusters(key)
        for size in range(1, min(len(letters) - 1, 5)):
            if suffixes and spelling.loose(affix := "".join(letters[-size:])) in suffixes:
                yield "".join(letters[:-size]), "-" + affix
            if prefixes and spelling.loose(affix := "".join(letters[:size])) in prefixes:
                yield "".join(letters[size:]), affix + "-"
