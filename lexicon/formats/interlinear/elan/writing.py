import mimetypes
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from typing import IO
from urllib.parse import quote

import msgspec
from lxml import etree

from lexicon.documents.interlinear import Story
from lexicon.formats.interlinear.elan import header, model
from lexicon.formats.interlinear.elan.building import Builder
from lexicon.formats.interlinear.elan.layout import Layout
from lexicon.formats.interlinear.elan.model import Annotation, Remarks, Tier, kept
from lexicon.formats.interlinear.elan.placing import Placer
from lexicon.formats.xml.nodes import Element, Node, add, build, children, legal

_XSI = "http://www.w3.org/2001/XMLSchema-instance"
_ORDER = "LICENSE HEADER TIME_ORDER TIER LINGUISTIC_TYPE LOCALE LANGUAGE CONSTRAINT CONTROLLED_VOCABULARY LEXICON_REF REF_LINK_SET EXTERNAL_REF".split()  # noqa: E501, SIM905
_NUMBERED = re.compile(r"a([0-9]{1,9})")


@dataclass(slots=True)
class _Slot:
    time: int | None
    order: tuple[int, int]
    name: str = ""


class _Rows:
    """The trees as ELAN lists them: by tier, with ids, links and time slots."""

    def __init__(self, roots: list[Annotation], tiers: dict[str, Tier], last: str) -> None:
        self.tiers = tiers
        self.rows: dict[str, list[tuple[Annotation, str | _Slot, str | _Slot]]] = defaultdict(list)
        self.slots: list[_Slot] = []
        self.ids: set[str] = set()
        ids = (f"a{last}", *(one.id for root in roots for one in root.tree()))
        self.numbers = count(
            max((int(found[1]) for id in ids if (found := _NUMBERED.fullmatch(id))), default=0) + 1
        )
        self._sequence, self._now = count(), 0
        for root in sorted(roots, key=lambda one: (one.span or [0])[0] or 0):
            self._add([root], None, None)
        for number, slot in enumerate(sorted(self.slots, key=lambda slot: slot.order), 1):
            slot.name = f"ts{number}"

    def _slot(self, time: int | None, shared: _Slot | None) -> _Slot:
        if shared and shared.time == time:
            return shared
        self.slots.append(_Slot(time, (0, 0)))
        return self.slots[-1]

    def _pass(self, slot: _Slot) -> None:
        """A slot without a time stands after the last one that was passed."""
        self._now = self._now if slot.time is None else slot.time
        if slot.order == (0, 0):
            slot.order = (self._now, next(self._sequence) + 1)

    def _add(
        self, row: list[Annotation], parent: Annotation | None, bounds: tuple[_Slot, _Slot] | None
    ) -> None:
        kind, previous = self.tiers[row[0].tier].kind, ""
        edge, end = bounds if bounds and kind == model.TIME_SUBDIVISION else (None, None)
        for one in row:
            if not one.id or one.id in self.ids:
                one.id = f"a{next(self.numbers)}"
            self.ids.add(one.id)
            slots = None
            if one.span:
                slots = (
                    self._slot(one.span[0], edge),
                    self._slot(one.span[1], end if one is row[-1] else None),
                )
                edge = slots[1] if end else None
                self.rows[one.tier].append((one, *slots))
            else:
                self.rows[one.tier].append((one, parent.id if parent else "", previous))
                previous = one.id if kind == model.SUBDIVISION else ""
            below = defaultdict(list)
            for child in one.children:
                below[child.tier].append(child)
            now = self._now
            for children_ in below.values():
                if slots:
                    self._now = now
                    self._pass(slots[0])
                self._add(children_, one, slots)
            for slot in slots or ():
                self._pass(slot)


def write(stories: Iterable[Story], out: IO[bytes]) -> None:
    (story,) = stories
    own = kept(story) or {}
    shell = _linked(own.get("shell") or _new_shell(), story.recording)
    layout = Layout(msgspec.convert(own.get("tiers", []), list[Tier]))
    placer = Placer(story, Builder(layout, story.gloss_language), header.recording(shell)[1])
    rows = _Rows(placer.roots, layout.tiers, header.property_of(shell, header.LAST_ID))
    remarks = Remarks(
        None if story.id == header.identity(shell, story.title) else story.id,
        story.title,
        story.language,
        story.gloss_language,
        story.items,
        {name: (tier.role, tier.field, tier.lang) for name, tier in layout.tiers.items()},
        {anchor.id: times for anchor, times in placer.invented},
        [filler.id for filler in placer.fillers],
    )
    shell = header.without(shell, header.LAST_ID)
    next(children(shell, "HEADER")).extend(
        ["PROPERTY", {"NAME": name}, value]
        for name, value in {
            header.LAST_ID: str(next(rows.numbers) - 1),
            header.REMARKS: msgspec.json.encode(remarks).decode(),
        }.items()
    )
    parts = [_unlinked(part, rows.ids) if part[0] == "REF_LINK_SET" else part for part in children(shell)]
    parts += _declarations(layout.tiers.values(), shell)
    parts.sort(key=lambda part: _ORDER.index(part[0]) if part[0] in _ORDER else len(_ORDER))
    _serialise(shell, parts, rows, out)


def _new_shell() -> Node:
    date = datetime.now(UTC).isoformat(timespec="seconds")
    return ["ANNOTATION_DOCUMENT", {"AUTHOR": "", "DATE": date, "FORMAT": "3.0", "VERSION": "3.0"}]


def _linked(shell: Node, recording: str) -> Node:
    """With a header that links to this recording, which ELAN looks for beside the file."""
    head = next(children(shell, "HEADER"), ["HEADER", {"MEDIA_FILE": "", "TIME_UNITS": "milliseconds"}])
    if recording not in ("", header.recording(shell)[0]):
        link = {
            "MEDIA_URL": f"file:///{quote(recording)}",
            "RELATIVE_MEDIA_URL": f"./{quote(recording)}",
            "MIME_TYPE": mimetypes.guess_type(recording)[0] or "unknown",
        }
        head = [
            *head[:2],
            ["MEDIA_DESCRIPTOR", link],
            *(one for one in children(head) if one[0] != "MEDIA_DESCRIPTOR"),
        ]
    return [*shell[:2], head, *(part for part in children(shell) if part[0] != "HEADER")]


def _unlinked(links: Node, ids: set[str]) -> Node:
    """Without the links to annotations that are gone."""
    left = list(children(links))
    while True:
        known = ids | {link[1].get("REF_LINK_ID") for link in left}
        targets = [
            " ".join(link[1].get(name, "") for name in ("REF1", "REF2", "REFS")).split() for link in left
        ]
        sound = [link for link, wanted in zip(left, targets, strict=True) if known.issuperset(wanted)]
        if len(sound) == len(left):
            return [*links[:2], *left]
        left = sound


def _declarations(tiers: Iterable[Tier], shell: Node) -> list[Node]:
    """The types, constraints, locales and languages that tiers refer to and the file lacks."""
    wanted: dict[tuple[str, str, str], dict[str, str]] = {}
    for tier in tiers:
        type = tier.attributes.setdefault("LINGUISTIC_TYPE_REF", f"kusanya-{tier.kind.lower() or 'phrase'}")
        values = {"TIME_ALIGNABLE": str(tier.aligned).lower(), "GRAPHIC_REFERENCES": "false"}
        wanted["LINGUISTIC_TYPE", "LINGUISTIC_TYPE_ID", type] = values | (
            {"CONSTRAINTS": tier.kind} if tier.kind else {}
        )
        wanted["CONSTRAINT", "STEREOTYPE", tier.kind] = {"DESCRIPTION": tier.kind.replace("_", " ")}
        wanted["LOCALE", "LANGUAGE_CODE", tier.attributes.get("DEFAULT_LOCALE", "")] = {}
        wanted["LANGUAGE", "LANG_ID", tier.attributes.get("LANG_REF", "")] = {}
    return [
        [tag, {key: name, **values}]
        for (tag, key, name), values in wanted.items()
        if name and not any(one[1].get(key) == name for one in children(shell, tag))
    ]


def _serialise(shell: Node, parts: list[Node], rows: _Rows, out: IO[bytes]) -> None:
    schema = f"http://www.mpi.nl/tools/elan/EAFv{shell[1].get('VERSION', '3.0')}.xsd"
    values = {f"{{{_XSI}}}noNamespaceSchemaLocation": schema} | shell[1]
    first = sum(part[0] in ("LICENSE", "HEADER") for part in parts)
    with etree.xmlfile(out, encoding="utf-8") as file:
        file.write_declaration()
        with file.element(shell[0], values, nsmap={"xsi": _XSI}):
            file.write("\n", *map(build, parts[:first]), pretty_print=True)
            with file.element("TIME_ORDER"):
                for slot in sorted(rows.slots, key=lambda slot: slot.order):
                    time = {} if slot.time is None else {"TIME_VALUE": str(slot.time)}
                    file.write("\n  ", etree.Element("TIME_SLOT", {"TIME_SLOT_ID": slot.name, **time}))
            for tier in rows.tiers.values():
                given = {"TIER_ID": tier.name, **({"PARENT_REF": tier.parent} if tier.parent else {})}
                file.write("\n")
                with file.element(
                    "TIER", {name: legal(value) for name, value in (given | tier.attributes).items()}
                ):
                    for row in rows.rows[tier.name]:
                        file.write("\n  ", _annotation(*row))
            file.write("\n", *map(build, parts[first:]), pretty_print=True)


def _annotation(annotation: Annotation, first: str | _Slot, second: str | _Slot) -> Element:
    if isinstance(first, _Slot) and isinstance(second, _Slot):
        tag, links = "ALIGNABLE_ANNOTATION", {"TIME_SLOT_REF1": first.name, "TIME_SLOT_REF2": second.name}
    else:
        tag, links = "REF_ANNOTATION", {"ANNOTATION_REF": str(first)}
        if second:
            links["PREVIOUS_ANNOTATION"] = str(second)
    element = etree.Element("ANNOTATION")
    inner = etree.SubElement(
        element, tag, {"ANNOTATION_ID": annotation.id, **links, **(annotation.attributes or {})}
    )
    add(inner, "ANNOTATION_VALUE", {}).text = legal(annotation.value)
    return element
