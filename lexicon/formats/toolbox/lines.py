"""Text into marked lines, and back."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

Line = tuple[str, str]
"""A marker without its backslash, and its value, which can be empty."""

DECLARATION = "_marker"
RECORD_DECLARATION = "_record"

MARKER = re.compile(r"\n[ \t]*\\(\S+)")
_SETTINGS = ("_sh", "_DateStampHasFourDigitYear", DECLARATION, RECORD_DECLARATION)
_BREAK = re.compile(r"[\r\n]|[\v\f\x1c-\x1e\x85\u2028\u2029](?=\s*\\)")


class Scan(NamedTuple):
    title: str
    """The text above the first marker."""
    settings: list[Line]
    """The lines about the file itself, wherever they stand: joined files have some in the middle."""
    lines: list[Line]
    numbers: list[int]
    """Where each of `lines` starts in the file."""


def scan(text: str) -> Scan:
    title, *pieces = MARKER.split("\n" + unicodedata.normalize("NFC", text))
    found = Scan(title.strip(), [], [], [])
    number = title.count("\n") + 1
    for marker, rest in zip(pieces[::2], pieces[1::2], strict=True):
        value = rest.strip()
        line = (marker, unwrap(value) if "\n" in value else value)
        if marker in _SETTINGS:
            found.settings.append(line)
        else:
            found.lines.append(line)
            found.numbers.append(number)
        number += rest.count("\n") + 1
    return found


def unwrap(value: str) -> str:
    """The value on one line, so that nothing in it can start a field."""
    return " ".join(filter(None, map(str.strip, _BREAK.split(value))))


def as_text(lines: Iterable[Line]) -> str:
    return "".join(f"\\{marker} {value}\n" if value else f"\\{marker}\n" for marker, value in lines)
