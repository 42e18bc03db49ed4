"""Merging two entries into one, and taking that back."""

from copy import copy

from django.db import transaction

from lexicon.dictionary import relations, store, undoing
from lexicon.dictionary.models import Entry, Merge
from lexicon.dictionary.relations import SEEN_ALSO_BY
from lexicon.documents import provenance, reading
from lexicon.documents.combining import combine
from lexicon.documents.vocabulary import MAX_FIELDS
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Person, Purpose, Record, Visibility
from workbench.projects.revisions import EditConflict
from workbench.projects.roles import Permission


def merged(stays: Entry, goes: Entry, gate: Gate) -> tuple[Entry, dict[str, str]]:
    """The entry that a merge would store, and where the other's parts would be in it."""
    if stays.pk == goes.pk:
        raise Refusal("An entry cannot be merged with itself: choose another.")
    entry = copy(stays)
    entry.whole, ids = combine(stays.whole, goes.whole, gate.sources)
    if sum(1 + len(part.fields) for part in entry.whole.walk()) > MAX_FIELDS:
        raise Refusal(f"Together these would have more than the {MAX_FIELDS:,} fields that an entry can.")
    entry.part_sources = sorted(provenance.sources(entry.whole))
    entry.visibility = _visibility(stays, goes)
    if goes.headword == stays.headword and not entry.whole.text("homograph"):
        entry.homograph = 0  # Until it is stored, and numbered among those that are left.
    # Only reviewed entries are published and learnt from.
    if goes.status == Record.Status.DRAFT:
        entry.status = goes.status
    return entry, ids


def _visibility(stays: Entry, goes: Entry) -> str:
    """The narrower of the two. An entry's source says who its named people are."""
    same_readers = (stays.visibility, stays.source_id) == (goes.visibility, goes.source_id)
    if same_readers or stays.visibility in SEEN_ALSO_BY[goes.visibility]:
        return stays.visibility
    if goes.visibility not in SEEN_ALSO_BY[stays.visibility]:
        raise Refusal("Different people may see these two entries: give them the same visibility first.")
    if goes.visibility == Visibility.NAMED:
        raise Refusal("One of these is only for named people: choose that one to stay.")
    return goes.visibility


@transaction.atomic
def merge(stays: Entry, goes: Entry, *, by: Person) -> Merge:
    """Each entry's `version` is the one that the person saw."""
    by.require(Permission.CURATE)
    store.hold()
    gate = Gate(by, Purpose.SHOW)
    present = gate.filter(Entry.objects.all()).in_bulk([stays.pk, goes.pk])
    if any(each.pk not in present or present[each.pk].version != each.version for each in (stays, goes)):
        raise EditConflict("Someone has just changed one of these entries: look at them again, then merge.")
    stays, goes = present[stays.pk], present[goes.pk]
    entry, ids = merged(stays, goes, gate)
    word = reading.headword(entry.shown(gate), [entry.writing_system.tag]).text
    pointing = relations.followed(goes, entry, word, ids)
    goes.status = Record.Status.DELETED
    change = Change.objects.create(by=by, action="merged")
    store.save([entry, goes, *pointing], change)
    audit.record(by, "merged", entry, other=goes.pk, change=change.pk, repointed=len(pointing))
    return Merge.objects.create(change=change, stayed=entry, went=goes)


@transaction.atomic
def undo(done: Merge, *, by: Person) -> bool:
    """Whether all of it was taken back: what people have edited since stays as they left it."""
    by.require(Permission.CURATE)
    store.hold()
    if Merge.objects.filter(went=done.stayed_id, change__undone_by=None, pk__gt=done.pk).exists():
        raise Refusal("The entry has since been merged into another: undo that merge first.")
    return not undoing.undo(done.change, by=by)["kept"]
