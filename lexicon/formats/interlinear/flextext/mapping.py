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
