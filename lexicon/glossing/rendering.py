"""A word-by-word rendering: what there is before any translator has been trained."""

import regex

from lexicon.documents.interlinear import Word
from lexicon.glossing.glosser import Glosser

CLINGING = regex.compile(r"(\p{P}*)(.*?)(\p{P}*)", regex.S)


def word_by_word(glosser: Glosser, text: str, into_own: bool) -> str:
    """Words that it does not know stay as they are."""
    if into_own:
        return " ".join(_own(glosser, token) for token in text.split())
    return " ".join(_meaning(each.word) for each in next(glosser.gloss([(text, "")])))


def _own(glosser: Glosser, token: str) -> str:
    return next(iter(glosser.reverse(token)), token)


def _meaning(word: Word) -> str:
    glosses = [morph.gloss for morph in word.morphs] or [word.gloss]
    said = [gloss for gloss in glosses if not gloss.isupper()] or glosses
    return " ".join(said).replace(".", " ").strip() or word.form
