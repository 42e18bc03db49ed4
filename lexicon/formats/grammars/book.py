"""What a grammar's file is read as."""

from dataclasses import dataclass, field
from uuid import UUID

import msgspec

from lexicon.formats.items import Skip

MAX_TITLE = 300
MAX_BODY = 100_000
"""Characters in a note. A longer section of a book is cut into several."""
MAX_SECTIONS = 10_000
MAX_TEXT = 20_000_000
MAX_PAGES = 3_000
DEEPEST = 6


class Stamp(msgspec.Struct, omit_defaults=True):
    """What an export says of a note, in a comment under its heading."""

    id: UUID
    version: int
    book: str = ""
    draft: bool = False
    glosses: list[str] = []
    morphemes: list[str] = []
    inner: list[str] = []
    """The headings that are part of its body."""


@dataclass
class Section:
    title: str
    body: str = ""
    depth: int = 1
    stamp: Stamp | None = None


@dataclass
class Book:
    sections: list[Section] = field(default_factory=list)
    abbreviations: dict[str, str] = field(default_factory=dict)
    skipped: list[Skip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
