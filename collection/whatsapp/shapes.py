"""What goes into and out of a chat, and fitting it to the platform's lengths."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

import regex
from msgspec import Struct

TEXT, BODY = 4096, 1024
BUTTONS, BUTTON = 3, 20
ROWS, ROW, DESCRIPTION = 10, 24, 72


class Heard(Struct, frozen=True):
    """One message from a person."""

    id: str
    at: datetime
    """By the platform's clock, to the second."""
    received_at: datetime
    kind: Literal["text", "audio", "tap", "lost audio", "other"]
    text: str = ""
    """For a tap, the id of the button or row."""
    audio: bytes = b""
    quoted: str = ""


class Row(Struct, omit_defaults=True, frozen=True):
    id: str
    title: str
    description: str = ""


class Content(Struct, omit_defaults=True, frozen=True):
    """A recording, a picture, or text. Its rows are buttons or, if there is a `menu` to open, a list."""

    text: str = ""
    rows: tuple[Row, ...] = ()
    menu: str = ""
    audio: str = ""
    picture: str = ""


def length(text: str) -> int:
    """In UTF-16, which is never fewer than the platform counts."""
    return len(text.encode("utf-16-le")) // 2


def _start(text: str, limit: int) -> str:
    """As much as fits, with no letter parted from its marks."""
    if length(text) <= limit:
        return text
    end, room = 0, limit
    for letter in regex.finditer(r"\X", text):
        if (room := room - length(letter[0])) < 0:
            break
        end = letter.end()
    return text[: end or limit // 2]


def clip(text: str, limit: int) -> str:
    return text if length(text) <= limit else _start(text, limit - 1).rstrip() + "…"


def texts(text: str) -> list[Content]:
    parts = []
    while text := text.strip():
        part = _start(text, TEXT)
        if part != text and (space := max(part.rfind("\n"), part.rfind(" "))) > TEXT // 2:
            part = part[:space]
        parts.append(Content(part))
        text = text[len(part) :]
    return parts


def fit(text: str, options: Sequence[tuple[str, str]], choose: str) -> list[Content]:
    """The fewest messages that say this and offer up to ten options, each an id and a label."""
    if not options:
        return texts(text)
    before, body = ([], text) if length(text) <= BODY else (texts(text), choose)
    labels = [label for _, label in options]
    if len(set(labels)) == len(labels) <= BUTTONS and max(map(length, labels)) <= BUTTON:
        return [*before, Content(body, tuple(Row(*option) for option in options))]
    rows = (
        Row(key, clip(label, ROW), clip(label, DESCRIPTION) if length(label) > ROW else "")
        for key, label in options
    )
    return [*before, Content(body, tuple(rows), clip(choose, BUTTON))]
