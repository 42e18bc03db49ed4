"""An entry's tree as rows of cells, and such rows as a tree again."""

import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from lexicon.documents.parts import Field, Part
from lexicon.documents.vocabulary import MAX_DEPTH
from lexicon.formats.checks import field_fault
from lexicon.formats.entries import Outgoing
from lexicon.formats.slots import ID, REF, Path, Slot

Cells = dict[Slot, list[str]]

_BAR = re.compile(r"(?<!\|)\|(?!\|)")


class Line(NamedTuple):
    """A sense with the entry or subentry that it belongs to, or one of those that has no sense."""

    head: Cells
    sense: Cells
    number: str = ""
    """Such as 2, or 2.1 for a subsense."""
    subentry: str = ""
    """The subentry's number, in the same form."""


def join(values: Iterable[str]) -> str:
    """Several values in one cell, parted by a bar. A bar in a value is doubled."""
    return " | ".join(value.replace("|", "||") for value in values).strip()


def split(cell: str) -> list[str]:
    if "|" not in cell:
        return [cell] if cell else []
    return [value.strip().replace("||", "|") for value in _BAR.split(cell)]


def cells_of(part: Part, owner: str, without: Container[str] = (), path: Path = ()) -> Cells:
    """All the text of a part and those below it, `without` its own parts of some kinds."""
    cells: Cells = {}
    for field in part.fields:
        if field.text.strip() or field.ref:
            slot = Slot(owner, field.name, field.type, field.lang, path)
            cells.setdefault(slot, []).append(field.text.strip())
            if field.name == "relation":
                cells.setdefault(slot._replace(name=REF), []).append(field.ref)
    counts: dict[str, int] = {}
    for below in part.parts:
        if below.kind not in without:
            counts[below.kind] = counts.get(below.kind, 0) + 1
            cells |= cells_of(below, owner, path=(*path, (below.kind, counts[below.kind])))
    return {slot: values for slot, values in cells.items() if any(values)}


def fill(part: Part, cells: Cells) -> Part:
    """Put cells into a part, and make the parts below it that they need."""
    parts: dict[Path, Part] = {(): part}
    for path in sorted({slot.path[: end + 1] for slot in cells for end in range(len(slot.path))}):
        parts[path] = Part(path[-1][0])
        parts[path[:-1]].parts.append(parts[path])
    for slot, values in cells.items():
        target = parts[slot.path]
        if slot.name == ID:
            target.id = values[0]
        elif slot.name == "relation" or (slot.name == REF and slot._replace(name="relation") not in cells):
            target.fields += _relations(slot, cells)
        elif slot.name != REF:
            target.fields += [Field(slot.name, text, slot.lang, slot.type) for text in values if text]
    return part


def fault(cells: Cells) -> str:
    """Why the cells cannot be kept, or nothing."""
    faults = (field_fault(slot.name, text) for slot, values in cells.items() for text in values)
    return next(filter(None, faults), "")


def numbered(part: Part, kind: str, number: str = "") -> Iterator[tuple[str, Part]]:
    """The senses or subentries of a part, each followed by its own."""
    for count, below in enumerate(part.of_kind(kind), start=1):
        own = f"{number}.{count}".lstrip(".")
        yield own, below
        yield from numbered(below, kind, own)


def lines(outgoing: Outgoing) -> Iterator[Line]:
    for subentry, part in (("", outgoing.entry), *numbered(outgoing.entry, "subentry")):
        head = cells_of(part, "entry", ("sense", "subentry")) | id_of(part, "entry", unless=outgoing.uuid)
        senses = list(numbered(part, "sense"))
        if not senses:
            yield Line(head, {}, "", subentry)
        for number, sense in senses:
            yield Line(head, cells_of(sense, "sense", ("sense",)) | id_of(sense, "sense"), number, subentry)


def id_of(part: Part, owner: str, unless: str = "") -> Cells:
    return {Slot(owner, ID): [part.id]} if part.id not in ("", unless) else {}


def assemble(found: list[Line], key: str) -> Part:
    """The entry that these lines make, in any order. A line that repeats another adds nothing."""
    groups: dict[str, list[Line]] = {"": []}
    for line in sorted(found, key=lambda line: (_position(line.subentry), _position(line.number))):
        groups.setdefault(line.subentry, []).append(line)
    heads = {
        number: _head(Part("subentry") if number else Part("entry", key), group)
        for number, group in groups.items()
    }
    entry = heads.pop("")
    _nest(entry, heads.items())
    _drop_repeated_ids(entry)
    return entry


def _drop_repeated_ids(entry: Part) -> None:
    """A copied row or a shared example brings its id along, and only the first part keeps it."""
    seen = set()
    for part in entry.walk():
        if (part.kind, part.id) in seen:
            part.id = ""
        seen.add((part.kind, part.id))


def _head(part: Part, group: list[Line]) -> Part:
    head: Cells = {}
    spellings: dict[tuple[str, str], None] = {}
    senses: dict[str, tuple[str, Cells]] = {}
    for line in group:
        for slot, values in line.head.items():
            if (known := head.setdefault(slot, values)) == values:
                continue
            new = [value for value in values if value not in known]
            if slot.name == "lexeme":
                spellings |= {(value, slot.lang): None for value in new}
            else:
                head[slot] = known + new
        if line.sense or line.number:
            senses.setdefault(repr((line.number, line.sense)), (line.number, line.sense))
    fill(part, head)
    part.parts += [Part("variant", fields=[Field("form", *spelling)]) for spelling in spellings]
    _nest(part, ((number, fill(Part("sense"), cells)) for number, cells in senses.values()))
    return part


def _nest(top: Part, parts: Iterable[tuple[str, Part]]) -> None:
    placed: dict[str, Part] = {}
    for number, part in parts:
        placed.get(number.rpartition(".")[0], top).parts.append(part)
        if number and number.count(".") < MAX_DEPTH:
            placed[number] = part


def _position(number: str) -> tuple[float, ...]:
    """A line that someone added without a number comes last."""
    return tuple(float(step) if step.isdecimal() else float("inf") for step in number.split("."))


def _relations(slot: Slot, cells: Cells) -> list[Field]:
    refs = cells.get(slot._replace(name=REF), [])
    texts = cells.get(slot._replace(name="relation"), [""] * len(refs))
    if len(refs) != len(texts):  # Someone changed the list, so the ids no longer line up with it.
        refs = [""] * len(texts)
    pairs = zip(texts, refs, strict=True)
    return [Field("relation", text, slot.lang, slot.type, ref) for text, ref in pairs if text or ref]
