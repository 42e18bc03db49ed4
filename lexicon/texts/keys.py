"""What the concordance finds a word by. The keys depend on no alphabet, so a new one leaves them true."""

from functools import lru_cache

import regex

from lexicon.documents.interlinear import Word
from workbench.writing.folding import folding

LONGEST = 200
BETWEEN_GLOSSES = regex.compile(r"[-=~.:;,_\\/()\[\]<>\s]+")


@lru_cache(maxsize=50_000)
def form(text: str) -> str:
    return folding((), ())(text)[:LONGEST]


def gloss(text: str) -> str:
    return text.casefold().strip()[:LONGEST]


def forms(word: Word) -> set[str]:
    return (
        set() if word.punctuation else {form(word.form), *(form(morph.bare) for morph in word.morphs)} - {""}
    )


def glosses(word: Word) -> set[str]:
    """`go.PFV` is found as itself, as `go` and as `PFV`."""
    whole = [] if word.punctuation else [word.gloss, word.glosses, *(morph.gloss for morph in word.morphs)]
    return set().union(*map(_gloss_and_parts, whole))


@lru_cache(maxsize=50_000)
def _gloss_and_parts(text: str) -> frozenset[str]:
    return frozenset(map(gloss, (text, *BETWEEN_GLOSSES.split(text)))) - {""}
