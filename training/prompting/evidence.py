"""What a library is made of, and what it finds for a request."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from lexicon.glossing.evidence import Suggestion


@dataclass(frozen=True)
class Languages:
    """Their names, as the model should read them."""

    own: str
    gloss: str


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    translation: str
    segments: str = ""
    """Its words cut into morphemes, as in `na-kori=at ba`."""
    glosses: str = ""
    ref: str = ""
    """The caller's name for it, which comes back in `Piece.ref`."""


class Passage(Protocol):
    @property
    def note(self) -> int: ...
    @property
    def title(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def glosses(self) -> Collection[str]: ...
    @property
    def morphemes(self) -> Collection[str]: ...


class Part(StrEnum):
    """The kinds of evidence."""

    GLOSSES = "glosses"
    DICTIONARY = "dictionary"
    EXAMPLES = "examples"
    ABBREVIATIONS = "abbreviations"
    GRAMMAR = "grammar"


ALL_PARTS = frozenset(Part)


@dataclass(frozen=True)
class Piece:
    """As much evidence as is kept or left out together."""

    part: Part
    label: str
    """What to call it on a page: a word, a headword, a sentence, an abbreviation or a title."""
    text: str
    """As the prompt has it."""
    ref: str = ""
    """The entry's UUID, the example's `ref` or the passage's `note`."""
    rank: int = 0
    """The lower, the longer it is kept when the prompt is trimmed."""


@dataclass(frozen=True)
class Found:
    languages: Languages
    pieces: list[Piece]
    """The best of each part first."""
    words: list[list[Suggestion]]
    """The analyses of each word of the request, best first. Empty for a request in the gloss language."""
