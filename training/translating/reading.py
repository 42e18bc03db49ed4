"""A file to translate, as lines of text or as the rows of a table."""

from dataclasses import dataclass

from lexicon.formats import streams, workbook
from lexicon.formats.items import Options
from lexicon.formats.opening import open_file
from lexicon.formats.table import Row, Spoiled, Table, quote
from training.translating.models import Item
from workbench.errors import Refusal
from workbench.writing.text import storable, typed

MAX_BYTES = 10_000_000
MAX_LINES = 20_000


@dataclass(frozen=True)
class Choices:
    column: str = ""
    """Its name in the header, or its number from 1."""
    headed: bool = True
    sheet: str = ""
    encoding: str = ""


def read(data: bytes, name: str, choices: Choices) -> tuple[list[str] | None, list[Item]]:
    """A table's header, or None for text; and unsaved items."""
    if len(data) > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES // 10**6} MB: split it into smaller files.")
    if choices.column or workbook.is_workbook(data) or name.lower().endswith((".csv", ".tsv", ".tab")):
        header, items = _table(data, name, choices)
    else:
        header, items = None, _lines(data, name, choices.encoding)
    if not any(item.text for item in items):
        raise Refusal(f"{name} has no text to translate: choose another file or column.")
    return header, items


def _lines(data: bytes, name: str, encoding: str) -> list[Item]:
    lines = streams.split(data, name, encoding)
    _check_length(len(lines), name)
    # What follows a tab is often a translation, which the model must not be shown.
    if tabbed := next((number for number, line in enumerate(lines, 1) if "\t" in line.strip()), 0):
        raise Refusal(f"Line {tabbed} of {name} has a tab: name the column to translate, or remove it.")
    return [Item(number=number, text=typed(line)) for number, line in enumerate(lines, 1)]


def _table(data: bytes, name: str, choices: Choices) -> tuple[list[str] | None, list[Item]]:
    opened = open_file(
        data, name, Options("sentences", "und", encoding=choices.encoding, sheet=choices.sheet)
    )
    if opened.fault:
        raise Refusal(f"{name} has several sheets ({', '.join(map(quote, opened.sheets))}): name one.")
    if not isinstance(table := opened.content, Table) or not table.rows:
        raise Refusal(f"{name} is not a table: leave the column empty to translate it line by line.")
    rows = table.rows[choices.headed :]
    _check_length(len(rows), name)
    column = _column(table, name, choices)
    header = [*map(typed, table.rows[0].cells)] if choices.headed else []
    return header, [_item(row, column) for row in rows]


def _column(table: Table, name: str, choices: Choices) -> int:
    first, wanted = table.rows[0].cells, typed(choices.column).casefold()
    width = max(len(row.cells) for row in table.rows)
    if choices.headed and wanted and wanted in (names := [cell.casefold() for cell in first]):
        return names.index(wanted)
    if wanted.isdecimal() and len(wanted) < 4 and 1 <= int(wanted) <= width:
        return int(wanted) - 1
    if not wanted and width == 1:
        return 0
    listed = ", ".join(f"{number} {quote(cell, 20)}" for number, cell in enumerate(first[:12], 1))
    raise Refusal(f"Say which column of {name} to translate, by its name or its number: {listed}.")


def _item(row: Row, column: int) -> Item:
    cell, cells = row.cell(column), [*map(storable, row.cells)]
    if isinstance(cell, Spoiled):
        return Item(number=row.number, cells=cells, error=f"It cannot be read: {cell.reason}.")
    return Item(number=row.number, cells=cells, text=typed(cell))


def _check_length(lines: int, name: str) -> None:
    if lines > MAX_LINES:
        raise Refusal(f"{name} has more than {MAX_LINES:,} lines: split it into smaller files.")
