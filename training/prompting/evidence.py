"""What a library is made of, and what it finds for a request."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto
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


class Rank(IntEnum):
    """The order of value that published ablations agree on. The last is the first to be left out."""

    GLOSS = auto()
    ENTRY = auto()
    FIRST_EXAMPLES = auto()
    FURTHER_ENTRY = auto()
    FIRST_PASSAGE = auto()
    EXAMPLE = auto()
    PASSAGE = auto()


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
    rank: Rank = Rank.GLOSS


@dataclass(frozen=True)
class Found:
    languages: Languages
    pieces: list[Piece]
    """The best of each part first."""
    words: list[list[Suggestion]]
    """The analyses of each word of the request, best first. Empty for a request in the gloss language."""
