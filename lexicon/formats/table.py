"""Rows of cells: what delimited text, CoNLL columns and workbooks are all read into."""

from dataclasses import dataclass
from typing import NamedTuple


class Spoiled(str):
    """A cell whose text cannot be trusted. Its row is skipped if the cell's column is read."""

    reason: str

    def because(self, reason: str) -> "Spoiled":
        self.reason = reason
        return self


class Row(NamedTuple):
    number: int
    cells: list[str]
    after_gap: bool = False
    """Whether an empty row stands before this one."""
    sentence: str = ""
    """The text that a CoNLL comment gives for the sentence that starts here."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    """Only those that hold something."""
    separator: str = ""
    sheet: str = ""
    unit: str = ""
    """What a row of JSON is called. The first row then holds the keys, and is always the header."""

    def place(self, row: Row) -> str:
        return f"{self.unit or ('row' if self.sheet else 'line')} {row.number}"


def quote(text: str, limit: int = 40) -> str:
    """A piece of the file, fit to stand in a message."""
    shown = " ".join(text[: limit * 2].replace("\x00", "").split())
    return f"“{shown[:limit]}…”" if len(shown) > limit else f"“{shown}”"
