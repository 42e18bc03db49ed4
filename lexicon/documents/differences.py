"""What changed between two versions of an entry, for people to read."""

from itertools import zip_longest
from typing import NamedTuple

from lexicon.documents.parts import Field, Part
from lexicon.documents.reading import label, titled


class Difference(NamedTuple):
    where: str
    lang: str
    before: str
    after: str


def place(title: str, field: Field) -> str:
    name = f"{label(field)} ({field.lang})" if field.lang else label(field)
    return f"{title}: {name}" if title else name


def between(before: Part, after: Part) -> list[Difference]:
    old, new = (
        {part.id if title else "": (title, part) for title, part in titled(entry)}
        for entry in (before, after)
    )
    found = []
    for id_, (title, _) in (new | {id_: old[id_] for id_ in old if id_ not in new}).items():
        was, now = (side[id_][1].fields if id_ in side else [] for side in (old, new))
        for key, field in {field.key: field for field in (*was, *now)}.items():
            texts = [[f.text for f in fields if f.key == key] for fields in (was, now)]
            gone, come = ([text for text in one if text not in other] for one, other in (texts, texts[::-1]))
            pairs = zip_longest(gone, come, fillvalue="")
            found += [Difference(place(title, field), field.lang, *pair) for pair in pairs]
        if id_ in old and id_ in new and not found and old[id_][0] != title:
            found.append(Difference("Order", "", old[id_][0], title))
    return found
