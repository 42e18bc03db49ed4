"""Undoing all that one change did to entries: an import, a merge or a bulk edit."""

from collections import Counter
from collections.abc import Callable, Container
from itertools import islice

from django.db import transaction
from django.db.models import Q

from lexicon.dictionary import store
from lexicon.dictionary.models import Entry
from lexicon.documents import parts
from lexicon.documents.merging import merge
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.models import Change, Person, Record, Revision
from workbench.projects.roles import Permission

BATCH = 2000


@transaction.atomic
def begin(change: Change, *, by: Person) -> Change:
    """Mark a change as undone, once, and return the change that undoes it."""
    store.hold()
    undoing = Change.objects.create(by=by, action=f"undid: {change.action}")
    if not Change.objects.filter(pk=change.pk, undone_by=None).update(undone_by=undoing):
        raise Refusal("That has already been undone.")
    audit.record(by, "undid", change)
    return undoing


@transaction.atomic
def undo(
    change: Change,
    *,
    by: Person,
    spared: Container[int] = (),
    progress: Callable[[str, float], None] = lambda *_: None,
) -> Counter[str]:
    """Take the change back, and keep what was done since. Counts the entries `undone` and those `kept`.

    An entry is kept, wholly or in part, where people have since edited what the change made. One that
    it created is also kept if it is `spared`.
    """
    by.require(Permission.IMPORT if change.by_id == by.pk else Permission.CURATE)
    undoing = begin(change, by=by)
    outlived = Revision.objects.filter(change=change).values("record")
    touched = Entry.objects.filter(Q(change=change) | Q(uuid__in=outlived)).values_list("pk", flat=True)
    total, remaining, counts = len(touched), iter(touched), Counter[str]()
    while batch := list(islice(remaining, BATCH)):
        progress("Undoing", counts.total() / total)
        entries = list(Entry.objects.filter(pk__in=batch))
        history = Revision.objects.filter(record__in=[entry.uuid for entry in entries])
        before = dict(
            history.filter(replaced_by=change).order_by("-version").values_list("record", "document")
        )
        made = history.filter(change=change).exclude(replaced_by=change)
        after = dict(made.values_list("record", "document"))
        changed = []
        for entry in entries:
            if entry.pk in spared and entry.uuid not in before:
                counts["kept"] += 1
                continue
            was = _state(entry)
            counts[
                "undone" if _revert(entry, before.get(entry.uuid), after.get(entry.uuid, was)) else "kept"
            ] += 1
            if _state(entry) != was:
                changed.append(entry)
        store.save(changed, undoing)
    return counts


def _state(entry: Entry) -> dict:
    return {"document": parts.dump(entry.whole), "status": entry.status, "visibility": entry.visibility}


def _revert(entry: Entry, before: dict | None, after: dict) -> bool:
    """Whether it could be wholly reverted. With no `before`, the change created the entry."""
    made = parts.load(after["document"])
    untouched = entry.whole == made
    if before is None or before["status"] == Record.Status.DELETED:
        if untouched:
            entry.status = Record.Status.DELETED
        return untouched
    earlier = parts.load(before["document"])
    entry.whole, conflicts = (earlier, []) if untouched else merge(made, entry.whole, earlier)
    if conflicts:  # Some of what the change brought is left, and must reach no further than it did.
        return False
    for column in ("status", "visibility"):
        if getattr(entry, column) == after[column]:
            setattr(entry, column, before[column])
    return True
