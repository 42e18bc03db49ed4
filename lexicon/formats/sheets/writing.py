"""A dictionary as a table with a row for each sense, which people can read and Kusanya can read back."""

from collections.abc import Callable, Iterable, Iterator
from typing import IO

import xlsxwriter

from lexicon.formats import flat, slots
from lexicon.formats.entries import Outgoing, Publication
from lexicon.formats.limits import MAX_COLUMNS
from lexicon.formats.sheets import grids
from lexicon.formats.sheets.grids import EXCEL_ROWS
from lexicon.formats.sheets.guarding import guard, protect
from lexicon.formats.slots import SENSE_NUMBER, STAMP, SUBENTRY_NUMBER, Slot
from lexicon.formats.table import quote
from workbench.errors import Refusal

EXCEL_CELL = 32_767

_Column = Slot | str
_Row = dict[_Column, str]


def write_csv(entries: Iterable[Outgoing], publication: Publication, out: IO[bytes]) -> None:
    grids.write_text(_grid(*_table(entries, publication), guard), out, ",")


def write_tsv(entries: Iterable[Outgoing], publication: Publication, out: IO[bytes]) -> None:
    grids.write_text(_grid(*_table(entries, publication), guard), out, "\t")


def write_xlsx(entries: Iterable[Outgoing], publication: Publication, out: IO[bytes]) -> None:
    columns, rows = _table(entries, publication)
    _check_excel(columns, rows)
    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        book.set_properties({"title": publication.name})
        sheet = book.add_worksheet("Dictionary")
        grids.fill(book, sheet, _grid(columns, rows, protect), [10] + [22] * (len(columns) - 1))
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, len(rows), len(columns) - 1)


def _table(entries: Iterable[Outgoing], publication: Publication) -> tuple[list[_Column], list[_Row]]:
    rows = [_row(outgoing, line) for outgoing in entries for line in flat.lines(outgoing)]
    used = {column for row in rows for column in row}
    fields = {column for column in used if isinstance(column, Slot)}
    if not any(slot.name == "lexeme" and not slot.path and slot.owner == "entry" for slot in fields):
        fields.add(Slot("entry", "lexeme", lang=publication.own[0]))
    headword, *rest = slots.in_order(fields, publication.own + publication.glossed_in)
    subentry, stamp = ([name] if name in used else [] for name in (SUBENTRY_NUMBER, STAMP))
    columns: list[_Column] = ["id", headword, *subentry, SENSE_NUMBER, *rest, *stamp]
    if len(columns) > MAX_COLUMNS:
        raise Refusal(
            f"These entries need {len(columns):,} columns, and a sheet that Kusanya can read back has at "
            f"most {MAX_COLUMNS}: export them as LIFT or CLDF."
        )
    return columns, rows


def _row(outgoing: Outgoing, line: flat.Line) -> _Row:
    marks = {
        "id": outgoing.uuid,
        SUBENTRY_NUMBER: line.subentry,
        SENSE_NUMBER: line.number,
        STAMP: outgoing.stamp,
    }
    row: _Row = {slot: flat.join(values) for slot, values in (line.head | line.sense).items()}
    row.update((name, mark) for name, mark in marks.items() if mark)
    return row


def _grid(columns: list[_Column], rows: list[_Row], escape: Callable[[str], str]) -> Iterator[list[str]]:
    yield [_title(column) for column in columns]
    counters = {SUBENTRY_NUMBER, SENSE_NUMBER, Slot("entry", "homograph")}
    for row in rows:
        cells = {
            column: cell if column in counters and _is_count(cell) else escape(cell)
            for column, cell in row.items()
        }
        yield [cells.get(column, "") for column in columns]


def _is_count(cell: str) -> bool:
    return cell.isascii() and cell.isdecimal() and cell[0] != "0" and len(cell) < 10


def _title(column: _Column) -> str:
    return slots.title(column) if isinstance(column, Slot) else column


def _check_excel(columns: list[_Column], rows: list[_Row]) -> None:
    if len(rows) >= EXCEL_ROWS:
        raise Refusal(
            f"The dictionary needs {len(rows) + 1:,} rows, and an Excel sheet holds {EXCEL_ROWS:,}: "
            "export it as CSV, LIFT or CLDF."
        )
    for row in rows:
        for column, cell in row.items():
            # Excel counts in UTF-16, where a letter of Adlam or Osage takes two.
            if len(cell) > EXCEL_CELL // 2 and len(protect(cell).encode("utf-16le")) // 2 > EXCEL_CELL:
                raise Refusal(
                    f"The entry {quote(row.get(columns[1]) or row['id'])} has more text under "
                    f"{quote(_title(column))} than the {EXCEL_CELL:,} characters that an Excel cell holds: "
                    "shorten it, or export the dictionary as CSV, LIFT or CLDF."
                )
