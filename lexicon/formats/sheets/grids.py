"""Rows of text as a CSV, TSV or Excel file in which every cell stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, Any

import xlsxwriter

from lexicon.formats.sheets.guarding import guard, protect
from workbench.errors import Refusal

EXCEL_ROWS = 1_048_576
SEPARATORS = {"csv": ",", "tsv": "\t"}

Rows = Iterable[Sequence[str]]


def write(format_: str, header: Sequence[str], rows: Rows, out: IO[bytes]) -> None:
    escape = protect if format_ == "xlsx" else guard
    grid = chain([header], (list(map(escape, row)) for row in rows))
    if format_ != "xlsx":
        write_text(grid, out, SEPARATORS[format_])
        return
    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        fill(book, book.add_worksheet(), grid, [50] * len(header)).freeze_panes(1, 0)


def write_text(grid: Rows, out: IO[bytes], separator: str) -> None:
    out.write("\ufeff".encode())  # Without the mark, Excel reads the file in a legacy code page.
    text = io.TextIOWrapper(out, "utf-8", newline="")
    csv.writer(text, delimiter=separator).writerows(grid)
    text.detach()


def fill(book: Any, sheet: Any, grid: Rows, widths: Sequence[int]) -> Any:
    """The first row is the header."""
    # The columns are formatted as text, so that what people type into them later stays text too.
    text = book.add_format({"num_format": "@", "valign": "top"})
    bold = book.add_format({"num_format": "@", "bold": True, "bottom": 1})
    for position, width in enumerate(widths):
        sheet.set_column(position, position, width, text)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    for number, cells in enumerate(grid):
        if number == EXCEL_ROWS:
            raise Refusal(f"An Excel sheet holds only {EXCEL_ROWS:,} rows: choose CSV.")
        for position, cell in enumerate(cells):
            if cell:
                write_cell(sheet, number, position, cell, text if number else bold)
    return sheet


def write_cell(sheet: Any, number: int, position: int, cell: str, style: Any) -> None:
    if cell.startswith("<r>") and cell.endswith("</r>"):  # XlsxWriter would take it for its own markup.
        sheet.write_rich_string(number, position, cell[0], cell[1], cell[2:], style)
    else:
        sheet.write_string(number, position, cell, style)
