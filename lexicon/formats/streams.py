"""The lines that a command answers one by one."""

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import cast

from lexicon.formats.decoding import decode, decode_lines
from lexicon.formats.limits import MAX_BYTES, MAX_TEXT
from lexicon.formats.signatures import check_bytes
from workbench.errors import Refusal

CHUNK = 1 << 17
PLAIN = "save its text as a plain text file"


@contextmanager
def _opened(path: Path | None) -> Iterator[BufferedReader]:
    if path is None or str(path) == "-":
        yield cast(BufferedReader, sys.stdin.buffer)
        return
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error


def content(path: Path | None) -> bytes:
    """A file, or standard input, up to one byte past the limit."""
    with _opened(path) as file:
        return file.read(MAX_BYTES + 1)


def split(data: bytes, name: str, encoding: str) -> list[str]:
    check_bytes(data, name, PLAIN)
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


def blocks(path: Path | None, encoding: str = "") -> Iterator[list[str]]:
    """Lines as they arrive, however many. One past `MAX_TEXT` may be cut, but stays past it."""
    with _opened(path) as file:
        chunks = iter(partial(file.read1, CHUNK), b"")
        check_bytes(first := next(chunks, b""), path.name if path else "the input", PLAIN)
        for found in decode_lines(chain([first], chunks), encoding, longest=MAX_TEXT):
            yield [unicodedata.normalize("NFC", line) if len(line) <= MAX_TEXT else line for line in found]
