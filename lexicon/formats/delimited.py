"""CSV and TSV, as spreadsheets write them and as people type them.

The `csv` module cannot go on after a stray quote mark: it fails, or swallows the rows that follow. Here a
cell is quoted only if it is well formed, so one bad cell costs one row.
"""

import re
from collections import Counter
from collections.abc import Iterator

from lexicon.formats.decoding import first_lines, tidy
from lexicon.formats.headers import names_columns
from lexicon.formats.items import Options
from lexicon.formats.limits import MAX_COLUMNS, SAMPLE
from lexicon.formats.slots import SENSE_NUMBER
from lexicon.formats.table import Row, Spoiled, Table

ONE_COLUMN = "\n"
"""The separator of a file that has none."""

_DECLARATION = re.compile(r'"?sep=([^\w\n])"?[ \t,;]*\n', re.IGNORECASE)
_QUOTED = r'"((?:[^"]++|"")*+)"'
_UNCLOSED = "a quote mark opens a cell and never closes it"


def table(text: str, separator: str, *, paragraphs: bool = False) -> Table:
    """With `paragraphs`, a quoted cell may hold lines that look like rows, as code and lists do."""
    rows = _rows(text, separator, paragraphs)
    if _DECLARATION.match(text):
        next(rows)
    return Table(list(rows), separator)


def find_separator(text: str, options: Options, *, expected: bool) -> str:
    """The separator that splits the first rows most evenly. A ragged table passes only if one is expected."""
    if declared := _DECLARATION.match(text):
        return declared[1]
    start = "\n".join(first_lines(text, SAMPLE))
    scores: dict[str, tuple[float, ...]] = {}
    for separator in "\t;,|":
        if separator not in start or not (rows := list(_rows(start, separator))):
            continue
        widths = Counter(len(row.cells) for row in rows if (row.cells if expected else row.filled)[1:])
        headed = any(names_columns(row.cells, options) for row in rows[:10])
        tight = separator == "\t" or _tight(start, separator) >= len(rows) / 2
        even = max(widths.values(), default=0) / len(rows)
        enough = (widths.total() / len(rows) if tight else even) >= (0.5 if expected and tight else 0.8)
        if (headed and expected) or (
            enough and (tight or options.kind != "sentences" or len(options.columns) > 1)
        ):
            scores[separator] = (headed, separator == "\t", even, tight)
    return max(scores, key=scores.__getitem__, default=ONE_COLUMN)


def _tight(text: str, separator: str) -> int:
    """In prose a space follows the mark or its closing quote; between cells, as a rule, none does."""
    return len(re.findall(rf"""{re.escape(separator)}(?!["'”’]? )""", text))


def _rows(text: str, separator: str, paragraphs: bool = False) -> Iterator[Row]:
    quoted = re.compile(rf" *{_QUOTED} *(?=[{re.escape(separator)}\n]|\Z)")
    # Kusanya's own sheets have no stray quote marks to allow for.
    exported = SENSE_NUMBER in text[: _line_end(text, 0)].casefold()
    quoting = exported or separator != "\t" or _tabs_are_quoted(text)
    number, position, after_gap = 1, 0, False
    while position < len(text):
        end = _line_end(text, position)
        line = text[position:end]
        if quoting and '"' in line:
            cells, end = _quoted_cells(text, position, separator, quoted, trusted=exported or paragraphs)
        else:
            cells = [tidy(cell) for cell in line.split(separator, MAX_COLUMNS)[:MAX_COLUMNS]]
        if filled := any(cells):
            yield Row(number, cells, after_gap)
        after_gap = not filled
        number += 1 + text.count("\n", position, end)
        position = end + 1


def _quoted_cells(
    text: str, position: int, separator: str, quoted: re.Pattern[str], *, trusted: bool
) -> tuple[list[str], int]:
    """The cells of the record that starts at `position`, and where it ends."""
    cells: list[str] = []
    line_end = _line_end(text, position)
    while True:
        match = quoted.match(text, position)
        if match and (trusted or not _swallows_rows(match[1], separator)):
            cell, end = tidy(match[1].replace('""', '"')), match.end()
            if end > line_end:
                line_end = _line_end(text, end)
        else:
            end = text.find(separator, position, line_end)
            end = line_end if end < 0 else end
            cell = tidy(text[position:end])
            if separator not in "\t\n" and cell.startswith('"') and cell.count('"') == 1:
                cell = Spoiled(cell).because(_UNCLOSED)
        cells.append(cell)
        if end == line_end or len(cells) == MAX_COLUMNS:
            return cells, line_end
        position = end + 1


def _swallows_rows(cell: str, separator: str) -> bool:
    """Whether a quoted cell of several lines is really whole rows between two stray quote marks."""
    breaks = cell.count("\n")
    if not breaks or separator in "\t\n":
        return bool(breaks) and separator in cell
    return len(re.findall(rf"{re.escape(separator)}[^\s\d]", cell)) >= breaks


def _tabs_are_quoted(text: str) -> bool:
    """Spreadsheets quote the cells of a TSV; most other programs write quote marks as plain text."""
    if '"' not in text:
        return False
    rest, quoted = re.subn(rf"(?<![^\t\n]) *{_QUOTED} *(?![^\t\n])", "", text)
    return quoted >= len(re.findall(r'"[^\t\n]*', rest))


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end
