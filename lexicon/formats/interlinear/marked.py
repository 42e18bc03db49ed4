"""What Toolbox texts and backslash files share: lines that start with a marker."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from lexicon.formats import signatures
from lexicon.formats.decoding import decode, tidy
from lexicon.formats.items import Options, Skip
from lexicon.formats.limits import MAX_TEXT
from lexicon.formats.toolbox.lines import MARKER, as_text, unwrap
from workbench.errors import Refusal

_HEADWORDS = {"lx", "lex", "lexeme", "lemma", "headword", "hw", "entry"}


class Field(NamedTuple):
    marker: str
    raw: str
    """Not normalised, and with its leading spaces: either change would move its columns."""
    number: int

    @property
    def text(self) -> str:
        return tidy(self.raw)

    @property
    def place(self) -> str:
        return f"line {self.number}"


def fields(data: bytes, name: str, options: Options) -> tuple[list[Field], list[str]]:
    """The marked lines of a file, and a note if anything stands above them."""
    signatures.check_bytes(data, name)
    text = decode(data, name, options.encoding)
    above, *pieces = MARKER.split("\n" + text)
    if not pieces:
        if not text.strip():
            signatures.check_text(text, name)
        raise Refusal(
            f"{name} has no lines that start with a marker such as \\tx or \\t, so it is not an interlinear "
            "text: import plain sentences as text, or choose another file."
        )
    found, number = [], above.count("\n") + 1
    for marker, rest in zip(pieces[::2], pieces[1::2], strict=True):
        value = rest[1:].rstrip()
        found.append(Field(marker, unwrap(value) if "\n" in value else value, number))
        number += rest.count("\n") + 1
    notes = [Skip("the text above the first marker", "it is in no sentence").note] if above.strip() else []
    return found, notes


def refuse_dictionary(markers: Iterable[str], name: str) -> None:
    """`markers` are those that come before any line of running text."""
    for marker in markers:
        if marker.lower().partition("_")[0] in _HEADWORDS:
            raise Refusal(
                f"{name} is a dictionary, with headwords in \\{marker}, and not an interlinear text: "
                "import it as a dictionary."
            )


def runs(lines: Sequence[Field], starts: Iterable[int]) -> list[Sequence[Field]]:
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def fault(record: Sequence[Field]) -> str:
    """Why a sentence cannot be kept, or nothing."""
    sizes: dict[str, int] = {}
    for marker, raw, _ in record:
        size = sizes[marker] = sizes.get(marker, -1) + len(" ".join(raw.split())) + 1
        if size > MAX_TEXT:
            return f"its \\{marker} has more than {MAX_TEXT:,} characters"
        if "\x00" in raw or "\x00" in marker:
            return "it holds a NUL character, a sign of a damaged file"
    return ""


def encoded(lines: Iterable[tuple[str, str]]) -> bytes:
    """Marked lines and an empty one after them. No value can break its line."""
    return (as_text((marker, unwrap(value)) for marker, value in lines) + "\n").encode()
