"""Bringing a grammar book in as notes, taking that back, and writing the notes out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import IO, Any
from uuid import UUID

from django.db import transaction

from lexicon.formats.grammars import Book, Section, stamped
from lexicon.formats.grammars.book import Stamp
from lexicon.grammar import abbreviations, matching, merging, quoting
from lexicon.grammar import store as notes
from lexicon.grammar.models import Abbreviation, Note
from workbench.projects import revisions
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Channel, Dialect, Record, Revision, Source, WritingSystem
from workbench.projects.roles import Permission
from workbench.writing.text import typed

DELETED = Record.Status.DELETED
TEXT = ("title", "body")


@transaction.atomic
def store(
    book: Book,
    *,
    name: str,
    source: Source,
    change: Change,
    visibility: str,
    writing_system: WritingSystem,
    dialect: Dialect | None,
    progress: Callable[[str, float], None] = lambda *_: None,
) -> Counter[str]:
    """Counts each section as `added`, `updated` or `unchanged`, and any other change as `noted`.

    What the user should know of those joins `book.notes`.
    """
    notes.hold()
    progress("Comparing the sections", 0)
    sections = [replace(section, body=quoting.taken_back(section.body)) for section in book.sections]
    given = matching.bases(sections)
    title = matching.book_of(name, given)
    paired, missing = matching.pair(sections, given, title)
    exported = _exported(sections, paired)
    files = set(Source.objects.filter(channel=Channel.IMPORT).values_list("pk", flat=True))
    is_export = any(section.stamp for section in sections)
    terms = {"source": source, "visibility": visibility, "writing_system": writing_system, "dialect": dialect}
    counts, changed, ordered, home = Counter[str](), [], [], title
    for at, (section, said) in enumerate(zip(sections, given, strict=True)):
        if (note := paired.get(at)) is None:
            note = _new(section, said, book=typed(section.stamp.book) if section.stamp else home, **terms)
            outcome = "added"
        else:
            outcome = _update(note, section, said, exported.get(note.uuid))
            if outcome == "updated" and note.source_id in files:
                note.source = source
        counts[outcome] += 1
        changed += [note] if outcome != "unchanged" else []
        ordered.append(note)
        home = note.book if is_export else title
    clashing = counts.pop("clashing", 0)
    counts["noted"] += clashing
    counts["unchanged"] += counts["noted"]
    # A file with less than half of a book is a part of it, and says nothing of the rest.
    whole = not is_export and len(paired) >= len(missing)
    gone = [note for note in missing if whole and note.status != DELETED and not _is_edited(note)]
    for note in gone:
        note.status, note.base = DELETED, None
    progress("Storing the sections", 0.5)
    if any(note.pk and note.source_id not in files for note in changed):
        change.by.require(Permission.CURATE)
    _place(ordered, reorder=whole)
    notes.save([*changed, *gone], change)
    listed = abbreviations.take_in(
        book.abbreviations, book=title, source=source, change=change, visibility=visibility
    )
    said_of = {
        "Sections that the file no longer has, now deleted: {}.": len(gone),
        "Sections whose edits clash with the file, and stay: {}. The Grammar page lists them.": clashing,
        "Abbreviations put on the project's list: {}.": listed["taken"],
        "Abbreviations that keep the different meaning they already had: {}.": listed["differing"],
    }
    book.notes += [sentence.format(f"{count:,}") for sentence, count in said_of.items() if count]
    counts["noted"] += len(gone) + listed["taken"]
    return +counts


def _text(of: Note | dict[str, Any]) -> dict[str, Any]:
    return {column: (vars(of) if isinstance(of, Note) else of)[column] for column in TEXT}


def _is_edited(note: Note) -> bool:
    return note.base is None or _text(note) != _text(note.base)


def _new(section: Section, said: matching.Base, **columns: Any) -> Note:
    note = Note(title=section.title, body=section.body, depth=section.depth, base=said, **columns)
    if stamp := section.stamp:
        note.glosses, note.morphemes = list(map(typed, stamp.glosses)), list(map(typed, stamp.morphemes))
        note.status = Record.Status.DRAFT if stamp.draft else Record.Status.ACCEPTED
    return note


def _exported(sections: Sequence[Section], paired: dict[int, Note]) -> dict[UUID, dict[str, Any]]:
    """The text that each of this project's notes had when it left in this file."""
    stamps = ((note, sections[at].stamp) for at, note in paired.items())
    left = {note.uuid: (note, stamp.version) for note, stamp in stamps if stamp and stamp.id == note.uuid}
    found = {uuid: _text(note) for uuid, (note, _) in left.items()}
    since = [uuid for uuid, (note, version) in left.items() if note.version != version]
    for past in Revision.objects.filter(record__in=since).iterator():
        if past.version == left[past.record][1]:
            found[past.record] = _text(past.document)
    return found


def _update(note: Note, section: Section, said: matching.Base, exported: dict[str, Any] | None) -> str:
    """Take what the file changed since it and the note last agreed. Where an edit clashes, the edit stays."""
    base = exported or note.base or said
    moved = not exported and (note.base != said or note.depth != section.depth)
    if not exported:
        note.base, note.depth = said, section.depth
    if note.status == DELETED or _text(base) == _text(said):
        return "noted" if moved else "unchanged"
    merged = merging.merge(base, _text(note), said)
    rival = {column: said[column] for column in merged.clashes} or note.rival
    if merged.values == _text(note) and rival == note.rival:
        return "noted" if moved else "unchanged"
    edited = merged.values != _text(note)
    vars(note).update(merged.values, rival=rival)
    return "clashing" if merged.clashes and not edited else "updated"


def _place(ordered: Sequence[Note], *, reorder: bool) -> None:
    """A whole book takes its file's order. Otherwise a new section follows the one before it in the file."""
    place = 0
    moved = []
    for at, note in enumerate(ordered):
        place = at if reorder else note.position if note.pk else place
        moved += [note] if note.pk and note.position != place else []
        note.position = place
    Note.objects.bulk_update(moved, ["position"], batch_size=500)


@transaction.atomic
def undo(change: Change, undoing: Change) -> Counter[str]:
    """Put back what an import changed. What has been edited since is `kept`."""
    notes.hold()
    earlier = dict(Revision.objects.filter(replaced_by=change).values_list("record", "document"))
    # A later import that was itself undone has left its sections as this one made them.
    made = dict(Revision.objects.filter(change=change).values_list("record", "document"))
    since = list(Note.objects.filter(uuid__in=made))
    same = [note for note in since if made[note.uuid].items() <= vars(note).items()]
    sections = [*Note.objects.filter(change=change), *same]
    listed = list(Abbreviation.objects.filter(change=change))
    for record in (*sections, *listed):
        vars(record).update(earlier.get(record.uuid, {"status": DELETED, "base": None}))
    notes.save(sections, undoing)
    revisions.revise(listed, undoing)
    return Counter(undone=len(sections), kept=len(since) - len(same))


def write(gate: Gate, out: IO[bytes]) -> tuple[int, set[int]]:
    """All the notes and abbreviations as Markdown. Returns how many notes, and the sources of it all."""
    found = list(gate.filter(Note.objects.defer("base", "words")).order_by("book", "position", "pk"))
    quoted = quoting.lines(gate, (note.body for note in found))
    sections = (
        Section(
            note.title,
            quoting.written_out(note.body, quoted),
            note.depth,
            Stamp(note.uuid, note.version, note.book, note.status == "draft", note.glosses, note.morphemes),
        )
        for note in found
    )
    out.writelines(text.encode() for text in stamped.write(sections, abbreviations.meanings(gate)))
    listed = gate.filter(Abbreviation.objects.all())
    return len(found), {record.source_id for record in (*found, *quoted.values(), *listed)}
