"""Where a morpheme's link leads today. A merge rewrites no line, so undoing it mends every link again."""

from collections.abc import Iterable
from contextlib import suppress
from uuid import UUID

from django.db.models import QuerySet

from lexicon.dictionary.models import Entry, Merge
from workbench.projects.gate import Gate
from workbench.projects.models import Record

LONGEST_CHAIN = 20
"""Restoring merged entries and merging them the other way round can make a circle."""


def uuids(texts: Iterable[str]) -> set[UUID]:
    found = set()
    for text in set(texts):
        with suppress(ValueError):
            found.add(UUID(text))
    return found


def targets(gate: Gate, linked: Iterable[str]) -> dict[str, Entry]:
    """For each of these UUIDs, its entry or the one that it was merged into. Deleted ones have none."""
    leads = {uuid: uuid for uuid in uuids(linked)}
    for _ in range(LONGEST_CHAIN):
        merges = _merges().filter(went__uuid__in=leads.values()).order_by("pk")
        if not (moved := dict(merges.values_list("went__uuid", "stayed__uuid"))):
            break
        leads = {first: moved.get(last, last) for first, last in leads.items()}
    entries = {entry.uuid: entry for entry in gate.filter(Entry.objects.filter(uuid__in=leads.values()))}
    return {str(first): entries[last] for first, last in leads.items() if last in entries}


def leading_to(entry: Entry) -> set[str]:
    """Its UUID, and those of the entries that were merged into it."""
    found = pending = {entry.uuid}
    while pending:
        merges = _merges().filter(stayed__uuid__in=pending)
        pending = set(merges.values_list("went__uuid", flat=True)) - found
        found = found | pending
    return set(map(str, found))


def _merges() -> QuerySet[Merge]:
    return Merge.objects.filter(went__status=Record.Status.DELETED, change__undone_by=None)
