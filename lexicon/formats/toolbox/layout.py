"""A part's `kept`: the order of its lines, then the values that are not fields.

    {"toolbox": ["=lx -hm >sen #dt", "20/Feb/2017"]}

A field has a `kept`, its marker, only where the part's order leaves that in doubt.
"""

from typing import NamedTuple

from lexicon.documents.parts import Field, Part

FORMAT = "toolbox"

# Each of these, but INHERITED, stands before a marker.
VALUE = "="
EMPTY = "-"
KEPT = "#"
"""The next of the values that follow the order."""
COUNTED = "%"
"""A sense number that is the sense's position."""
INHERITED = "^"
"""The part of speech written above an earlier sense."""
ECHO = "~"
"""The headword once more."""
MARKED = (VALUE, EMPTY, KEPT, COUNTED, ECHO)

# Each of these stands before the first letters of a kind of part.
CHILD = ">"
RESUME = "+"
"""The latest such part goes on, from its next pause."""

PAUSE = "|"


class Slot(NamedTuple):
    sign: str
    name: str = ""
    value: str = ""


def short(kind: str) -> str:
    return kind[:3]


def kept_of(owner: Part | Field) -> object:
    return owner.kept.get(FORMAT) if isinstance(owner.kept, dict) else None


def slots_of(part: Part) -> list[Slot]:
    kept = kept_of(part)
    if not isinstance(kept, list):
        return []
    values = iter(kept[1:])
    return [Slot(word[0], word[1:], next(values, "") if word[0] == KEPT else "") for word in kept[0].split()]
