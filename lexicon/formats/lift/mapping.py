"""Where each part and field stands in LIFT. The reader keeps only what differs from these defaults."""

import re
from functools import lru_cache
from typing import Any

from lexicon.documents.parts import Field, Part
from lexicon.documents.vocabulary import FIELDS
from lexicon.formats.xml.nodes import Node

FORMAT = "lift"

PARTS: dict[str, dict[str, str]] = {
    "entry": {kind: kind for kind in ("pronunciation", "variant", "sense", "etymology")},
    "sense": {"sense": "subsense", "example": "example"},
    "variant": {"pronunciation": "pronunciation"},
    "example": {},
    "pronunciation": {},
    "etymology": {},
}
"""For each kind of part, the element of each kind that it can hold."""

ELEMENTS = {
    "entry": {"lexeme": "lexical-unit", "citation": "citation", "note": "note", "relation": "relation"},
    "sense": {
        "pos": "grammatical-info",
        "gloss": "gloss",
        "definition": "definition",
        "reversal": "reversal",
        "picture": "illustration",
        "note": "note",
        "relation": "relation",
    },
    "variant": {"form": "form", "relation": "relation"},
    "example": {"form": "form", "translation": "translation", "note": "note"},
    "pronunciation": {"form": "form", "audio": "media"},
    "etymology": {"form": "form", "gloss": "gloss"},
}
"""For each kind of part, the element of each field that has its own. Any part can hold traits and fields."""

ATTRIBUTES = {
    "entry": {("homograph", ""): "order"},
    "example": {("other", "source"): "source"},
    "etymology": {("other", "etymology type"): "type", ("other", "source"): "source"},
}
"""The fields, by name and type, that are attributes of their part."""

TRAITS = {"morph-type": "morph-type", "domain": "semantic-domain-ddp4", "dialect": "dialect-labels"}

FORMS = ("form", "gloss")
"""Elements with a language and a text."""
WRAPPERS = ("lexical-unit", "citation", "definition", "note", "field", "reversal", "translation")
"""Elements with a form for each language."""
VALUES = {
    "trait": "value",
    "grammatical-info": "value",
    "relation": "ref",
    "media": "href",
    "illustration": "href",
}
"""Elements whose value is an attribute."""

STAMP = "kusanya"
SUBENTRY = "kusanya-subentry-of"
COMPONENT = "_component-lexeme"
MARKS = {f"kusanya-{slot}": slot for slot in ("lang", "type", "ref", "text")}
"""Annotations that carry what a field's element has no room for."""
NO_LANGUAGE = "und-x-none"
FREE_TRANSLATION = "Free translation"

_PREFIX = "kusanya-"
_INTEGER = re.compile(r"[0-9]{1,9}")
_AUDIO = re.compile(r"-zxxx-(.+-)?x-(.+-)?audio(-|$)", re.IGNORECASE)
_URI = re.compile(r"([A-Za-z]+:(//[\w.-]*(?=/))?)?(?!//)[^%#:\[\]\x00-\x1f]+", re.ASCII)


def kept(holder: Field | Part) -> Any:
    return (holder.kept or {}).get(FORMAT)


def wrapper(tag: str, type: str, lang: str) -> Node:
    """The usual element around a form."""
    if tag == "translation":
        return [tag, {"type": FREE_TRANSLATION}]
    if tag == "reversal":
        return [tag, {"type": lang or NO_LANGUAGE}]
    return [tag, {"type": type} if tag == "field" or (tag == "note" and type) else {}]


def custom_name(field: Field, tag: str) -> str:
    """The name of the trait or custom field that stands for a field with no element of its own."""
    reserved = field.type in (STAMP, SUBENTRY, *MARKS)
    if field.name == "other" and not reserved and meaning(field.type, tag) == ("other", field.type):
        return field.type
    return _PREFIX + field.name + (f":{field.type}" if field.type else "")


@lru_cache(maxsize=1000)
def meaning(name: str, tag: str) -> tuple[str, str]:
    """The name and type of the field that a trait or custom field stands for."""
    if name.startswith(_PREFIX):
        field, _, type = name.removeprefix(_PREFIX).partition(":")
        if field in FIELDS:
            return field, type
    if tag == "trait":
        if name in ("dialect", "dialect-labels"):
            return "dialect", ""
        if name == "morph-type":
            return name, ""
        if re.match("semantic[-_]?domain", name, re.IGNORECASE):
            return "domain", ""
    return "other", name


def fits(attribute: str, text: str) -> bool:
    """Whether the schema admits the text there. For a link it errs towards no."""
    pattern = {"order": _INTEGER, "href": _URI}.get(attribute)
    return bool(pattern.fullmatch(text) if pattern else text.strip())


@lru_cache(maxsize=1000)
def is_audio(lang: str) -> bool:
    return len(lang) < 100 and bool(_AUDIO.search(lang))


def audio_tag(lang: str) -> str:
    """FieldWorks and WeSay name a recording in a form whose writing system has no script."""
    public, _, private = lang.partition("-x-")
    return "-".join(filter(None, (public.partition("-")[0], "Zxxx-x", private, "audio")))
