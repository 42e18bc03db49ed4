"""What every search shares: who may start and read one, and how its findings are stored."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from lexicon.corpus.models import Sentence
from lexicon.learned import sifting
from lexicon.learned.evidence import Pair
from training.mining.models import Finding, Proposal, Search
from workbench.errors import Refusal
from workbench.jobs import queueing, running
from workbench.jobs.models import Job
from workbench.jobs.running import Claim
from workbench.projects import audit, bulk, files
from workbench.projects.gate import Gate
from workbench.projects.models import Person
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock

MINE = Permission.IMPORT
"""Linguists and researchers have it, and it is what brings in the text."""
LIVE = (Job.Status.QUEUED, Job.Status.RUNNING)


def require_reader(person: Person) -> None:
    """Coordinators read the proposals too, since they send them."""
    if not person.can(Permission.COORDINATE):
        person.require(MINE)


def of(kind: str) -> QuerySet[Search]:
    """The newest first."""
    return Search.objects.filter(kind=kind).select_related("job", "system", "glossed_in").order_by("-pk")


def current(kind: str) -> Search | None:
    return of(kind).filter(job__status=Job.Status.DONE).exclude(figures={}).first()


def hold() -> None:
    """Until the transaction ends, nobody else replaces, sends or sets aside proposals."""
    lock("mining")


@transaction.atomic
def start(kind: str, pair: Pair, queue: str, helped_by: str = "", *, by: Person, **params: Any) -> Search:
    """With no queue, the caller runs it."""
    by.require(MINE)
    queueing.recover()
    hold()
    if kind != Search.Kind.ALIGN:
        if of(kind).filter(job__status__in=LIVE).exists():
            raise Refusal(
                f"A search for {Search.Kind(kind).label} is under way: "
                "wait for it, or cancel it on the Mining page."
            )
        remove(_spent(kind).exclude(job__status=Job.Status.DONE))
    job = queueing.enqueue(kind, queue, by=by, **params)
    search = Search.objects.create(
        kind=kind, job=job, system=pair.system, glossed_in=pair.glossed_in, helped_by=helped_by
    )
    audit.record(by, "started", search, kind=kind)
    return search


def claimed(claim: Claim) -> Search:
    claim.progress("Reading the project's text", 0)
    if (search := of(claim.job.kind).filter(job=claim.job).first()) is None:
        raise running.Stopped
    sifting.sweep(by=claim.job.by)
    return search


def run_now(job: Job, tell: Callable[[str], None]) -> Job:
    """For a command."""
    running.run(job.pk, tell)
    if (ended := Job.objects.filter(pk=job.pk).first()) is None or ended.status != Job.Status.DONE:
        raise Refusal((ended and ended.error) or "This was cancelled: start it again.")
    return ended


def finish(
    claim: Claim, search: Search, found: Sequence[Finding], sources: Collection[int], **figures: Any
) -> None:
    """Call it in a transaction, after `hold`."""
    claim.finish()
    bulk.insert(found)
    search.sources, search.figures = sorted(sources), figures
    search.save()


def replace_earlier(search: Search) -> None:
    """Earlier searches keep only what was set aside."""
    earlier = Search.objects.filter(kind=search.kind).exclude(pk=search.pk)
    Proposal.objects.filter(search__in=earlier, set_aside=False).delete()
    earlier.update(figures={})
    remove(_spent(search.kind).exclude(pk=search.pk))


def remove(searches: QuerySet[Search]) -> None:
    """With their findings, jobs and files. One that is running stops."""
    gone = list(searches.values_list("pk", "job", "upload"))
    Search.objects.filter(pk__in=[pk for pk, _, _ in gone]).delete()
    Job.objects.filter(pk__in=[job for _, job, _ in gone]).delete()
    drop_uploads([upload for _, _, upload in gone])


def drop_uploads(names: Collection[str]) -> None:
    if any(names):
        files.discard(names)
        transaction.on_commit(files.sweep)


def passing(gate: Gate) -> Q:
    """Findings whose sentences the gate passes today."""
    sentences = gate.filter(Sentence.objects.all())
    sides = (
        Q(**{side: None}) | Exists(sentences.filter(pk=OuterRef(side))) for side in ("sentence", "other")
    )
    return Q(*sides)


def _spent(kind: str) -> QuerySet[Search]:
    return of(kind).exclude(Exists(Proposal.objects.filter(search=OuterRef("pk"))))
