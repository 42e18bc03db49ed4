"""CoNLL columns: a word a line, fields parted by tabs or spaces, an empty line after each sentence."""

import re
from collections import Counter

from lexicon.formats import tags
from lexicon.formats.conllu import TEXT_COMMENT
from lexicon.formats.decoding import first_lines, tidy
from lexicon.formats.limits import MAX_COLUMNS, SAMPLE
from lexicon.formats.table import Row, Table

SPACES = " "
_METADATA = re.compile(r"# ?\w[\w .:-]* =( |$)")


def is_conll(text: str) -> bool:
    """Whether the lines have the same few fields, of which one holds tags."""
    rows = _first_rows(text)
    width = _usual_width(rows)
    even = [cells for cells in rows if len(cells) == width]
    if len(even) <= len(rows) * 0.7 or not 2 <= width <= 12:
        return False
    columns = [[cells[column] for cells in even] for column in range(1, width)]
    return any(tags.are_names(column) or tags.are_universal(column) for column in columns)


def table(text: str) -> Table:
    width = _usual_width(_first_rows(text))
    rows: list[Row] = []
    after_gap, sentence = False, ""
    for number, line in enumerate(text.split("\n"), start=1):
        cells = _cells(line)
        if not cells or cells[0] == "-DOCSTART-":
            after_gap = True
        elif cells[0].startswith("#") and _is_comment(line, cells, width):
            if comment := TEXT_COMMENT.match(line):
                sentence = tidy(comment[1])
        else:
            rows.append(Row(number, cells, after_gap, sentence))
            after_gap, sentence = False, ""
    return Table(rows, SPACES)


def _is_comment(line: str, cells: list[str], width: int) -> bool:
    """`#` and hashtags are also words, when the rest of their line is fields like any other."""
    if "\t" in line.strip() and not line.startswith("# "):
        return False
    return len(cells) != width or bool(_METADATA.match(line)) or not tags.is_tag(cells[-1])


def _cells(line: str) -> list[str]:
    line = tidy(line)
    if "\t" in line:
        return [cell.strip() for cell in line.split("\t", MAX_COLUMNS)[:MAX_COLUMNS]]
    return [cell for cell in line.split(" ") if cell][:MAX_COLUMNS]


def _first_rows(text: str) -> list[list[str]]:
    return [cells for line in first_lines(text, SAMPLE) if line[:1] != "#" and (cells := _cells(line))]


def _usual_width(rows: list[list[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0] if rows else 2
