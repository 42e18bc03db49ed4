"""An entry is a tree shaped like LIFT's: parts that hold fields and further parts. All text is in NFC."""

from collections.abc import Iterator
from typing import Any

import msgspec

Key = tuple[str, str, str]


class Field(msgspec.Struct, omit_defaults=True, gc=False):
    """One value. `vocabulary.py` lists the names; several fields of a part can share a name and language."""

    name: str
    text: str
    lang: str = ""
    """A writing system's tag, as the file spelt it."""
    type: str = ""
    """A note's or relation's type, or the name of a field that Kusanya does not model."""
    ref: str = ""
    """For a relation: the id of the entry or sense that `text` names."""
    file: str = ""
    """For a recording or picture: the SHA-256 of the stored file that `text` names."""
    details: list[tuple[str, str]] = []
    """Labels and values from `kept` that a person would want to see, such as a picture's caption."""
    kept: Any = None
    """What a format needs to write the field back as it came, as {FORMAT: JSON}. `text` overrules it."""
    sources: list[int] = []
    replaced: "Field | None" = None
    """The value that a speaker corrected, which stands again if they withdraw."""

    @property
    def key(self) -> Key:
        return self.name, self.type, self.lang


class Part(msgspec.Struct, omit_defaults=True, gc=False):
    """An entry, or a sense, example, variant or the like in one."""

    kind: str
    id: str = ""
    """The file's id for it, if it has one. Kusanya gives the others a UUID when it stores them."""
    fields: list[Field] = []
    parts: list["Part"] = []
    details: list[tuple[str, str]] = []
    kept: Any = None
    """As for a field. It holds nothing of the parts below, since they can move or be withheld."""
    sources: list[int] = []

    def named(self, *names: str) -> list[Field]:
        return [field for field in self.fields if field.name in names]

    def text(self, name: str) -> str:
        return next((field.text for field in self.fields if field.name == name), "")

    def of_kind(self, kind: str) -> list["Part"]:
        return [part for part in self.parts if part.kind == kind]

    def walk(self) -> Iterator["Part"]:
        """This part and all below it, in reading order."""
        yield self
        for part in self.parts:
            yield from part.walk()


def load(document: object) -> Part:
    return msgspec.convert(document, Part)


def dump(part: Part) -> dict[str, Any]:
    return msgspec.to_builtins(part)


def copy(part: Part) -> Part:
    return msgspec.json.decode(msgspec.json.encode(part), type=Part)
