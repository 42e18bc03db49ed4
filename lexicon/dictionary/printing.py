"""The dictionary as one HTML file that a browser prints as a book."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import IO, NamedTuple

from django.contrib.staticfiles import finders
from django.template.loader import get_template, render_to_string

from lexicon.dictionary import display
from lexicon.dictionary.models import Entry
from lexicon.documents import reading
from lexicon.documents.parts import Part
from lexicon.formats.entries import Outgoing, Publication
from workbench.projects.models import WritingSystem

MAX_MEANING = 60
"""Longer than this, a definition is an explanation that no one would look up."""


class Place(NamedTuple):
    """Where a reverse index points."""

    headword: str
    lang: str
    homograph: int


class Line(NamedTuple):
    meaning: str
    places: list[Place]


def write(entries: Iterable[Outgoing], publication: Publication, out: IO[bytes]) -> None:
    """The entries have passed the gate, and are in dictionary order."""
    entries = list(entries)
    parts = [part for each in entries for part in each.entry.walk()]
    printed = {part.id for part in parts}
    # A cross-reference to what is not in the book leads nowhere, and may name a withheld word.
    elsewhere = {each.ref for part in parts for each in part.named("relation") if each.ref} - printed
    setter = display.Typesetter(dict.fromkeys(elsewhere))
    numbered = Entry.objects.filter(homograph__gt=0).values_list("uuid", "homograph")
    numbers = {str(uuid): number for uuid, number in numbered}
    heads = (reading.headword(each.entry, setter.own) for each in entries)
    filed = [
        (Place(head.text, head.lang, numbers.get(each.uuid, 0)), each.entry)
        for each, head in zip(entries, heads, strict=True)
        if head.text
    ]
    systems = [system for tag in publication.glossed_in if (system := setter.systems.get(tag.lower()))]
    indexes = [(system, _index(filed, system, unlabelled=system is systems[0])) for system in systems]
    context = {
        "publication": publication,
        "language": setter.language(publication.own[0]),
        "count": len(filed),
        "style": Path(str(finders.find("kusanya/print.css"))).read_text(encoding="utf-8"),
        "letters": list(_letters(filed, setter)),
        "indexes": [(system, letters) for system, letters in indexes if letters],
    }
    out.write(render_to_string("dictionary/print.html", context).encode())


def _letters(
    filed: Sequence[tuple[Place, Part]], setter: display.Typesetter
) -> Iterator[tuple[str, list[str]]]:
    template = get_template("dictionary/article/run_in.html")

    def initial(item: tuple[Place, Part]) -> str:
        tag = item[0].lang.lower()
        return setter.systems[tag if tag in setter.own else setter.own[0]].initial(item[0].headword)

    for letter, group in groupby(filed, initial):
        blocks = (setter.entry(entry, place.homograph) for place, entry in group)
        yield letter, [template.render({"part": block}) for block in blocks]


def _index(
    filed: Sequence[tuple[Place, Part]], system: WritingSystem, *, unlabelled: bool
) -> list[tuple[str, list[Line]]]:
    """Each sense under its reversals in this language or, if it has none, its glosses or definitions."""
    tags = {system.tag.lower(), *([""] if unlabelled else [])}
    places: defaultdict[str, dict[Place, None]] = defaultdict(dict)
    for place, entry in filed:
        for sense in reading.senses(entry):
            for meaning in _meanings(sense, tags):
                places[meaning][place] = None
    letters = defaultdict(list)
    for meaning in sorted(places, key=system.sort_key):
        letters[system.initial(meaning)].append(Line(meaning, list(places[meaning])))
    return list(letters.items())


def _meanings(sense: Part, tags: set[str]) -> list[str]:
    for name in ("reversal", "gloss", "definition"):
        texts = [each.text for each in sense.named(name) if each.lang.lower() in tags]
        pieces = [piece.strip() for text in texts for piece in text.split(";")]
        if meanings := [piece for piece in pieces if 0 < len(piece) <= MAX_MEANING]:
            return meanings
    return []
