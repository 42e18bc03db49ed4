"""The parts and fields that Kusanya models. Anything else is an `other` field, named by its `type`."""

from typing import Literal, NamedTuple

MAX_DEPTH = 12
MAX_FIELDS = 5000
MAX_TEXT = 20_000


class Meaning(NamedTuple):
    label: str
    language: Literal["own", "gloss", ""] = ""
    """Which side's writing systems it is usually in, or none."""
    repeats: bool = False
    """Whether a part can have several in one language."""


FIELDS = {
    "lexeme": Meaning("Lexeme form", "own"),
    "citation": Meaning("Citation form", "own"),
    "homograph": Meaning("Homograph number"),
    "morph-type": Meaning("Morpheme type"),
    "dialect": Meaning("Dialect", repeats=True),
    "form": Meaning("Form", "own"),
    "pos": Meaning("Part of speech"),
    "gloss": Meaning("Gloss", "gloss", repeats=True),
    "definition": Meaning("Definition", "gloss"),
    "reversal": Meaning("Reversal", "gloss", repeats=True),
    "domain": Meaning("Semantic domain", repeats=True),
    "translation": Meaning("Translation", "gloss"),
    "relation": Meaning("Relation", repeats=True),
    "note": Meaning("Note", "gloss", repeats=True),
    "audio": Meaning("Recording", repeats=True),
    "picture": Meaning("Picture", repeats=True),
    "other": Meaning("Other field", repeats=True),
}
MEDIA = ("audio", "picture")
TYPED = ("relation", "note", "other")


class Kind(NamedTuple):
    label: str
    fields: tuple[str, ...]
    parts: tuple[str, ...] = ()


_HEAD = ("lexeme", "citation", "homograph", "morph-type", "dialect", "relation", "note", "other")
_UNDER_HEAD = ("pronunciation", "variant", "sense", "etymology")
_SENSE = (
    "pos",
    "gloss",
    "definition",
    "reversal",
    "domain",
    "dialect",
    "picture",
    "relation",
    "note",
    "other",
)
KINDS = {
    "entry": Kind("Entry", _HEAD, (*_UNDER_HEAD, "subentry")),
    "subentry": Kind("Subentry", _HEAD, _UNDER_HEAD),
    "pronunciation": Kind("Pronunciation", ("form", "audio", "dialect", "other")),
    "variant": Kind("Variant", ("form", "morph-type", "dialect", "other")),
    "sense": Kind("Sense", _SENSE, ("example", "sense")),
    "example": Kind("Example", ("form", "translation", "audio", "note", "other")),
    "etymology": Kind("Etymology", ("form", "gloss", "other")),
}
