"""A dictionary in a table: a row is a sense, and rows with one id or headword are one entry."""

from dataclasses import dataclass, field

from lexicon.formats import flat
from lexicon.formats.checks import is_blank, nothing_usable
from lexicon.formats.entries import Contents, Incoming
from lexicon.formats.flat import Cells, Line
from lexicon.formats.items import Options, Skip
from lexicon.formats.layout import Layout, lay_out
from lexicon.formats.opening import open_file
from lexicon.formats.records import expected_width, row_fault
from lexicon.formats.sheets.guarding import unguard
from lexicon.formats.sheets.mapping import Plan, plan
from lexicon.formats.slots import ID, SENSE_NUMBER, STAMP, SUBENTRY_NUMBER, Slot
from lexicon.formats.table import Row, Table, quote
from workbench.errors import Refusal


@dataclass
class _Group:
    place: str
    key: str
    stamp: str = ""
    lines: list[Line] = field(default_factory=list)


def read(data: bytes, name: str, options: Options) -> Contents:
    opened = open_file(data, name, options)
    if opened.fault:
        raise Refusal(opened.fault)
    assert isinstance(opened.content, Table), "A dictionary is never opened as a stream of sentences."
    layout = lay_out(opened.content, name, options)
    if layout.fault:
        raise Refusal(layout.fault)
    contents = Contents("sheet", skipped=list(layout.skipped))
    contents.notes = [aside.note for aside in (*layout.titles, *layout.doubts, *opened.skipped)]
    renamed = []
    for group in _groups(layout, options, contents.skipped):
        entry = flat.assemble(group.lines, group.key)
        contents.entries.append(Incoming(group.place, entry, group.key, group.stamp, len(group.lines)))
        if len({_headword(line.head) for line in group.lines if not line.subentry} - {""}) > 1:
            renamed.append(group)
    if not contents.entries:
        raise nothing_usable(name, contents.skipped)
    if renamed:
        contents.notes.append(
            f"Rows with one id have different headwords ({len(renamed):,} ids, the first at "
            f"{renamed[0].place}: {quote(renamed[0].key)}): the later ones were kept as variants. "
            "Empty the id of a row that is a new entry, or leave the column out."
        )
    return contents


def _groups(layout: Layout, options: Options, skipped: list[Skip]) -> list[_Group]:
    columns = plan(layout, options)
    width = expected_width(layout, options)
    groups: dict[str | tuple[str, ...], _Group] = {}
    for row in layout.body:
        place = layout.table.place(row)
        line, marks = _line(row, columns)
        key, headword = marks.get("id", ""), _headword(line.head)
        fault = row_fault(row, layout, width) or flat.fault(
            line.head | line.sense | {Slot("", ID): list(marks.values())}
        )
        if not (fault or headword or key in groups or (key and columns.exported)):
            fault = "it has no headword"
        if fault:
            skipped.append(Skip(place, fault))
            continue
        identity = key or (headword, *line.head.get(Slot("entry", "homograph"), ()))
        group = groups.setdefault(identity, _Group(place, key))
        group.stamp = group.stamp or marks.get(STAMP, "")
        group.lines.append(line)
    return list(groups.values())


def _line(row: Row, columns: Plan) -> tuple[Line, dict[str, str]]:
    filled = {
        position: unguard(str(cell)) if columns.exported else str(cell)
        for position, cell in enumerate(row.cells)
        if cell and not is_blank(cell)
    }
    marks = {mark: filled.get(position, "") for mark, position in columns.marks.items()}
    line = Line({}, {}, marks.get(SENSE_NUMBER, ""), marks.get(SUBENTRY_NUMBER, ""))
    for position, cell in filled.items():
        if slot := columns.slots.get(position):
            cells = line.head if slot.owner == "entry" else line.sense
            cells.setdefault(slot, []).extend(flat.split(cell) if columns.exported else [cell])
    return line, marks


def _headword(head: Cells) -> str:
    forms = (head[slot][0] for name in ("lexeme", "citation") for slot in head if slot.name == name)
    return next(forms, "")
