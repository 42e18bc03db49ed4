"""What an entry is found by."""

import re
from collections.abc import Iterable, Mapping

from lexicon.dictionary.search.keys import MAX_KEY, words
from lexicon.documents.parts import Part
from workbench.projects.models import WritingSystem

ALTERNATIVES = re.compile(r"[,;،؛、，；]")
MAX_WORDS = 200

Row = tuple[int, str, int | None, str, str, bool, list[int]]
"""A Form's weight, sense, writing system, key, text, word and sources."""

HEAD, VARIANT, GLOSS, DEFINITION = range(4)
WEIGHTS = {
    ("entry", "lexeme"): HEAD,
    ("entry", "citation"): HEAD,
    ("subentry", "lexeme"): VARIANT,
    ("subentry", "citation"): VARIANT,
    ("variant", "form"): VARIANT,
    ("sense", "gloss"): GLOSS,
    ("sense", "reversal"): GLOSS,
    ("sense", "definition"): DEFINITION,
}


def rows(entry: Part, systems: Mapping[str, WritingSystem]) -> Iterable[Row]:
    """Each text once, at its lightest."""
    found: dict[object, Row] = {}
    for part in entry.walk():
        sense = part.id if part.kind == "sense" else ""
        for field in part.fields:
            if (base := WEIGHTS.get((part.kind, field.name))) is None:
                continue
            system = systems.get(field.lang.lower()) or systems[""]
            pk, sources = system.pk, field.sources
            for key, text, heavier in _texts(field.text, system, listing=bool(sense)):
                same, weight = (key, text, pk, *sources), base + heavier
                if key and (same not in found or weight < found[same][0]):
                    found[same] = weight, sense, pk, key[:MAX_KEY], text[:MAX_KEY], not text, sources
    return found.values()


def _texts(text: str, system: WritingSystem, *, listing: bool) -> list[tuple[str, str, int]]:
    """The key, text and added weight of the whole, of each meaning in "house, home", and of each word."""
    texts = [(key := system.fold(text), text, 0)]
    if len(inner := words(key)) > 1:
        if listing and len(items := ALTERNATIVES.split(text)) > 1:
            meanings = (item.strip() for item in items[:MAX_WORDS] if len(item) <= MAX_KEY)
            texts += [(system.fold(meaning), meaning, 0) for meaning in meanings]
        # A word says more of a short text than of a long one.
        heavier = (DEFINITION + 1) * min(len(inner), MAX_WORDS)
        texts += [(word, "", heavier) for word in inner]
    return texts
