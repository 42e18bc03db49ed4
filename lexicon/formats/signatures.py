"""Recognise the files that people bring by mistake, to say what they are."""

import re

from lexicon.formats.decoding import first_lines
from workbench.errors import Refusal

COPY_OUT = "save its text as a plain text, CSV or Excel file"
EXPORT = "export the data as a plain text, CSV or Excel file"
UNPACK = "unpack it and import the file inside"

_BINARY = (
    (rb"%PDF-", "a PDF", COPY_OUT),
    (rb"\{\\rtf", "an RTF document", COPY_OUT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00{4}", "a picture", EXPORT),
    (rb"....ftyp(heic|avif|mif1)", "a picture", EXPORT),
    (rb"RIFF....WAVE|ID3[\x02-\x04]|OggS\x00|fLaC|\x00...ftyp|\x1a\x45\xdf\xa3", "a recording", EXPORT),
    (
        rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar\x00",
        "an archive",
        UNPACK,
    ),
    (rb"SQLite format 3\x00|PAR1\x15", "a database file", EXPORT),
    (rb"\xff\xfe\x00\x00|\x00\x00\xfe\xff", "UTF-32 text", "save it as UTF-8"),
)
_TEXTUAL = (
    (r"(?i)(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|table|meta)\b", "a web page (HTML)"),
    (r"<\?xml|<!--|<!DOCTYPE|<[A-Za-z][\w:-]*(\s+[\w:-]+=[^>]*)?>\s*<", "an XML file"),
    (r"""[\[\s]*\{\s*("[^"\n]*"\s*:|\})|\[[\[\s]*"[^"\n]*"\s*[,\]]|\[\s*\]\s*$""", "a JSON file"),
    (r"version https://git-lfs", "a Git LFS pointer, not the data itself"),
)
_MARKER = re.compile(r"\\\w+( |$)")


def wrong_file(name: str, what: str, cure: str) -> Refusal:
    return Refusal(f"{name} is {what}, which this import cannot read: {cure}.")


def check_bytes(data: bytes, name: str, export: str = EXPORT) -> None:
    """`export` is the advice for a file of another kind altogether."""
    for pattern, what, cure in _BINARY:
        if re.match(pattern, data, re.DOTALL):
            raise wrong_file(name, what, export if cure == EXPORT else cure)


def check_text(text: str, name: str, export: str = EXPORT) -> None:
    if not text or text.isspace():
        raise Refusal(f"{name} is empty: choose the file that holds the data.")
    start = text[:4000].lstrip()
    for pattern, what in _TEXTUAL:
        if re.match(pattern, start):
            raise wrong_file(name, what, export)
    lines = [line for line in first_lines(text, 50) if line.strip()]
    if sum(bool(_MARKER.match(line)) for line in lines) > len(lines) / 2:
        raise wrong_file(name, "a Toolbox file with backslash markers", export)
