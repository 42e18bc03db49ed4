"""Bytes into lines of text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import webencodings

from lexicon.formats.limits import MAX_LINES
from workbench.errors import Refusal

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16le": "Unicode (UTF-16, little-endian)",
    "utf-16be": "Unicode (UTF-16, big-endian)",
    "windows-1252": "Western European (Windows, Latin-1)",
    "macintosh": "Western European (old Mac)",
    "windows-1250": "Central European (Windows)",
    "windows-1257": "Baltic (Windows)",
    "windows-1254": "Turkish (Windows)",
    "windows-1258": "Vietnamese (Windows)",
    "windows-1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "windows-1253": "Greek (Windows)",
    "windows-1255": "Hebrew (Windows)",
    "windows-1256": "Arabic (Windows)",
    "windows-874": "Thai (Windows)",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "shift_jis": "Japanese",
    "euc-kr": "Korean",
}

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


class WrongEncoding(Refusal):
    """The file may be sound, and readable in another encoding."""


def decode(data: bytes, name: str, encoding: str) -> str:
    """The file's text, with every line ending in a line feed. A byte-order mark overrides `encoding`."""
    try:
        text: str = webencodings.decode(data, _named(encoding), errors="strict")[0]
    except UnicodeDecodeError as error:
        before = _line_feeds(error.object[: error.start].decode(error.encoding, "replace"))
        line = before.count("\n") + 1
        raise WrongEncoding(
            f"Line {line} of {name} is not {encoding or error.encoding.upper()} text: save the file as "
            "UTF-8, or name its encoding, as in --encoding windows-1252."
        ) from None
    start = text[:4000]
    if len(_CONTROL.findall(start)) > len(start) / 10:
        raise WrongEncoding(
            f"{name} is not text, or is UTF-16 without a byte-order mark: save it as UTF-8, "
            "or give --encoding utf-16le."
        )
    # Joined files carry byte-order marks inside, and DOS programs end a file with Ctrl-Z.
    text = _line_feeds(text).replace("\n\ufeff", "\n").lstrip("\ufeff").removesuffix("\x1a")
    if text.count("\n") > MAX_LINES:
        raise Refusal(f"{name} has more than {MAX_LINES:,} lines: split it into smaller files.")
    return text


def decode_lines(chunks: Iterable[bytes], encoding: str, longest: int) -> Iterator[list[str]]:
    """Whole lines, as chunks complete them. Bytes that are not of the encoding become U+FFFD.

    A carriage return ends lines only in text without line feeds, so a stray one keeps the lines in step.
    """
    rest = ending = ""
    for piece in webencodings.iter_decode(chunks, _named(encoding), errors="replace")[0]:
        rest += piece
        if not ending and ("\n" in rest or len(rest) > longest):
            ending = _ending(rest)
        *whole, rest = rest.split(ending or "\n")
        rest = rest[: longest + 2]
        if whole:
            yield [line.rstrip("\r").removeprefix("\ufeff") for line in whole]
    if rest := rest.removeprefix("\ufeff").removesuffix("\x1a"):
        yield rest.removesuffix("\r").split(ending or "\r")


def _ending(start: str) -> str:
    return "\r" if "\r" in start.rstrip("\r") and "\n" not in start else "\n"


def _named(encoding: str) -> webencodings.Encoding:
    if found := webencodings.lookup(encoding or "utf-8"):
        return found
    raise Refusal(f"“{encoding}” is not a known encoding: use one of {', '.join(ENCODINGS)}.")


def first_lines(text: str, count: int) -> list[str]:
    """The start of a text, at a cost that does not grow with its size."""
    return text[: count * 1000].split("\n", count)[:count]


def tidy(text: str) -> str:
    """Applied after a line is split into cells, since NFC turns the Greek question mark into a semicolon."""
    return unicodedata.normalize("NFC", text.strip())


def _line_feeds(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
