"""Which stored note each section of a file is."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import Any

from django.db.models import Q
from rapidfuzz import fuzz

from lexicon.formats.grammars import Section
from lexicon.formats.grammars.headings import NUMBERED
from lexicon.grammar.models import Note
from workbench.writing.text import letters, typed

Base = dict[str, Any]
TELLING = 40
"""A body of this many characters tells which section it is."""


def bases(sections: Sequence[Section]) -> list[Base]:
    """Each section as a note remembers it. Its key is its headings from the top, without their numbers."""
    found, above, seen = [], list[Section](), Counter[str]()
    for section in sections:
        above = [*(other for other in above if other.depth < section.depth), section]
        path = "/".join(_plain(other.title) for other in above)
        seen[path] += 1
        key = str(section.stamp.id) if section.stamp else f"{path} {seen[path]}"
        found.append({"key": key, "title": section.title, "body": section.body})
    return found


def _plain(title: str) -> str:
    return letters(title[found.end() :] if (found := NUMBERED.match(title)) else title)


def _alike(one: Base, other: Base) -> bool:
    """Enough for two that follow the same section to be one."""
    words = (base["body"].split() for base in (one, other))
    return _plain(one["title"]) == _plain(other["title"]) or fuzz.ratio(*words) >= 70


def book_of(name: str, given: Sequence[Base]) -> str:
    """The book that this file is a copy of, or else a name that no book has.

    Books share names and headings by chance, so a copy has half its text, or its name and half its headings.
    """
    name = typed(PurePath(name).stem)[:200] or "Grammar"
    bodies, keys = (
        {base["body"] for base in given if len(base["body"]) >= TELLING},
        {base["key"] for base in given},
    )
    same_text, same_heading, sizes = Counter[str](), Counter[str](), Counter[str]()
    stored = Note.objects.exclude(base=None).values_list("book", "base__key", "base__body")
    for book, key, body in stored.iterator():
        same_text[book] += body in bodies
        same_heading[book] += key in keys
        sizes[book] += 1
    for book, count in same_text.most_common(1):
        if count and 2 * count >= len(bodies):
            return book
    free, count = name, 1
    while free in sizes and not same_text[free] and 2 * same_heading[free] < min(len(keys), sizes[free]):
        count += 1
        free = f"{name} ({count})"
    return free


def pair(sections: Sequence[Section], given: Sequence[Base], book: str) -> tuple[dict[int, Note], list[Note]]:
    """The note for each section that has one, and the book's notes that have no section."""
    ids = [section.stamp.id for section in sections if section.stamp]
    wanted = Q(book=book, base__isnull=False) | Q(uuid__in=ids) | Q(base__key__in=list(map(str, ids)))
    free = {note.pk: note for note in Note.objects.filter(wanted).order_by("position", "pk")}
    following = dict(pairwise(free))
    paired: dict[int, Note] = {}

    def match(said: Callable[[Base], Hashable], stored: Callable[[Note], Hashable] | None = None) -> None:
        waiting: dict[Hashable, list[Note]] = {}
        for note in free.values():
            waiting.setdefault(stored(note) if stored else note.base and said(note.base), []).append(note)
        for at, base in enumerate(given):
            if at not in paired and (key := said(base)) and waiting.get(key):
                paired[at] = free.pop(waiting[key].pop(0).pk)

    match(lambda base: base["key"], lambda note: str(note.uuid))
    match(lambda base: (base["key"], base["body"]))
    match(lambda base: len(base["body"]) >= TELLING and base["body"])
    match(lambda base: base["key"])
    for at, base in enumerate(given):
        note = (
            free.get(following.get(paired[at - 1].pk, 0)) if at - 1 in paired and at not in paired else None
        )
        if note and note.base and _alike(base, note.base):
            paired[at] = free.pop(note.pk)
    match(lambda base: _plain(base["title"]))
    return paired, [note for note in free.values() if note.book == book and note.base]
