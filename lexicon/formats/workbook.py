"""Excel and OpenDocument workbooks."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from lexicon.formats.decoding import tidy
from lexicon.formats.limits import MAX_CELLS, MAX_COLUMNS, MAX_UNPACKED_BYTES
from lexicon.formats.signatures import COPY_OUT, EXPORT, UNPACK, wrong_file
from lexicon.formats.table import Row, Spoiled, Table
from workbench.errors import Refusal

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OLE = b"\xd0\xcf\x11\xe0"
_FAR_CELL = re.compile(rb'<c r="(?:[J-Z][A-Z]|[A-Z]{3})\d+"[^>/]*(?:/>|>.*?</c>)', re.DOTALL)
_WIDE_CELL = re.compile(rb'<c r="([A-Z]{2})\d+"[^>/]*>')
_AS_TEXT = "format the column as text and type it again"


def is_workbook(data: bytes) -> bool:
    """True of any file in a container that workbooks use; `sheets` refuses the others by name."""
    return data.startswith((*_ZIP, _OLE))


def sheets(data: bytes, name: str) -> list[Table]:
    """The sheets that hold something. Hidden ones count only if no other does."""
    if data.startswith(_OLE) and "WordDocument".encode("utf-16le") in data:
        raise wrong_file(name, "a Word document", COPY_OUT)
    try:
        book = CalamineWorkbook.from_filelike(
            io.BytesIO(_checked(data, name) if data.startswith(_ZIP) else data)
        )
        found = [
            (sheet.visible == SheetVisibleEnum.Visible, table)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
            and (table := _table(book.get_sheet_by_name(sheet.name, load_merged_cells=False))).rows
        ]
    except PasswordError:
        raise Refusal(f"{name} is protected by a password: save a copy without one.") from None
    except BaseException as error:
        # A damaged file can make calamine panic, and its exception can be neither imported nor caught as one.
        damage = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
        if isinstance(error, damage) or type(error).__name__ == "PanicException":
            raise Refusal(f"{name} is a damaged or incomplete workbook: save or copy it again.") from None
        raise
    if not found:
        raise Refusal(f"{name} is an empty workbook: choose the file that holds the data.")
    return [table for visible, table in found if visible] or [table for _, table in found]


def _checked(data: bytes, name: str) -> bytes:
    """The workbook, without the far-off cells for which calamine would allocate a vast empty grid."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = archive.namelist()
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 1_000_000
        raise Refusal(f"{name} unpacks to more than {limit} MB: split it, or save the sheet as CSV.")
    opendocument = archive.read("mimetype") if "mimetype" in parts else b""
    if "word/document.xml" in parts or opendocument.endswith(b".text"):
        raise wrong_file(name, "a Word or Writer document", COPY_OUT)
    if "Index/Document.iwa" in parts:
        raise wrong_file(name, "a Numbers or Pages document", EXPORT)
    if b"spreadsheet" not in opendocument and not any(part.startswith("xl/") for part in parts):
        raise wrong_file(name, "a zip archive", UNPACK)
    trimmed = {}
    for part in parts:
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part):
            xml, far_cells = _FAR_CELL.subn(b"", archive.read(part))
            _check_area(xml, name)
            if far_cells:
                trimmed[part] = xml
    if not trimmed:
        return data
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for part in dict.fromkeys(parts):
            target.writestr(part, trimmed.get(part) or archive.read(part))
    return copy.getvalue()


def _check_area(xml: bytes, name: str) -> None:
    last_cell = re.compile(rb'<c r="[A-Z]+(\d+)"').match(xml, xml.rfind(b'<c r="', 0, xml.rfind(b"</c>")))
    column = max(_WIDE_CELL.findall(xml), default=b"")
    if last_cell and column:
        width = (column[0] - ord("@")) * 26 + column[1] - ord("@")
        if width * int(last_cell[1]) > MAX_CELLS:
            raise Refusal(
                f"A sheet of {name} reaches column {column.decode()} and row {int(last_cell[1]):,}, which "
                f"makes more than {MAX_CELLS:,} cells: delete the stray cells, or save the sheet as CSV."
            )


def _table(sheet: CalamineSheet) -> Table:
    rows: list[Row] = []
    if sheet.start:
        # calamine yields the empty rows above the first filled cell, but not the columns to its left.
        margin = [""] * sheet.start[1]
        grid: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for number, values in enumerate(grid, start=1):
            if values.count("") == len(values):
                continue
            cells = (margin + [_text(value) if value != "" else "" for value in values])[:MAX_COLUMNS]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(number, cells, after_gap=bool(rows) and rows[-1].number < number - 1))
    return Table(rows, sheet=sheet.name)


def _text(value: object) -> str:
    match value:
        case str():
            return tidy(value.replace("\r\n", "\n"))
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case CellError():
            return Spoiled(value.value).because(f"a cell holds the error {value.value}: {_AS_TEXT}")
        case datetime.date() | datetime.time() | datetime.timedelta():
            return Spoiled(value).because(f"the spreadsheet made a cell a date or time ({value}): {_AS_TEXT}")
    return str(value)
