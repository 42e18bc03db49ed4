"""The lines that a PDF prints, with where and how large they stand."""

import ctypes
import math
import threading
from contextlib import closing
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

import regex

from lexicon.formats.grammars.book import DEEPEST, MAX_PAGES, MAX_SECTIONS, MAX_TEXT
from workbench.errors import Refusal
from workbench.writing.text import typed

# PDFium marks a hyphen that ends a line with one of these, and then gives no line break.
HYPHENS = "\x02\ufffe"
LINE = regex.compile(rf"[^\s{HYPHENS}][^\r\n{HYPHENS}]*[{HYPHENS}]?")
WORD = regex.compile(r"\S+")
LIGATURES = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", **dict.fromkeys(HYPHENS, "-")}
)
WIDE = 1.2
"""A gap between cells, in ems."""
ONE_AT_A_TIME = threading.Lock()
"""PDFium is not safe in threads, even on different documents."""


class Cell(NamedTuple):
    text: str
    left: float
    right: float


@dataclass
class Printed:
    page: int
    baseline: float
    size: float
    cells: list[Cell]
    """Its stretches between wide gaps."""

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @property
    def left(self) -> float:
        return min(cell.left for cell in self.cells)

    @property
    def right(self) -> float:
        return max(cell.right for cell in self.cells)


class Bookmark(NamedTuple):
    title: str
    depth: int
    page: int


def load(data: bytes, name: str) -> tuple[list[list[Printed]], list[Bookmark]]:
    import pypdfium2 as pdfium

    try:
        with ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise Refusal(f"{name} has more than {MAX_PAGES:,} pages: split it into smaller files.")
            pages, room = [], MAX_TEXT
            for number in range(len(document)):
                with closing(document[number]) as page, closing(page.get_textpage()) as text:
                    if (room := room - text.count_chars()) < 0:
                        raise Refusal(
                            f"{name} has more than {MAX_TEXT:,} characters: split it into smaller files."
                        )
                    pages.append(_lines(text, number))
            return pages, _outline(document)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Refusal(
                f"{name} is locked with a password: save a copy without one, and import that."
            ) from None
        raise Refusal(f"{name} is a damaged PDF, or was cut short: get a fresh copy of it.") from None


def _outline(document: Any) -> list[Bookmark]:
    found = []
    for mark, _ in zip(document.get_toc(max_depth=DEEPEST), range(MAX_SECTIONS + 1), strict=False):
        page = place.get_index() if (place := mark.get_dest()) else None
        if page is not None and (title := typed(mark.get_title())):
            found.append(Bookmark(title, mark.level + 1, page))
    return found


def _lines(page: Any, number: int) -> list[Printed]:
    from pypdfium2 import raw

    text, lines = page.get_text_range(), list[Printed]()
    # PDFium counts in UTF-16, and leaves some characters out of the text.
    units = list(accumulate((1 + (letter > "\uffff") for letter in text), initial=0))

    def index(at: int) -> int:
        return max(raw.FPDFText_GetCharIndexFromTextIndex(page, units[at]), 0)

    for found in LINE.finditer(text):
        words = list(WORD.finditer(text, *found.span()))
        first, x, y = index(found.start()), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(page, first, x, y)
        size = sorted(
            _size(page, index(word.start())) for word in (words[0], words[len(words) // 2], words[-1])
        )[1]
        cells: list[Cell] = []
        for word in words:
            (left, _, right, _), (start, _, end, _) = (
                page.get_charbox(index(at)) for at in (word.start(), word.end() - 1)
            )
            cell = Cell(typed(word[0].translate(LIGATURES)), min(left, start), max(right, end))
            _extend(cells, cell, " ", size)
        # A raised or lowered letter can end what PDFium takes for a line.
        if lines and abs(lines[-1].baseline - y.value) < size / 2 and cells[0].left > lines[-1].right - size:
            for cell in cells:
                _extend(lines[-1].cells, cell, " " if cell.left - lines[-1].right > size / 5 else "", size)
        elif any(cell.text for cell in cells):
            lines.append(Printed(number, y.value, size, cells))
    return lines


def _extend(cells: list[Cell], cell: Cell, space: str, size: float) -> None:
    if cells and max(cell.left - cells[-1].right, cells[-1].left - cell.right) < WIDE * size:
        text, left, right = cells.pop()
        cell = Cell(f"{text}{space}{cell.text}".strip(), min(left, cell.left), max(right, cell.right))
    cells.append(cell)


def _size(page: Any, at: int) -> float:
    from pypdfium2 import raw

    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(page, at, matrix)
    return round(raw.FPDFText_GetFontSize(page, at) * math.hypot(matrix.c, matrix.d), 1)
