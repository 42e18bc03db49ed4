"""The file that a provider takes."""

import csv
import io
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import xlsxwriter
from django.utils.text import slugify

from collection.pay import money
from collection.payouts import accounts, methods
from collection.payouts.methods import Holds
from collection.payouts.models import Batch, Method, Payout

Format = Method.Format
SEPARATORS: dict[str, str] = {Format.COMMAS: ",", Format.SEMICOLONS: ";", Format.TABS: "\t", Format.BARS: "|"}
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# Also after a mark that a spreadsheet in another country takes for the end of a cell.
FORMULA = re.compile(r"(^|[,;|])[\s\"]*[-=+@＝＋－＠][-=+@＝＋－＠\s\"]*")


class Outgoing(NamedTuple):
    name: str
    content_type: str
    content: bytes


def write(batch: Batch, payouts: Sequence[Payout], *, again: bool) -> Outgoing:
    method = batch.method
    name = f"{slugify(method.name) or method.kind}-batch-{batch.pk}{'-again' * again}"
    if method.format == Format.XLSX:
        return Outgoing(f"{name}.xlsx", XLSX, _workbook(method, payouts))
    # No byte-order mark: a provider would read it as part of the first cell.
    text = io.StringIO()
    csv.writer(text, delimiter=SEPARATORS[method.format]).writerows(rows(method, payouts))
    ending = "csv" if method.format in (Format.COMMAS, Format.SEMICOLONS) else "txt"
    return Outgoing(f"{name}.{ending}", "text/csv; charset=utf-8", text.getvalue().encode())


def rows(method: Method, payouts: Sequence[Payout]) -> list[list[str]]:
    columns = methods.columns_of(method)
    body = [
        [_cell(method, column, payout, number) for column in columns]
        for number, payout in enumerate(payouts, start=1)
    ]
    return [[column.heading for column in columns], *body] if method.header else body


def _cell(method: Method, column: methods.Column, payout: Payout, number: int) -> str:
    match column.holds:
        case Holds.ACCOUNT:
            return accounts.written(payout.destination["account"], method)
        case Holds.AMOUNT:
            amount = money.exact(payout.amount, 0 if method.whole else money.decimals(method.currency))
            return amount.replace(".", ",") if method.decimal_comma else amount
        case Holds.CURRENCY:
            return method.currency
        case Holds.REFERENCE:
            return payout.reference
        case Holds.UUID:
            return payout.uuid
        case Holds.ROW:
            return str(number)
        case Holds.FIXED:
            return column.text
    # The usual guard, an apostrophe, would reach the provider as part of the name.
    return FORMULA.sub(r"\1", " ".join(payout.destination.get(column.holds, "").split()))


def _workbook(method: Method, payouts: Sequence[Payout]) -> bytes:
    out = io.BytesIO()
    amounts = [column.holds == Holds.AMOUNT for column in methods.columns_of(method)]
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Payouts")
        text = book.add_format({"num_format": "@"})
        figure = book.add_format({"num_format": money.exact(0, money.decimals(method.currency))})
        sheet.set_column(0, len(amounts) - 1, 22, text)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for number, cells in enumerate(rows(method, payouts)):
            for position, cell in enumerate(cells):
                if amounts[position] and number >= method.header:
                    sheet.write_number(number, position, Decimal(cell.replace(",", ".")), figure)
                else:  # XlsxWriter takes text inside <r> and </r> for its own markup.
                    sheet.write_string(number, position, cell + " " * cell.endswith("</r>"), text)
    return out.getvalue()
