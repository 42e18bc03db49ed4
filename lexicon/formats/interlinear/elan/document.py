"""Parsing: each annotation is put under the one that it refers to, or that it lies within."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from sys import intern
from typing import NamedTuple

from lexicon.formats.interlinear.elan import model
from lexicon.formats.interlinear.elan.model import Annotation, Tier
from lexicon.formats.interlinear.elan.slots import Slots
from lexicon.formats.items import Skip
from lexicon.formats.table import quote
from lexicon.formats.xml.nodes import Element, Node, attributes, children, nfc, node
from lexicon.formats.xml.parsing import Kind, elements
from workbench.errors import Refusal

DEEPEST = 30
_KIND = Kind(
    "ELAN",
    "ANNOTATION_DOCUMENT",
    ("ANNOTATION", "TIME_SLOT", "TIER"),
    "not an ELAN file: choose the .eaf file that ELAN saves",
)
_LINKS = {"ANNOTATION_ID", "TIME_SLOT_REF1", "TIME_SLOT_REF2", "ANNOTATION_REF", "PREVIOUS_ANNOTATION"}
_NOBODY = ("***", "unknown", "unspecified")


class _Row(NamedTuple):
    annotation: Annotation
    first: str
    """Its first slot, or the annotation that it refers to."""
    second: str
    """Its last slot, or the annotation before it."""


@dataclass
class Document:
    shell: Node = field(default_factory=list)
    """All but the tiers and the time slots."""
    tiers: dict[str, Tier] = field(default_factory=dict)
    """Parents stand before their children."""
    annotations: dict[str, list[tuple[Annotation, Annotation | None]]] = field(default_factory=dict)
    """By tier, each with its parent."""
    when: dict[int, tuple[float, float]] = field(default_factory=dict)
    """The known or estimated times of each aligned annotation, by its `id()`."""
    skipped: list[Skip] = field(default_factory=list)

    def below(self, tier: Tier) -> list[Tier]:
        return [other for other in self.tiers.values() if other.parent == tier.name]


def parse(data: bytes, name: str) -> Document:
    document, slots = Document(), Slots()
    tiers: dict[str, Tier] = {}
    rows: dict[str, list[_Row]] = defaultdict(list)
    for element in elements(data, name, _KIND):
        if element.tag == "TIME_SLOT":
            slots.add(element.get("TIME_SLOT_ID", ""), element.get("TIME_VALUE", ""), name)
        elif element.tag == "ANNOTATION":
            tier = intern(nfc(element.getparent().get("TIER_ID", "")))
            rows[tier] += [_row(child, tier) for child in element[:]]
            if element.getprevious() is not None:
                del element.getparent()[0]
        elif element.tag == "TIER":
            values = attributes(element)
            tier = values.pop("TIER_ID", "")
            tiers.setdefault(tier, Tier(tier, values.pop("PARENT_REF", ""), attributes=values))
        else:
            parts = [node(child) for child in element if child.tag not in ("TIER", "TIME_ORDER")]
            document.shell = [element.tag, attributes(element), *parts]
        element.clear()
    types = {one[1].get("LINGUISTIC_TYPE_ID"): one[1] for one in children(document.shell, "LINGUISTIC_TYPE")}
    for tier_ in tiers.values():
        _describe(tier_, tiers, types.get(tier_.attributes.get("LINGUISTIC_TYPE_REF"), {}), rows[tier_.name])
    for tier_ in _parents_first(tiers, name):
        document.tiers[tier_.name] = tier_
        _link(document, tier_, rows.pop(tier_.name), slots)
    return document


def _row(element: Element, tier: str) -> _Row:
    values = dict(element.items())
    more = {name: value for name, value in values.items() if name not in _LINKS}
    value = nfc(element[0].text or "") if len(element) else ""
    annotation = Annotation(tier, values.get("ANNOTATION_ID", ""), intern(value), None, more or None)
    if element.tag == "REF_ANNOTATION":
        return _Row(annotation, values.get("ANNOTATION_REF", ""), values.get("PREVIOUS_ANNOTATION", ""))
    annotation.span = [None, None]
    return _Row(annotation, values.get("TIME_SLOT_REF1", ""), values.get("TIME_SLOT_REF2", ""))


def _describe(tier: Tier, tiers: dict[str, Tier], type: dict[str, str], rows: list[_Row]) -> None:
    """Files that scripts made often declare one constraint and follow another, so the annotations decide."""
    speaker = tier.attributes.get("PARTICIPANT", "").strip() or tier.name.partition("@")[2].strip()
    tier.speaker = "" if speaker.lower() in _NOBODY else speaker
    if tier.parent not in tiers:
        tier.parent = ""
        return
    tier.kind = type.get("CONSTRAINTS", "")
    if rows and rows[0].annotation.span:
        tier.kind = tier.kind if tier.kind == model.TIME_SUBDIVISION else model.INCLUDED
    elif any(row.second for row in rows):
        tier.kind = model.SUBDIVISION
    elif not tier.kind or (rows and tier.aligned):
        tier.kind = model.ASSOCIATION


def _parents_first(tiers: dict[str, Tier], name: str) -> list[Tier]:
    ordered: dict[str, Tier] = {}
    for tier in tiers.values():
        line = [tier]
        while line[-1].parent:
            line.append(tiers[line[-1].parent])
            if len(line) > DEEPEST:
                raise Refusal(
                    f"The tier {quote(tier.name)} of {name} depends on itself, or on more than {DEEPEST} "
                    "others: change its parent in ELAN."
                )
        ordered |= {one.name: one for one in reversed(line)}
    return list(ordered.values())


def _link(document: Document, tier: Tier, rows: list[_Row], slots: Slots) -> None:
    parents = (
        [annotation for annotation, _ in document.annotations.get(tier.parent, [])] if tier.parent else []
    )
    linked = document.annotations[tier.name] = []
    aligned = [row for row in rows if row.annotation.span]
    if tier.parent:
        slots.spread([row[1:] for row in aligned])
    for annotation, first, second in aligned:
        annotation.span = [slots.times.get(first), slots.times.get(second)]
        document.when[id(annotation)] = slots.estimate(first), slots.estimate(second)
    timed = [parent for parent in parents if parent.span] if aligned else []
    starts = [document.when[id(parent)][0] for parent in timed]
    for annotation, *_ in sorted(aligned, key=lambda row: document.when[id(row.annotation)]):
        middle = sum(document.when[id(annotation)]) / 2
        before = bisect_right(starts, middle)
        near = reversed(timed[max(0, before - 3) : before])
        linked.append((annotation, next((one for one in near if middle <= document.when[id(one)][1]), None)))
    referring: dict[str, list[_Row]] = defaultdict(list)
    for row in rows:
        if not row.annotation.span:
            referring[row.first].append(row)
    for parent in parents:
        linked += [(annotation, parent) for annotation in _chained(referring.pop(parent.id, []))]
    for annotation, above in linked:
        if above:
            above.children.append(annotation)
    for annotation, *_ in (row for stray in referring.values() for row in stray):
        reason = f"{quote(annotation.value)} refers to an annotation that its parent tier lacks"
        document.skipped.append(Skip(f"annotation {annotation.id} of {quote(tier.name)}", reason))


def _chained(rows: list[_Row]) -> list[Annotation]:
    """In the order of their links, or of the file where those do not make one chain."""
    if len(rows) > 1:
        following = {row.second: row.annotation for row in rows}
        chain, last = [], ""
        while last in following:
            chain.append(following.pop(last))
            last = chain[-1].id
        if len(chain) == len(rows):
            return chain
    return [row.annotation for row in rows]
