"""Writing, deleting and restoring a note."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from lexicon.formats.grammars import stamped
from lexicon.formats.grammars.book import MAX_BODY, MAX_TITLE
from lexicon.grammar import history, merging, store
from lexicon.grammar.models import Note
from workbench.errors import Refusal
from workbench.projects import audit, sources
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Person, Purpose, Visibility
from workbench.projects.revisions import EditConflict
from workbench.projects.roles import Permission
from workbench.writing.text import storable, typed

MOST_TERMS = 50
LONGEST_TERM = 100
DELETED = Note.Status.DELETED
STALE = "Someone else changed this note while you were looking at it: look again first."


class Clash(EditConflict):
    """Two people changed the same lines. `values` is this edit with the rest of the other's."""

    def __init__(self, present: Note, seen: Mapping[str, Any], values: Mapping[str, Any]) -> None:
        super().__init__(
            "Someone else changed the same place while you were writing. Your text is still here, and their "
            "changes are shown below: take what you need of them, and save again."
        )
        self.present, self.seen, self.values = present, seen, values


@transaction.atomic
def add(values: Mapping[str, Any], *, after: Note | None = None, by: Person) -> Note:
    """A note of its own, or a section that follows another in its book."""
    by.require(Permission.CURATE)
    note = Note(source=sources.editorial())
    if after:
        note.book, note.position, note.depth = after.book, after.position, after.depth
    return _write(note, _checked(values, note), "written", by)


@transaction.atomic
def save(note: Note, values: Mapping[str, Any], *, version: int, by: Person) -> Note:
    """Store an edit of `version`, together with what others have changed since.

    The source stays, so that what a speaker said goes on needing their consent however it is written up.
    """
    note = _held(note, by)
    values, present = _checked(values, note), history.state(note)
    if version != note.version:
        if note.status == DELETED:
            raise Refusal(
                "Someone deleted this note meanwhile: restore it from its history, then save again."
            )
        seen = history.at(note, version)
        values, clashes = merging.merge(seen, values, present)
        if clashes:
            raise Clash(note, seen, values)
    if all(present[column] == value for column, value in values.items()):
        return note
    accepts = note.status == Note.Status.DRAFT and values.get("status") == Note.Status.ACCEPTED
    return _write(note, values, "accepted" if accepts else "edited", by)


@transaction.atomic
def delete(note: Note, *, version: int, by: Person) -> None:
    _write(_held(note, by, version), {"status": DELETED}, "deleted", by)


@transaction.atomic
def restore(note: Note, version: int, *, by: Person) -> None:
    """Bring back a version's text. Who may see the note stays as it is now."""
    note = _held(note, by)
    past = history.at(note, version)
    if past["status"] == DELETED:
        raise Refusal("That version is a deletion: choose one before it.")
    _write(
        note, {column: past[column] for column in history.EDITED if column != "visibility"}, "restored", by
    )


@transaction.atomic
def settle(note: Note, *, take: bool, version: int, by: Person) -> None:
    """Where a file and an edit clash, take the file's text or keep the edit."""
    note = _held(note, by, version)
    _write(note, {**(note.rival or {} if take else {}), "rival": None}, "settled", by)


def visibilities(note: Note) -> list[Visibility]:
    """An editor cannot show a speaker's words more widely than the speaker's narrower choice."""
    levels = list(Visibility)
    if note.pk and note.source.people.exists():
        given = Visibility(history.at(note, 1)["visibility"])
        if given in (Visibility.NAMED, Visibility.TEAM):
            levels = levels[: levels.index(given) + 1]
    return [level for level in levels if level != Visibility.NAMED or note.visibility == level]


def _held(note: Note, by: Person, version: int | None = None) -> Note:
    by.require(Permission.CURATE)
    store.hold()
    present = Gate(by, Purpose.SHOW, with_deleted=True).filter(Note.objects.filter(pk=note.pk)).first()
    if present is None or version not in (None, present.version):
        raise EditConflict(STALE)
    return present


def _checked(given: Mapping[str, Any], note: Note) -> dict[str, Any]:
    values = {column: given[column] for column in history.EDITED if column in given}
    values["title"] = typed(given["title"])
    values["body"] = stamped.COMMENT.sub("", storable(given["body"]))
    values["body"] = "\n".join(line.rstrip() for line in values["body"].strip().split("\n"))
    if not 0 < len(values["title"]) <= MAX_TITLE:
        raise Refusal(f"Give the note a title of up to {MAX_TITLE} characters.")
    if len(values["body"]) > MAX_BODY:
        raise Refusal(f"A note can have up to {MAX_BODY:,} characters: move some of it to a new one.")
    for column in values.keys() & {"glosses", "morphemes"}:
        terms = values[column] = list(dict.fromkeys(filter(None, map(typed, values[column]))))
        if len(terms) > MOST_TERMS or any(len(term) > LONGEST_TERM for term in terms):
            raise Refusal(f"Name up to {MOST_TERMS} {column}, each of up to {LONGEST_TERM} characters.")
    if values.get("visibility", note.visibility) not in visibilities(note):
        raise Refusal("The speaker gave this for fewer people than that: leave who sees it as it was.")
    return values


def _write(note: Note, values: Mapping[str, Any], action: str, by: Person) -> Note:
    store.hold()
    vars(note).update(values)
    store.save([note], Change.objects.create(by=by, action=action))
    audit.record(by, action, note, version=note.version)
    return note
