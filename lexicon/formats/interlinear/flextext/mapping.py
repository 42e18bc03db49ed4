"""The names that reading and writing share."""

from typing import Any

from lexicon.documents.interlinear import Morph, Phrase, Story, Word
from lexicon.formats.interlinear import naming
from lexicon.formats.xml.nodes import Node, children

FORMAT = "flextext"
PHRASE_NAMES = {"txt": "form", "cf": "citation", "hn": "homograph", "lit": "literal"}
"""Kusanya's names for types of item. On a phrase, `gls` is a translation and not a gloss."""
NAMES = PHRASE_NAMES | {"gls": "gloss"}
ID, ENTRY, SENSE = "kusanya-id", "kusanya-entry", "kusanya-sense"
"""Types of item for what FLEx has no place for. It stops at a `guid` that is not one."""
STATUS = "analysisStatus"
START, END = "begin-time-offset", "end-time-offset"
NOTHING = ("***", "???")
_MORPH_TYPES = {"-x": "suffix", "x-": "prefix", "-x-": "infix", "=x": "enclitic", "x=": "proclitic"}
_FIRST = {"txt": 0, "punct": 0, "cf": 1, "hn": 2, "variantTypes": 3, "segnum": 3}
"""FLEx's order. On a word and a phrase, these stand before the next level, and other types after it."""
LAST = len(_FIRST)


def rank(type: str) -> int:
    return _FIRST.get(type, LAST)


def implied(morph: Morph) -> dict[str, str]:
    """The attributes that a morpheme's signs call for."""
    type = _MORPH_TYPES.get(morph.form.replace(morph.bare, "x", 1))
    return {"type": type} if type else {}


def kept(part: Story | Phrase | Word | Morph) -> dict[str, Any]:
    return (part.kept or {}).get(FORMAT, {})


def is_guess(values: dict[str, str]) -> bool:
    return values.get(STATUS, "").startswith("guess")


def recording(others: list[Node]) -> tuple[str, str]:
    """The name and the guid of a text's media file: a sound file, if it lists one."""
    media = [
        (naming.file_name(medium[1].get("location", "")), medium[1].get("guid", ""))
        for files in others
        if files[0] == "media-files"
        for medium in children(files, "media")
    ]
    return min(media, key=lambda found: not found[0].lower().endswith(naming.SOUND), default=("", ""))
