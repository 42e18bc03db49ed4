"""A tree of parts into <entry> elements. LIFT has no subentries, so each becomes an entry of its own."""

import uuid
from collections.abc import Iterator

from lexicon.documents.parts import Part
from lexicon.formats.entries import Outgoing
from lexicon.formats.lift import mapping
from lexicon.formats.lift.details import describe
from lexicon.formats.lift.field_writer import FieldWriter, Setting, annotate
from lexicon.formats.xml.nodes import Element, add, build, fill, legal

_EXTENSIONS = ("annotation", "trait", "field")
_NAMESPACE = uuid.UUID("5b0f3c0e-7d0b-4a53-9d3e-6b1f0a4c2e77")


def elements(outgoing: Outgoing, setting: Setting, now: str) -> Iterator[Element]:
    return _EntryWriter(outgoing.entry, outgoing.uuid, setting).write(outgoing.stamp, now)


class _EntryWriter:
    def __init__(self, entry: Part, guid: str, setting: Setting) -> None:
        self.entry, self.setting = entry, setting
        self.imported = mapping.kept(entry) is not None
        self.subentries: list[Part] = []
        self.root = build(["entry", {}])
        self._fill(self.root, entry, "entry")
        self.root.set("id", legal(entry.id or guid))
        self.root.set("guid", self.root.get("guid") or guid)

    def write(self, stamp: str, now: str) -> Iterator[Element]:
        if stamp:
            self.root.set("dateModified", now)
            add(self.root, "trait", {"name": mapping.STAMP, "value": stamp})
            for parent in self.root.iter("entry", "sense", "subsense"):
                _renumber(list(parent.iterchildren("sense", "subsense")))
        _group_extensions(self.root)
        yield self.root
        guid = self.root.get("guid")
        for number, part in enumerate(self.subentries):
            # FieldWorks matches entries by guid, so it must be the same in every export.
            name = legal(f"{guid} {part.id or number}")
            writer = _EntryWriter(part, str(uuid.uuid5(_NAMESPACE, name)), self.setting)
            link = add(writer.root, "relation", {"type": mapping.COMPONENT, "ref": self.root.get("id")})
            add(link, "trait", {"name": "is-primary", "value": "true"})
            add(link, "trait", {"name": "complex-form-type", "value": ""})
            add(writer.root, "trait", {"name": mapping.SUBENTRY, "value": guid})
            yield from writer.write(stamp, now)

    def _fill(self, element: Element, part: Part, kind: str) -> None:
        rest = mapping.kept(part)
        rest = rest if rest and rest[0] == kind else [kind, {}]
        if kind == "sense" and part.id:
            element.set("id", legal(part.id))
        elif kind == "etymology":
            element.attrib.update({"type": "", "source": ""})
        element.attrib.update(rest[1])
        fill(element, rest[2:])
        writer = FieldWriter(element, kind, self.setting, imported=self.imported)
        for field in part.fields:
            writer.write(field)
        known = describe(rest) if part.details else []
        annotate(element, [detail for detail in part.details if detail not in known])
        for below in part.parts:
            if below.kind in ("entry", "subentry"):
                self.subentries.append(below)
            else:
                self._fill(self._place(element, kind, below.kind), below, below.kind)

    def _place(self, element: Element, kind: str, below: str) -> Element:
        """A part that LIFT does not admit where it is goes to the nearest place that does."""
        if tag := mapping.PARTS[kind].get(below):
            return add(element, tag, {})
        if below == "example":
            sense = next(element.iterancestors("sense", "subsense"), None)
            return add(add(self.root, "sense", {}) if sense is None else sense, below, {})
        return add(self.root, below, {})


def _group_extensions(root: Element) -> None:
    """The schema allows any order, but libxml2's validator rejects these when they alternate with others."""
    for parent in {extension.getparent() for extension in root.iter(*_EXTENSIONS)}:
        found = list(parent.iterchildren(*_EXTENSIONS))
        if len(found) > 1:
            start = parent.index(found[0])
            found.sort(key=lambda extension: _EXTENSIONS.index(extension.tag))
            for extension in found:
                parent.remove(extension)
            parent[start:start] = found


def _renumber(senses: list[Element]) -> None:
    """Senses that were moved must not keep numbers that would put them back."""
    orders = [sense.get("order", "") for sense in senses]
    numbers = [int(order) for order in orders if mapping.fits("order", order)]
    if numbers != sorted(set(numbers)):
        for number, sense in enumerate(senses, min(numbers)):
            sense.set("order", str(number))
