"""Making a previewed bulk edit as one change, and undoing it."""

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from lexicon.dictionary import store, undoing
from lexicon.dictionary.bulk import orders
from lexicon.dictionary.bulk.orders import BATCH, Editor, counted
from lexicon.dictionary.models import Entry
from lexicon.documents.rewriting import Unfit
from workbench.errors import Refusal
from workbench.jobs import queueing
from workbench.jobs.models import Job, Queue
from workbench.jobs.running import Claim
from workbench.projects import audit
from workbench.projects.models import Change, Person
from workbench.projects.roles import Forbidden, Permission
from workbench.projects.scoping import lock

KIND, ACTION = "bulk-edit", "edited in bulk"


def made() -> QuerySet[Job]:
    """The bulk edits that changed something, the latest first."""
    return Job.objects.filter(kind=KIND, status=Job.Status.DONE, result__has_key="change").order_by("-pk")


def change_of(edit: Job) -> int:
    return (edit.result or {})["change"]


@transaction.atomic
def start(preview: Job, *, by: Person) -> Job:
    """A preview is applied once: asking again gives the same job."""
    by.require(Permission.CURATE)
    if preview.by_id != by.pk:
        raise Forbidden("Only the person who previewed an edit can apply it.")
    if preview.status != Job.Status.DONE:
        raise Refusal("The preview has not finished: wait for it, or make it again.")
    lock(KIND)
    earlier = Job.objects.filter(kind=KIND, params__preview=preview.pk)
    return earlier.exclude(status__in=[Job.Status.FAILED, Job.Status.CANCELLED]).first() or queueing.enqueue(
        KIND,
        Queue.QUICK,
        by=by,
        title="Editing in bulk",
        back=reverse("bulk-edit"),
        preview=preview.pk,
        order=preview.params["order"],
    )


@transaction.atomic
def work(claim: Claim) -> None:
    by = claim.job.by
    store.hold()
    editor = Editor(orders.load(claim.job.params["order"]), by=by)
    versions = Job.objects.values_list("result__versions", flat=True).get(pk=claim.job.params["preview"])
    change, edited = Change.objects.create(by=by, action=ACTION), 0
    for done in range(0, len(versions), BATCH):
        claim.progress("Editing", done / len(versions))
        wanted = dict(versions[done : done + BATCH])
        entries = editor.gate.filter(Entry.objects.filter(pk__in=wanted))
        changed = [entry for entry in entries if entry.version == wanted[entry.pk] and _edits(editor, entry)]
        store.save(changed, change)
        edited += len(changed)
    passed_over = len(versions) - edited
    audit.record(by, ACTION, change, entries=edited, passed_over=passed_over)
    sentence = f"Changed {counted(edited)}."
    if passed_over:
        sentence += (
            f" Left {counted(passed_over)} that had changed since the preview:"
            " preview the edit again to see what it would do there."
        )
    claim.finish({"sentence": sentence} | ({"change": change.pk, "count": edited} if edited else {}))


def _edits(editor: Editor, entry: Entry) -> bool:
    """An entry that was fit at the preview may not be now, if someone's consent has changed."""
    try:
        return editor.edit(entry)
    except Unfit:
        return False


def start_undoing(edit: Job, *, by: Person) -> Job:
    by.require(Permission.CURATE)
    title, back = "Undoing a bulk edit", reverse("bulk-edit")
    return queueing.enqueue("bulk-undo", Queue.QUICK, by=by, title=title, back=back, change=change_of(edit))


@transaction.atomic
def undo_work(claim: Claim) -> None:
    change = Change.objects.get(pk=claim.job.params["change"])
    counts = undoing.undo(change, by=claim.job.by, progress=claim.progress)
    sentence = f"Undid the edit in {counted(counts['undone'])}."
    if counts["kept"]:
        sentence += (
            f" In {counted(counts['kept'])}, people had since changed the same values, and theirs stay."
        )
    claim.finish({"sentence": sentence})
