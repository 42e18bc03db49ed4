"""Creating, changing, deleting and restoring one entry."""

from django.db import transaction
from django.db.models import QuerySet

from lexicon.corpus.models import Media
from lexicon.dictionary import relations, store
from lexicon.dictionary.models import Entry
from lexicon.documents import checks, parts, provenance, reading
from lexicon.documents.aligning import carry_over, complete_ids
from lexicon.documents.merging import Conflict, merge
from lexicon.documents.parts import Part
from workbench.errors import Refusal
from workbench.projects import audit, sources
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Channel, Person, Purpose, Record, Revision, Source, Visibility
from workbench.projects.revisions import EditConflict
from workbench.projects.roles import Permission
from workbench.writing import tags

STATUSES = {Record.Status.ACCEPTED.value: "Reviewed", Record.Status.DRAFT.value: "Not reviewed"}
VISIBILITIES = {
    level.value: level.label for level in (Visibility.TEAM, Visibility.MEMBERS, Visibility.PUBLIC)
}


class Clash(EditConflict):
    """Someone else changed the same values. `merged` has their version of those, and both people's others."""

    def __init__(self, entry: Entry, merged: Part, conflicts: list[Conflict]) -> None:
        super().__init__(
            f"{entry.change.by} changed the same thing while you were editing: look at both, then save again."
        )
        self.entry, self.merged, self.conflicts = entry, merged, conflicts


def visible(reader: Person) -> QuerySet[Entry]:
    return Gate(reader, Purpose.SHOW).filter(Entry.objects.all())


@transaction.atomic
def save(
    entry: Entry | None,
    edited: Part,
    *,
    version: int = 0,
    status: str | None = None,
    visibility: str | None = None,
    source: Source | None = None,
    by: Person,
) -> Entry:
    """Store a new entry, or one that was edited from `version`, merged with what others saved since.

    What is new in it is credited to `source`: by default, the project's own editing.
    """
    by.require(Permission.CURATE)
    if status not in (None, *STATUSES) or visibility not in (None, *VISIBILITIES):
        raise Refusal(f"The status is {' or '.join(STATUSES)}, and the visibility {', '.join(VISIBILITIES)}.")
    source = source or sources.editorial()
    store.hold()
    if entry is None:
        document = _prepared(edited, Part("entry"), source, by)
        entry = store.new(document, source=source)
        document.id = str(entry.uuid)
    else:
        entry = _present(entry)
        gate = Gate(by, Purpose.SHOW)
        seen, shown = seen_at(entry, version, gate), entry.shown(gate)
        merged, conflicts = merge(seen, shown, _prepared(edited, seen, source, by))
        if conflicts:
            raise Clash(entry, merged, conflicts)
        if (merged, status or entry.status, visibility or entry.visibility) == (
            shown,
            entry.status,
            entry.visibility,
        ):
            return entry
        entry.whole = merged if shown is entry.whole else provenance.graft(entry.whole, shown, merged)
    entry.status, entry.visibility = status or entry.status, visibility or entry.visibility
    return _store(entry, "edited" if entry.pk else "created", by)


def seen_at(entry: Entry, version: int, gate: Gate) -> Part:
    [document] = store.past([(entry, version)])
    if document is None:
        raise Refusal(f"The entry has no version {version}: open it again.")
    return provenance.redact(document, gate.sources)


@transaction.atomic
def delete(entry: Entry, *, version: int, by: Person) -> Entry:
    """Take an entry out of the dictionary. Its history stays, and it can be restored."""
    by.require(Permission.CURATE)
    store.hold()
    entry = _present(entry)
    if entry.version != version:
        raise EditConflict(
            f"{entry.change.by} has just changed this entry: look at it again before you delete it."
        )
    entry.status = Record.Status.DELETED
    return _store(entry, "deleted", by)


@transaction.atomic
def restore(entry: Entry, version: int, *, by: Person) -> Entry:
    """Make an earlier version the present one. Who may see the entry does not change."""
    by.require(Permission.CURATE)
    store.hold()
    entry = Entry.objects.get(pk=entry.pk)
    earlier = Revision.objects.filter(record=entry.uuid, version=version).first()
    if earlier is None or earlier.document["status"] == Record.Status.DELETED:
        raise Refusal("That is not an earlier version that can be restored.")
    entry.whole, entry.status = parts.load(earlier.document["document"]), earlier.document["status"]
    return _store(entry, "restored", by)


def _present(entry: Entry) -> Entry:
    entry = Entry.objects.select_related("change__by").get(pk=entry.pk)
    if entry.status == Record.Status.DELETED:
        raise EditConflict(
            f"{entry.change.by} has deleted or merged this entry: restore it from its history first."
        )
    return entry


def _prepared(edited: Part, seen: Part, source: Source, by: Person) -> Part:
    empty = frozenset(part.id for part in seen.walk() if not part.fields and not part.parts)
    document = checks.clean(edited, empty_parts=empty)
    document.id = seen.id
    complete_ids(document)
    carry_over(document, seen, revocable=source.channel != Channel.EDITOR)
    fresh = [field for part in document.walk() for field in part.fields if not field.sources]
    files = {field.file for field in fresh if field.file}
    if Media.objects.filter(hash__in=files).count() < len(files):
        raise Refusal("A recording or picture of this entry is not stored here: attach it again.")
    known = {"", *(field.lang for part in seen.walk() for field in part.fields)}
    for field in fresh:
        field.lang = field.lang if field.lang in known else tags.clean(field.lang)
        if field.name == "relation":
            field.ref, field.type = _ref(field.text, by), field.type or "See"
    provenance.credit(document, source.pk)
    return document


def _ref(name: str, reader: Person) -> str:
    """The id of the one entry that a headword names, with its number after it if it has homographs."""
    headword, _, number = name.rpartition(" ")
    named = visible(reader).filter(headword=name)
    if homograph := reading.number(number):
        named |= visible(reader).filter(headword=headword, homograph=homograph)
    refs = list(named.values_list("ref", flat=True)[:2])
    return refs[0] if len(refs) == 1 else ""


def _store(entry: Entry, action: str, by: Person) -> Entry:
    others = []
    if entry.pk and action == "edited":
        # Only the project's own word goes into other entries: a speaker's could not be withdrawn from them.
        head = reading.headword(entry.whole, [entry.writing_system.tag])
        if head.text != entry.headword and head.sources == [sources.editorial().pk]:
            others = relations.followed(
                entry, entry, head.text, {part.id: part.id for part in entry.whole.walk()}
            )
    store.save([entry, *others], Change.objects.create(by=by, action=action))
    audit.record(by, action, entry)
    return entry
