"""The lines that a PDF prints, with where and how large they stand."""

import ctypes
import math
import threading
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

import regex

from lexicon.formats.grammars.book import DEEPEST, MAX_PAGES, MAX_SECTIONS, MAX_TEXT
from workbench.errors import Refusal
from workbench.writing.text import typed

# PDFium marks a hyphen that ends a line with one of these, and then gives no line break.
HYPHENS = "\x02\ufffe"
LINE = regex.compile(rf"[^\s{HYPHENS}][^\r\n{HYPHENS}]*[{HYPHENS}]?")
LIGATURES = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", **dict.fromkeys(HYPHENS, "-")}
)
ONE_AT_A_TIME = threading.Lock()
"""PDFium is not safe in threads, even on different documents."""


@dataclass
class Printed:
    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float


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
    read = units = 0
    for found in LINE.finditer(text):
        # PDFium counts in UTF-16, and leaves some characters out of the text.
        units += len(text[read : found.start()].encode("utf-16le")) // 2
        read, length = found.start(), len(found[0].rstrip().encode("utf-16le")) // 2
        first, middle, last = (
            max(raw.FPDFText_GetCharIndexFromTextIndex(page, units + at), 0)
            for at in (0, length // 2, length - 1)
        )
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(page, first, x, y)
        (left, _, right, _), (start, _, end, _) = page.get_charbox(first), page.get_charbox(last)
        size = sorted(_size(page, at) for at in (first, middle, last))[1]
        words = " ".join(typed(found[0].translate(LIGATURES)).split())
        line = Printed(words, number, min(left, start), max(right, end), y.value, size)
        # A raised or lowered letter can end what PDFium takes for a line.
        if (
            lines
            and abs(lines[-1].baseline - line.baseline) < size / 2
            and line.left > lines[-1].right - size
        ):
            lines[-1].text += (" " if line.left - lines[-1].right > size / 5 else "") + words
            lines[-1].right = line.right
        elif words:
            lines.append(line)
    return lines


def _size(page: Any, at: int) -> float:
    from pypdfium2 import raw

    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(page, at, matrix)
    return round(raw.FPDFText_GetFontSize(page, at) * math.hypot(matrix.c, matrix.d), 1)
