"""What the glosser learns from, and what it answers."""

from typing import Literal

import msgspec

from lexicon.documents.interlinear import Phrase, Word


class Lexeme(msgspec.Struct, omit_defaults=True, gc=False):
    """One sense of one dictionary entry."""

    entry: str
    sense: str
    forms: list[str]
    """The headword, then the entry's other forms. Affixes and clitics carry their signs."""
    gloss: str = ""
    """As its makers wrote it: from a word list it can be as long as a definition."""
    definition: str = ""
    pos: str = ""
    homograph: int = 0


class Evidence(msgspec.Struct):
    """In one writing system and one gloss language. Any part can be empty."""

    gloss_language: str
    lexemes: list[Lexeme] = []
    phrases: list[Phrase] = []
    """Only their confirmed words are truth."""
    analyser: bytes = b""
    """An HFST or AT&T file."""
    letters: list[str] = []
    confusables: list[list[str]] = []


class Suggestion(msgspec.Struct, gc=False):
    word: Word
    """With the form that was asked about. Morphemes that it does not know have no gloss."""
    confidence: float
    """The probability that all its glosses are right; 0 if any is missing."""
    origin: Literal["text", "dictionary", "analyser", "near", "translation", "punctuation", "unknown"]
    """Of its stem. `near` is by a like spelling and `translation` is a guess from that: both are doubtful."""
