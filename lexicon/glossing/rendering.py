"""A word-by-word rendering: what there is before any translator has been trained."""

from collections.abc import Iterator

from lexicon.documents.interlinear import Morph, Word
from lexicon.glossing.briefs import brief
from lexicon.glossing.glosser import Glosser
from lexicon.glossing.readings import STEM, is_grammatical, role_of
from lexicon.glossing.spelling import PLAIN

LONGEST_PHRASE = 4


def word_by_word(glosser: Glosser, text: str, into_own: bool) -> str:
    """Punctuation, and words that it does not know, stay as they are."""
    return " ".join(_forms(glosser, text) if into_own else _meanings(glosser, text))


def _forms(glosser: Glosser, text: str) -> Iterator[str]:
    tokens, at = PLAIN.tokens(text), 0
    while at < len(tokens):
        for size in range(min(LONGEST_PHRASE, len(tokens) - at), 0, -1):
            before, words, after = PLAIN.parted(" ".join(tokens[at : at + size]))
            if forms := glosser.reverse(words):
                break
        yield before + (forms[0] if forms else words) + after
        at += size


def _meanings(glosser: Glosser, text: str) -> list[str]:
    said: list[str] = []
    phrase = ""
    for suggestion in next(glosser.gloss([(text, "")])):
        word = suggestion.word
        before, form, after = glosser.spelling.parted(word.form)
        lexemes = (glosser.lexeme(morph.entry, morph.sense) for morph in word.morphs)
        last, phrase = phrase, next((x.entry for x in lexemes if x and " " in x.forms[0]), "")
        # The words of an entry of several words say it once.
        if phrase and phrase == last:
            said[-1] += after
        else:
            said.append(before + (_meaning(glosser, word) or form) + after)
    return said


def _meaning(glosser: Glosser, word: Word) -> str:
    """Its stems' glosses, or the dictionary's words for a stem that is glossed as a category."""
    stems = [morph for morph in word.morphs if role_of(morph.form) == STEM]
    if not all(morph.gloss for morph in stems):
        return ""
    for glosses in ([m.gloss for m in word.morphs], [_listed(glosser, morph) for morph in stems]):
        parts = [part for gloss in glosses for part in gloss.replace("_", ".").split(".") if part]
        if plain := [part for part in parts if not is_grammatical(part)]:
            return " ".join(plain)
    return ".".join(_listed(glosser, morph) for morph in stems)


def _listed(glosser: Glosser, morph: Morph) -> str:
    lexeme = glosser.lexeme(morph.entry, morph.sense)
    return brief(lexeme) if lexeme else morph.gloss
