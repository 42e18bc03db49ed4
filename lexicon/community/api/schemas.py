"""What goes in and out. An entry that was read can be sent back as it is."""

from collections.abc import Set
from typing import Any, Self
from uuid import UUID

import pydantic
from pydantic import BaseModel, ConfigDict

from lexicon.dictionary import display, editing, models
from lexicon.documents.parts import Part as Document
from lexicon.documents.vocabulary import FIELDS, KINDS
from workbench.projects.gate import Gate


def _told(description: str, default: object = "", *, read_only: bool = False) -> Any:
    extra: dict[str, Any] = {"readOnly": True} if read_only else {}
    return pydantic.Field(default, description=description, json_schema_extra=extra)


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Field(Strict):
    name: str = _told(f"One of: {', '.join(FIELDS)}.", ...)
    text: str
    lang: str = _told("A writing system's tag.")
    type: str = _told("A note's or relation's type, or the name of an `other` field.")
    file: str = _told("The SHA-256 of a stored recording or picture.")
    ref: str = _told("The id of the part that a relation names.", read_only=True)
    details: list[tuple[str, str]] = _told("Labels and values, such as a caption.", [], read_only=True)
    machine: bool = _told("Whether a machine wrote it.", False, read_only=True)


class Part(Strict):
    kind: str = _told(f"One of: {', '.join(KINDS)}.", ...)
    id: str = _told("Send it back unchanged. Leave it out of a new part.")
    fields: list[Field] = []
    parts: list["Part"] = []

    @classmethod
    def of(cls, part: Document, machine: Set[int]) -> Self:
        fields = [
            Field(
                **{name: getattr(each, name) for name in Field.model_fields if name != "machine"},
                machine=display.by_machine(each, machine),
            )
            for each in part.fields
        ]
        inner = [Part.of(each, machine) for each in part.parts]
        return cls(kind=part.kind, id=part.id, fields=fields, parts=inner)


class Entry(BaseModel):
    uuid: UUID
    version: int
    headword: str
    homograph: int = _told("0 if no other entry has its headword.", ...)
    status: str
    visibility: str
    document: Part

    @classmethod
    def of(cls, entry: models.Entry, gate: Gate, machine: Set[int]) -> Self:
        return cls(
            uuid=entry.uuid,
            version=entry.version,
            headword=display.summary(entry, gate).headword,
            homograph=entry.homograph,
            status=entry.status,
            visibility=entry.visibility,
            document=Part.of(entry.shown(gate), machine),
        )


class Found(BaseModel):
    entries: list[Entry]


class Page(Found):
    next: int | None = _told("The `cursor` of the next page, or null after the last.", ...)


class NewEntry(BaseModel):
    document: Part
    status: str | None = _told(f"One of: {', '.join(editing.STATUSES)}.", None)
    visibility: str | None = _told(f"One of: {', '.join(editing.VISIBILITIES)}.", None)


class EditedEntry(NewEntry):
    version: int = pydantic.Field(ge=1, lt=2**31, description="The version that was read and then edited.")


class Error(BaseModel):
    error: str = _told("One sentence.", ...)
