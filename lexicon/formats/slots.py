"""A slot is what one column of a dictionary's table holds. Its title spells it out, to be read back."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

from lexicon.documents.vocabulary import FIELDS, KINDS, MAX_DEPTH

Path = tuple[tuple[str, int], ...]

ID = "id"
"""In place of a field's name: the owner's id."""
REF = "relation id"
"""In place of a field's name: the ids that the relations of the same type lead to."""

SENSE_NUMBER = "kusanya sense"
"""The title of the column that numbers senses. It marks a sheet as one that Kusanya wrote."""
SUBENTRY_NUMBER = "kusanya subentry"
STAMP = "kusanya"


class Slot(NamedTuple):
    owner: str
    """entry or sense."""
    name: str
    type: str = ""
    lang: str = ""
    path: Path = ()
    """The kind and number of each part on the way down from the owner."""


_HEAD = ("lexeme", "citation", "homograph", "morph-type")
_KINDS = "|".join(KINDS)
_TAG = r"[a-z]{1,3}(?:[-_ ][^()]+)?"
_STEP = re.compile(rf"({_KINDS})(?: ([1-9]\d{{0,3}}))? ")
_TITLE = re.compile(
    rf"(?:(?P<owner>entry|sense) )?(?P<path>(?:(?:{_KINDS})(?: [1-9]\d{{0,3}})? ){{0,{MAX_DEPTH}}})"
    rf"(?:(?P<name>headword|{ID}|{REF}|{'|'.join(FIELDS)}) )?(?:\((?P<lang>{_TAG}|)\) )?",
    re.IGNORECASE | re.ASCII,
)


def title(slot: Slot) -> str:
    """Such as `gloss (en)`, `example 2 translation (fr)` or `entry note (en): grammar`."""
    words = [] if slot.owner == _usual_owner(slot.name, slot.path) else [slot.owner]
    words += [kind if number == 1 else f"{kind} {number}" for kind, number in slot.path]
    if slot.name != "form" or not slot.path:
        words.append("headword" if slot.name == "lexeme" else slot.name)
    if slot.lang or _has_language(slot.name):
        words.append(f"({slot.lang})")
    return " ".join(words) + (f": {slot.type}" if slot.type else "")


def parse(text: str) -> Slot | None:
    """The slot with this title, in any letter case. A field that has a language must state it."""
    start, _, type_ = text.partition(": ")
    if not (match := _TITLE.fullmatch(unicodedata.normalize("NFKC", f"{start} "))):
        return None
    path = tuple((kind, int(number or 1)) for kind, number in _STEP.findall(match["path"].lower()))
    name = (match["name"] or ("form" if path else "")).lower().replace("headword", "lexeme")
    owner = (match["owner"] or _usual_owner(name, path)).lower()
    if not (name and owner) or (match["lang"] is None and _has_language(name)):
        return None
    return Slot(owner, name, type_, match["lang"] or "", path)


def in_order(slots: Iterable[Slot], languages: tuple[str, ...]) -> list[Slot]:
    """The headword first, then the sense, then the rest of the entry, and ids last."""
    return sorted(slots, key=lambda slot: _rank(slot, languages))


def _rank(slot: Slot, languages: tuple[str, ...]) -> tuple[Any, ...]:
    names = [*FIELDS, REF, ID]
    heads = slot.owner == "entry" and slot.name in _HEAD and not slot.path
    return (
        slot.name in (ID, REF),
        not heads,
        slot.owner == "entry",
        [(list(KINDS).index(kind), number) for kind, number in slot.path],
        names.index(slot.name),
        slot.type,
        languages.index(slot.lang) if slot.lang in languages else len(languages),
        slot.lang,
    )


def _usual_owner(name: str, path: Path) -> str:
    if path:
        return {"example": "sense", "sense": "", "entry": ""}.get(path[0][0], "entry")
    if name in _HEAD:
        return "entry"
    return "sense" if name in KINDS["sense"].fields or name == REF else ""


def _has_language(name: str) -> bool:
    return name in FIELDS and bool(FIELDS[name].language)
