"""The rows of a CSV file in the dialect that its metadata states. A broken row costs only itself."""

import csv
from collections.abc import Iterator

from lexicon.formats.cldf.metadata import Dialect
from lexicon.formats.decoding import decode, tidy
from lexicon.formats.items import Skip
from lexicon.formats.table import Row
from workbench.errors import Refusal


def rows(data: bytes, name: str, dialect: Dialect, encoding: str) -> Iterator[Row | Skip]:
    delimiter, mark = dialect.delimiter, dialect.quote_char or ""
    if len(delimiter) != 1 or len(mark) > 1 or delimiter in f"{mark}\r\n":
        raise Refusal(f"The metadata gives {name} an unusable delimiter or quote: make each one character.")
    stated = dialect.encoding.lower().removesuffix("-sig")
    lines = decode(data, name, encoding or ("" if stated == "utf-8" else stated)).split("\n")
    start = max(dialect.skip_rows, 0)
    while start < len(lines):
        if dialect.comment_prefix and lines[start].startswith(dialect.comment_prefix):
            start += 1
            continue
        reader = csv.reader(
            (f"{lines[number]}\n" for number in range(start, len(lines))),
            delimiter=dialect.delimiter,
            quotechar=dialect.quote_char or None,
            quoting=csv.QUOTE_MINIMAL if dialect.quote_char else csv.QUOTE_NONE,
            doublequote=dialect.double_quote,
            escapechar=None if dialect.double_quote else "\\",
            skipinitialspace=dialect.skip_initial_space,
            strict=True,
        )
        try:
            cells = [tidy(cell) for cell in next(reader)[dialect.skip_columns :]]
        except csv.Error:
            yield Skip(place(name, start + 1), "a quoted cell is never closed, or is far too long")
            start += 1
            continue
        if any(cells):
            yield Row(start + 1, cells)
        start += reader.line_num


def place(name: str, number: int) -> str:
    return f"line {number} of {name}"
