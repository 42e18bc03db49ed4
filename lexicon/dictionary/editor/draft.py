"""An entry while it is being edited. Its shape travels in the form, so the server keeps nothing unsaved."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self
from uuid import uuid4

import msgspec

from lexicon.corpus import media
from lexicon.documents.parts import Field, Part
from lexicon.documents.reading import label, titled
from lexicon.documents.vocabulary import FIELDS, KINDS, MEDIA, TYPED
from workbench.errors import Refusal
from workbench.projects.models import WritingSystem

ALWAYS = {
    "entry": ("lexeme",),
    "subentry": ("lexeme",),
    "sense": ("pos", "gloss", "definition"),
    "example": ("form", "translation"),
}
"""The fields that a part shows even when they are empty. Other kinds show their form."""
LONG = ("definition", "note", "translation")
ORDER = {name: place for place, name in enumerate(FIELDS)}


@dataclass
class Box:
    name: str
    field: Field
    label: str
    own: bool
    details: Sequence[tuple[str, str]]
    saved: bool

    @property
    def is_media(self) -> bool:
        return self.field.name in MEDIA

    @property
    def asks_type(self) -> bool:
        return self.field.name in TYPED and not self.saved

    @property
    def is_long(self) -> bool:
        return self.field.name in LONG or "\n" in self.field.text or len(self.field.text) > 50


@dataclass
class Section:
    index: int
    title: str
    part: Part
    boxes: list[Box]
    additions: list[tuple[str, str]]
    details: Sequence[tuple[str, str]]

    @property
    def is_nested(self) -> bool:
        return "," in self.title


def _loose(field: Field) -> list[tuple[str, str]]:
    unlinked = field.name == "relation" and not field.ref and not field.kept
    return [("Not linked", "when this was typed, no single entry had this headword")] if unlinked else []


class Draft:
    def __init__(self, entry: Part, systems: Sequence[WritingSystem]) -> None:
        self.entry, self.systems = entry, systems
        self.focus: object = None

    @classmethod
    def of(cls, entry: Part, systems: Sequence[WritingSystem]) -> Self:
        """What people type of an entry, with empty boxes for the usual fields that it lacks."""

        def typed(part: Part) -> Part:
            fields = [Field(f.name, f.text, f.lang, f.type, file=f.file) for f in part.fields if f.text]
            return Part(part.kind, part.id, fields, [typed(inner) for inner in part.parts])

        draft = cls(typed(entry), systems)
        for part in list(draft.entry.walk()):
            draft._pad(part)
        return draft

    @classmethod
    def posted(cls, data: Mapping[str, Any], systems: Sequence[WritingSystem]) -> Self:
        try:
            entry = msgspec.json.decode(data.get("shape", ""), type=Part)
            known = all(p.kind in KINDS and all(f.name in FIELDS for f in p.fields) for p in entry.walk())
        except (msgspec.MsgspecError, RecursionError):
            known = False
        if not known:
            raise Refusal("The form arrived damaged: open the entry again.")
        draft = cls(entry, systems)
        for name, field in draft._named():
            field.text, field.type = data.get(name, field.text), data.get(f"{name}-type", field.type)
        return draft

    @property
    def shape(self) -> str:
        return msgspec.json.encode(self.entry).decode()

    def attach(self, uploads: Mapping[str, Any]) -> None:
        for name, field in self._named():
            if field.name in MEDIA and (upload := uploads.get(f"{name}-file")):
                field.file, field.text = media.receive(upload, field.name).hash, upload.name

    def add(self, index: int, what: str) -> None:
        """Add a part of a kind, or a field given as NAME:TAG, to the part at this place in reading order."""
        part = self._part(index)
        name, _, tag = what.partition(":")
        if name in KINDS[part.kind].parts:
            self._pad(new := Part(name, str(uuid4())))
            ranks = KINDS[part.kind].parts
            before = [
                at for at, inner in enumerate(part.parts) if inner.kind in ranks[: ranks.index(name) + 1]
            ]
            part.parts.insert(before[-1] + 1 if before else 0, new)
            self.focus = next(iter(new.fields), None)
        elif name in KINDS[part.kind].fields:
            part.fields.append(field := Field(name, "", tag))
            part.fields.sort(key=lambda each: ORDER[each.name])
            self.focus = field

    def remove(self, index: int) -> None:
        gone = self._part(index)
        for part in self.entry.walk():
            part.parts = [inner for inner in part.parts if inner is not gone]

    def raise_(self, index: int) -> None:
        moving = self._part(index)
        for part in self.entry.walk():
            kin = [at for at, inner in enumerate(part.parts) if inner.kind == moving.kind]
            for above, at in pairwise(kin):
                if part.parts[at] is moving:
                    part.parts[above], part.parts[at] = moving, part.parts[above]
        self.focus = next(iter(moving.fields), None)

    def sections(self, saved: Part) -> list[Section]:
        names = {id(field): name for name, field in self._named()}
        systems = {system.tag.lower(): system for system in self.systems}
        stored = {part.id: part for part in saved.walk()}
        sections = []
        for index, (title, part) in enumerate(titled(self.entry)):
            old = stored.get(part.id, Part(part.kind))
            details = {(field.key, field.text): field.details + _loose(field) for field in old.fields}
            boxes = []
            for field in part.fields:
                system = systems.get(field.lang.lower())
                name = (
                    f"{label(field)} ({system.name if system else field.lang})"
                    if field.lang
                    else label(field)
                )
                kept = details.get((field.key, field.text))
                boxes.append(
                    Box(
                        names[id(field)],
                        field,
                        name,
                        bool(system and system.own),
                        kept or (),
                        kept is not None,
                    )
                )
            sections.append(Section(index, title, part, boxes, list(self._additions(part)), old.details))
        return sections

    @property
    def focused(self) -> str:
        return next((name for name, field in self._named() if field is self.focus), "")

    def _named(self) -> Iterator[tuple[str, Field]]:
        fields = (field for part in self.entry.walk() for field in part.fields)
        return ((f"f{number}", field) for number, field in enumerate(fields))

    def _part(self, index: int) -> Part:
        return next((part for place, part in enumerate(self.entry.walk()) if place == index), Part("variant"))

    def _languages(self, name: str) -> list[WritingSystem]:
        return [s for s in self.systems if FIELDS[name].language == ("own" if s.own else "gloss")]

    def _pad(self, part: Part) -> None:
        for name in ALWAYS.get(part.kind, ("form",)):
            present = {field.lang.lower() for field in part.named(name)}
            # Glosses are asked for in each language; the rest in the first, unless another is filled.
            tags = [system.tag for system in self._languages(name)] or [""]
            wanted = tags if name == "gloss" else [] if present else tags[:1]
            part.fields += [Field(name, "", tag) for tag in wanted if tag.lower() not in present]
        part.fields.sort(key=lambda field: ORDER[field.name])

    def _additions(self, part: Part) -> Iterator[tuple[str, str]]:
        for kind in KINDS[part.kind].parts:
            yield kind, "Subsense" if kind == part.kind == "sense" else KINDS[kind].label
        present = {(field.name, field.lang.lower()) for field in part.fields}
        for name in KINDS[part.kind].fields:
            meaning = FIELDS[name]
            for tag, language in [(s.tag, f" ({s.name})") for s in self._languages(name)] or [("", "")]:
                if meaning.repeats or (name, tag.lower()) not in present:
                    yield f"{name}:{tag}", meaning.label + language
