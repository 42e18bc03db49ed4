"""What a marker can mean."""

from typing import NamedTuple

from lexicon.documents.parts import Key

HEADS = ("entry", "subentry")
SMALL_PARTS = ("example", "pronunciation", "variant", "etymology")


class Target(NamedTuple):
    label: str
    field: str = ""
    """The name of the field that a value becomes, if it becomes one."""
    home: str = ""
    """The kind of part that takes it ("entry" includes subentries). Empty: the sense or entry it is in."""


MEANINGS = {
    "lexeme": Target("Lexeme form", "lexeme", "entry"),
    "citation": Target("Citation form", "citation", "entry"),
    "homograph": Target("Homograph number", "homograph", "entry"),
    "morph-type": Target("Morpheme type", "morph-type", "entry"),
    "subentry": Target("Subentry", "lexeme", "subentry"),
    "sense-number": Target("Sense number", "", "sense"),
    "pos": Target("Part of speech", "pos", "sense"),
    "gloss": Target("Gloss", "gloss", "sense"),
    "definition": Target("Definition", "definition", "sense"),
    "reversal": Target("Reversal", "reversal", "sense"),
    "domain": Target("Semantic domain", "domain", "sense"),
    "picture": Target("Picture", "picture", "sense"),
    "example": Target("Example", "form", "example"),
    "example-translation": Target("Example: translation", "translation", "example"),
    "example-recording": Target("Example: recording", "audio", "example"),
    "example-reference": Target("Example: reference that stands before it", "note", "example"),
    "example-note": Target("Example: note or reference after it", "note", "example"),
    "pronunciation": Target("Pronunciation", "form", "pronunciation"),
    "recording": Target("Recording", "audio", "pronunciation"),
    "pronunciation-dialect": Target("Pronunciation: dialect", "dialect", "pronunciation"),
    "variant": Target("Variant", "form", "variant"),
    "variant-dialect": Target("Variant: dialect", "dialect", "variant"),
    "variant-morph-type": Target("Variant: morpheme type", "morph-type", "variant"),
    "etymology": Target("Etymology", "form", "etymology"),
    "etymology-gloss": Target("Etymology: gloss", "gloss", "etymology"),
    "dialect": Target("Dialect", "dialect"),
    "relation": Target("Relation", "relation"),
    "relation-type": Target("Lexical function: its name", "other"),
    "relation-value": Target("Lexical function: its word", "relation"),
    "note": Target("Note", "note"),
    "other": Target("Other field, where it stands", "other"),
    "entry-other": Target("Other field of the entry", "other", "entry"),
    "example-other": Target("Other field of the example", "other", "example"),
    "pronunciation-other": Target("Other field of the pronunciation", "other", "pronunciation"),
    "variant-other": Target("Other field of the variant", "other", "variant"),
    "etymology-other": Target("Other field of the etymology", "other", "etymology"),
    "id": Target("Lasting id of the entry", "other", "entry"),
    "date": Target("Date stamp"),
    "detail": Target("Shown, but not editable"),
}
TARGETS = {name: target.label for name, target in MEANINGS.items()}

OPENERS = (*SMALL_PARTS, "example-reference")
"""The targets that can start one of the small parts."""
ASIDES = ("note", "dialect", "other")
"""The fields that say something of a small part, and make none by themselves."""


class Rule(NamedTuple):
    """How one marker is read."""

    target: str
    lang: str = ""
    type: str = ""

    @property
    def key(self) -> Key:
        return MEANINGS[self.target].field, self.type, self.lang
