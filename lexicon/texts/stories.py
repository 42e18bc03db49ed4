"""A stored text as a story for a file, with ids by which it is known when it comes back."""

from collections.abc import Iterable
from uuid import UUID

import msgspec
from msgspec.structs import replace

from lexicon.corpus.models import Document
from lexicon.documents.interlinear import Phrase, Story
from workbench.projects.models import Record

HEADER = ("id", "recording", "items", "kept")
VERSION = 14
"""Where a UUID, written out, has its version. Version 8 is for an application's own use."""


def own_id(record: Record) -> str:
    """The id of a text or a line that no file has named."""
    text = str(record.uuid)
    return f"{text[:VERSION]}8{text[VERSION + 1 :]}"


def is_uuid(text: str) -> bool:
    try:
        UUID(text)
    except ValueError:
        return False
    return True


def named_by(text: str) -> UUID | None:
    """The UUID of the record whose `own_id` this is, if it is such an id."""
    return UUID(text, version=4) if is_uuid(text) and UUID(text).version == 8 else None


def header(story: Story) -> dict[str, object]:
    return {name: msgspec.to_builtins(getattr(story, name)) for name in HEADER if getattr(story, name)}


def story(document: Document, phrases: Iterable[tuple[Record, Phrase]], format_: str) -> Story:
    """A file in the format that it came in keeps to its own ids, or to having none."""
    tags = {"language": document.writing_system.tag, "gloss_language": document.gloss_language.tag}
    told = msgspec.convert({"title": document.title, **tags, **document.header}, Story)
    foreign = format_ != document.format
    told.id = told.id or (own_id(document) if foreign else "")
    told.phrases = [
        phrase if phrase.id or not foreign else replace(phrase, id=own_id(line)) for line, phrase in phrases
    ]
    return told
