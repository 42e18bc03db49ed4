"""Undoing an import."""

from collections import Counter
from collections.abc import Callable
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from lexicon.corpus.models import Annotation, Sentence, Translation
from lexicon.dictionary import editing, undoing
from lexicon.dictionary.models import Merge
from lexicon.exchange.models import Decision, Import, Link
from lexicon.grammar import books
from lexicon.learned.models import Analyser
from lexicon.texts import undoing as texts
from workbench.errors import Refusal
from workbench.jobs.running import Claim
from workbench.projects import revisions
from workbench.projects.models import Change, Person, Record, Revision
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock

LIVE = ~Q(status=Record.Status.DELETED)


@transaction.atomic
def undo(imported: Import, *, by: Person, progress: Callable[[str, float], None] = lambda *_: None) -> str:
    """Take back what a file added and changed, and say what came of it. Held-out text stays held out."""
    by.require(Permission.IMPORT if imported.change.by_id == by.pk else Permission.CURATE)
    lock("corpus")
    if imported.format:
        links = Link.objects.filter(imported=imported)
        if later := Link.objects.filter(
            lineage__in=links.values("lineage"), imported__gt=imported, imported__change__undone_by=None
        ).last():
            raise Refusal(f"A later copy of this file, {later.imported.name}, builds on it: undo that first.")
        ours = links.values("entry")
        if Merge.objects.filter(
            Q(went__in=ours) | Q(stayed__in=ours), change__gt=imported.change, change__undone_by=None
        ).exists():
            raise Refusal(
                "Some of its entries have since been merged: undo those merges on the Duplicates page first."
            )
        for decided in imported.decided.order_by("-pk"):
            undoing.undo(decided, by=by)
        others = Link.objects.filter(
            entry__in=ours, imported__gt=imported, imported__change__undone_by=None
        ).exclude(digest="")
        spared = set(others.values_list("entry", flat=True))
        counts = undoing.undo(imported.change, by=by, spared=spared, progress=progress)
        # An entry that stays keeps its link, or the same file would bring it a second time.
        links.exclude(entry__source=imported.source_id, entry__status__in=editing.STATUSES).delete()
        Decision.objects.filter(imported=imported).delete()
    else:
        how = {"interlinear": texts.undo, "grammar": books.undo}.get(imported.choices["kind"], _undo_rows)
        counts = how(imported.change, undoing.begin(imported.change, by=by))
    kept = f" {counts['kept']:,} stay, because they have been edited or used since." if counts["kept"] else ""
    return f"The import of {imported.name} is undone: {counts['undone']:,} taken back.{kept}"


def _undo_rows(change: Change, undoing_: Change) -> Counter[str]:
    counts = Counter[str]()
    earlier = dict(Revision.objects.filter(replaced_by=change).values_list("record", "document"))
    restored = _restored(change)
    tables = (model.objects.all() for model in (Analyser, Annotation, Translation))
    for made in (*tables, Sentence.unused()):
        records = list(made.filter(change=change))
        records += [
            record
            for record in made.filter(uuid__in={uuid for uuid, _ in restored})
            if (record.uuid, record.change_id) in restored
        ]
        for record in records:
            for column, value in earlier.get(record.uuid, {"status": Record.Status.DELETED}).items():
                setattr(record, column, value)
        revisions.revise(records, undoing_)
        counts["undone"] += len(records)
    counts["kept"] = Sentence.objects.filter(change=change).count()
    return counts


def _restored(change: Change) -> set[tuple[UUID, int]]:
    """The records that undoing later files put back as this change left them, each with that undoing."""
    undone = Revision.objects.filter(replaced_by__undone_by__isnull=False)
    found = newest = set(undone.filter(change=change).values_list("record", "replaced_by__undone_by"))
    while newest:
        later = undone.filter(change__in={undoing_ for _, undoing_ in newest})
        steps = later.values_list("record", "change", "replaced_by__undone_by")
        newest = {(record, undoing_) for record, made, undoing_ in steps if (record, made) in newest}
        found |= newest
    return found


@transaction.atomic
def work(claim: Claim) -> None:
    imported = Import.objects.get(pk=claim.job.params["imported"])
    claim.finish({"sentence": undo(imported, by=claim.job.by, progress=claim.progress)})
