"""Statements and reports as spreadsheets."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

import xlsxwriter

from collection.books import reports, statements
from collection.books.periods import Period
from collection.pay import money
from lexicon.formats.sheets.grids import write_cell
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose

EXCEL_DIGITS = 15


class Amount(NamedTuple):
    amount: int
    currency: str


class Bold(list[Any]):
    """A row of headings or totals."""


Rows = Iterable[Sequence[str | int | date | Amount | None]]


def statement(person: Person, period: Period, *, reader: Person) -> bytes:
    """A sheet for each currency. It holds prompts drawn from records only if those may be taken out."""
    lines = statements.lines(person, count=None, period=period, gate=Gate(reader, Purpose.TAKE_OUT))

    def rows(span: statements.Span) -> Iterator[Any]:
        code = span.currency
        yield from (Bold([person.name]), [person.project.name], [str(period)], [])
        yield Bold(["Date", "Kind", "Campaign", "For", "Entered by", f"Amount ({code})", f"Owed ({code})"])
        yield Bold(["Opening balance", *[None] * 5, Amount(span.opening, code)])
        closing = span.opening
        for line in reversed(lines):
            if line.currency == code:
                closing += line.amount
                sums = Amount(line.amount, code), Amount(closing, code)
                yield [line.date, line.kind, line.campaign, line.about, line.author, *sums]
        yield Bold(["Closing balance", *[None] * 5, Amount(closing, code)])

    sheets = {span.currency: rows(span) for span in statements.spans(person, period)}
    return _book(sheets, period, [16, 30, 28, 40, 20, 16, 16])


def report(tables: Sequence[reports.Table], project: str, period: Period) -> bytes:
    def cells(row: reports.Row) -> list[Any]:
        each = None if row.each is None else Amount(row.each, row.currency)
        return [row.title, *(Amount(n, row.currency) for n in (*row.costs, row.spent)), row.accepted, each]

    def rows(table: reports.Table) -> Iterator[Any]:
        yield from (Bold([f"{project}: pay in {table.currency}"]), [str(period)], [])
        yield Bold(["Campaign", *table.headings, "Spent", "Accepted items", "Cost of each"])
        yield from (*map(cells, table.rows), Bold(cells(table.total)), [])
        yield from ([name, Amount(amount, table.currency)] for name, amount in table.cash.items())
        yield from ([], [reports.METHOD])

    return _book({table.currency: rows(table) for table in tables}, period, [36, *[17] * 9])


def _book(sheets: Mapping[str, Rows], period: Period, widths: Sequence[int]) -> bytes:
    with xlsxwriter.Workbook(file := io.BytesIO(), {"constant_memory": True}) as book:
        style = cache(lambda shape, bold: book.add_format({"num_format": shape, "bold": bold}))
        for name, rows in (sheets or {"Pay": [[str(period)], ["Nothing was earned or paid."]]}).items():
            sheet = book.add_worksheet(name)
            for column, width in enumerate(widths):
                sheet.set_column(column, column, width)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    value, shape = _typed(cell)
                    if not isinstance(value, str):
                        sheet.write(number, column, value, style(shape, isinstance(row, Bold)))
                    elif value:
                        write_cell(sheet, number, column, value, style(shape, isinstance(row, Bold)))
    return file.getvalue()


def _typed(cell: str | int | date | Amount | None) -> tuple[object, str]:
    """Its value and format. An amount with more digits than a spreadsheet keeps is written as text."""
    if isinstance(cell, Amount):
        text = money.exact(cell.amount, money.decimals(cell.currency))
        if len(str(abs(cell.amount)).rstrip("0")) > EXCEL_DIGITS:
            return text, "@"
        places = len(text.partition(".")[2])
        return Decimal(text), "#,##0" + "." * bool(places) + "0" * places
    if isinstance(cell, date):
        return cell, "yyyy-mm-dd"
    return (cell, "#,##0") if isinstance(cell, int) else (cell or "", "@")
