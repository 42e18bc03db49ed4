"""The one way that entries are written: with their history, their derived columns and the search index."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import count

from django.db import transaction

from lexicon.dictionary.models import Entry
from lexicon.dictionary.search import index
from lexicon.documents import parts, provenance, reading
from lexicon.documents.aligning import complete_ids
from lexicon.documents.parts import Part
from workbench.projects import revisions
from workbench.projects.models import Change, Record, Revision, WritingSystem
from workbench.projects.scoping import lock

INDEXED_CHARACTERS = 250


def hold() -> None:
    """Keep out other writers until this transaction ends. Call it before reading what you will change."""
    lock("dictionary")


def new(document: Part, **columns: object) -> Entry:
    entry = Entry(**columns)
    entry.whole = document
    return entry


@transaction.atomic
def save(entries: Sequence[Entry], change: Change) -> None:
    """Store new and changed entries as their `whole` now stands. Every part must name its source."""
    if not entries:
        return
    hold()
    fresh, changed = [e for e in entries if not e.pk], [e for e in entries if e.pk]
    headwords = {entry.headword for entry in changed}
    for entry in entries:
        entry.whole.id = entry.whole.id or str(entry.uuid)
        complete_ids(entry.whole)
        entry.document = parts.dump(entry.whole)
    derive(entries)
    revisions.revise(changed, change)
    revisions.add(fresh, change)
    index.remove(changed)
    index.add([entry for entry in entries if entry.status != Record.Status.DELETED])
    number_homographs(headwords | {entry.headword for entry in entries}, entries)


def derive(entries: Iterable[Entry]) -> None:
    own = {system.tag.lower(): system for system in WritingSystem.objects.filter(own=True)}
    tags = list(own)
    for entry in entries:
        head = reading.headword(entry.whole, tags)
        system = own.get(head.lang.lower()) or own[tags[0]]
        entry.writing_system_id, entry.headword = system.pk, head.text[:INDEXED_CHARACTERS]
        entry.sort_key, entry.initial = system.sort_key(entry.headword), system.initial(entry.headword)
        entry.ref, entry.part_sources = entry.whole.id[:500], sorted(provenance.sources(entry.whole))
        fields = [field for part in entry.whole.walk() for field in part.fields]
        entry.glossed = bool(reading.glosses(entry.whole))
        entry.recorded = any(field.name == "audio" for field in fields)
        entry.refs = sorted({(field.ref or field.text)[:500] for field in fields if field.name == "relation"})
        if not entry.pk:
            entry.homograph = reading.number(entry.whole.text("homograph"))


def number_homographs(headwords: Collection[str], at_hand: Iterable[Entry] = ()) -> None:
    """Entries keep the numbers that they state, and the others of a headword take the free ones in order."""
    live = Entry.objects.filter(headword__in=headwords).exclude(status=Record.Status.DELETED)
    groups = defaultdict(list)
    for pk, headword, number in live.order_by("pk").values_list("pk", "headword", "homograph"):
        groups[headword].append((pk, number))
    stated = {entry.pk: reading.number(entry.whole.text("homograph")) for entry in at_hand}
    others = Entry.objects.filter(
        pk__in=[pk for group in groups.values() for pk, _ in group if pk not in stated]
    )
    stated |= {entry.pk: reading.number(entry.whole.text("homograph")) for entry in others.only("document")}
    renumbered = defaultdict(list)
    for group in groups.values():
        unclaimed = {stated.get(pk, 0) for pk, _ in group} - {0}
        claimed = frozenset(unclaimed)
        free = (number for number in count(1) if number not in claimed)
        for pk, was in group:
            number = stated.get(pk, 0)
            if number in unclaimed:
                unclaimed.remove(number)
            elif len(group) > 1:
                number = next(free)
            if number != was:
                renumbered[number].append(pk)
    for number, pks in renumbered.items():
        Entry.objects.filter(pk__in=pks).update(homograph=number)


def past(wanted: Iterable[tuple[Entry, int]]) -> list[Part | None]:
    """Each entry's document as it was at a version; None if it never had that version."""
    wanted = list(wanted)
    older = Revision.objects.filter(
        record__in=[entry.uuid for entry, version in wanted if version != entry.version]
    )
    rows = older.filter(version__in={version for _, version in wanted}).values_list(
        "record", "version", "document"
    )
    found = {(uuid, version): row["document"] for uuid, version, row in rows}
    found |= {(entry.uuid, entry.version): entry.document for entry, _ in wanted}
    documents = (found.get((entry.uuid, version)) for entry, version in wanted)
    return [parts.load(document) if document else None for document in documents]
