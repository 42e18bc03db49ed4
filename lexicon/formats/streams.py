"""The lines that a command answers one by one."""

import sys
import unicodedata
from pathlib import Path

from lexicon.formats.decoding import decode
from lexicon.formats.limits import MAX_BYTES, MAX_TEXT
from lexicon.formats.signatures import check_bytes
from workbench.errors import Refusal


def content(path: Path | None) -> bytes:
    """A file, or standard input, up to one byte past the limit."""
    if path is None or str(path) == "-":
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error


def split(data: bytes, name: str, encoding: str) -> list[str]:
    check_bytes(data, name, "save its text as a plain text file")
    text = unicodedata.normalize("NFC", decode(data, name, encoding))
    return text.removesuffix("\n").split("\n") if text else []


def lines(path: Path | None, encoding: str = "") -> list[str]:
    """Blank ones too, so that the answers stay in step with them."""
    data, name = content(path), path.name if path else "the input"
    if len(data) > MAX_BYTES:
        raise Refusal(f"There is more than {MAX_BYTES // 10**6} MB in {name}: give it in parts.")
    found = split(data, name, encoding)
    if long := next((number for number, line in enumerate(found, 1) if len(line) > MAX_TEXT), 0):
        raise Refusal(
            f"Line {long} of {name} is longer than {MAX_TEXT:,} characters: split it into sentences."
        )
    return found
