"""What the readers of dictionaries return, and what their writers are given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import IO, Any

from lexicon.documents.parts import Part
from lexicon.formats.items import Skip


@dataclass(slots=True)
class Incoming:
    place: str
    entry: Part
    key: str = ""
    """The file's lasting id for the entry, if it has one: unique in the file, and the guid in LIFT."""
    stamp: str = ""
    """The `Outgoing.stamp` that an export left on it."""
    records: int = 1
    """How many of the file's records it stands for: a sheet can give one entry several rows."""


@dataclass
class Contents:
    """Every record of the file is in `entries` or in `skipped`."""

    format: str
    """lift, toolbox, cldf or sheet."""
    entries: list[Incoming] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    """The keys of the entries that the file marks as deleted. They are among the skipped too."""
    notes: list[str] = field(default_factory=list)
    """Sentences for the report on what is not a record, such as relations that lead nowhere."""
    header: Any = None
    """JSON of what belongs to the file and not to an entry. The format's writer gets it back."""
    ldml: dict[str, bytes] = field(default_factory=dict)
    """Writing systems' LDML files, by tag."""
    media: Mapping[str, Callable[[], bytes]] = field(default_factory=dict)
    """The recordings and pictures that came with it, by the `text` of the fields that name them."""


@dataclass(slots=True)
class Outgoing:
    uuid: str
    entry: Part
    stamp: str = ""
    """Says which version of the entry left, so that it can be merged with that on its return."""


@dataclass(frozen=True)
class Publication:
    name: str
    own: tuple[str, ...]
    """The tags of the language's writing systems, the main one first."""
    glossed_in: tuple[str, ...]
    headers: tuple[Any, ...] = ()
    """The `Contents.header` of each import in the format being written, the latest last."""
    ldml: Mapping[str, bytes] = field(default_factory=dict)
    open_media: Callable[[str], IO[bytes]] | None = None
    """Opens a stored file by a field's `file`."""
