"""What an entry is found by."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

import regex

from lexicon.dictionary.search.keys import MAX_KEY, words
from lexicon.documents.parts import Field, Part
from workbench.projects.models import WritingSystem

ALTERNATIVES = regex.compile(r"[,;،؛、，；]")
MAX_WORDS = 200


class Weight(IntEnum):
    HEAD = 0
    VARIANT = 1
    GLOSS = 2
    DEFINITION = 3


class Text(NamedTuple):
    sense: str
    writing_system: int | None
    key: str
    text: str
    word: bool
    weight: int
    sources: tuple[int, ...]


WEIGHTS = {
    ("entry", "lexeme"): Weight.HEAD,
    ("entry", "citation"): Weight.HEAD,
    ("subentry", "lexeme"): Weight.VARIANT,
    ("subentry", "citation"): Weight.VARIANT,
    ("variant", "form"): Weight.VARIANT,
    ("sense", "gloss"): Weight.GLOSS,
    ("sense", "reversal"): Weight.GLOSS,
    ("sense", "definition"): Weight.DEFINITION,
}


def texts(entry: Part, systems: Mapping[str, WritingSystem]) -> list[Text]:
    """Each once, at its lightest."""
    found: dict[object, Text] = {}
    for part in entry.walk():
        for field in part.fields:
            if (weight := WEIGHTS.get((part.kind, field.name))) is not None:
                system = systems.get(field.lang.lower()) or systems[""]
                for text in _of_field(field, part.id if part.kind == "sense" else "", weight.value, system):
                    same = text.key, text.text, text.sources, text.writing_system
                    if text.key and (same not in found or text.weight < found[same].weight):
                        found[same] = text
    return list(found.values())


def _of_field(field: Field, sense: str, weight: int, system: WritingSystem) -> Iterator[Text]:
    """The whole text, each meaning in a list such as "house, home", and each word."""
    pk, sources, key = system.pk, tuple(field.sources), system.fold(field.text)
    yield Text(sense, pk, key[:MAX_KEY], field.text[:MAX_KEY], False, weight, sources)
    if len(inner := words(key)) < 2:
        return
    if sense and len(alternatives := ALTERNATIVES.split(field.text)) > 1:
        for alternative in map(str.strip, alternatives[:MAX_WORDS]):
            if len(alternative) <= MAX_KEY:
                yield Text(sense, pk, system.fold(alternative)[:MAX_KEY], alternative, False, weight, sources)
    # A word says more of a short text than of a long one.
    weight += len(Weight) * min(len(inner), MAX_WORDS)
    for word in inner:
        yield Text(sense, pk, word[:MAX_KEY], "", True, weight, sources)
