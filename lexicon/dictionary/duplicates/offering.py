"""Looking for likely duplicates, and remembering which pairs are not."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse

from lexicon.dictionary import editing
from lexicon.dictionary.models import Entry, Pair
from lexicon.documents import likeness
from lexicon.documents.parts import Field
from workbench.jobs import queueing
from workbench.jobs.models import Job, Queue
from workbench.jobs.running import Claim
from workbench.projects import audit
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose, WritingSystem
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock

KIND = "duplicates"
MAX_OFFERS = 1000
BATCH = 2000


def visible(gate: Gate) -> QuerySet[Pair]:
    """The pairs of which the reader may see both entries."""
    entries = gate.filter(Entry.objects.all())
    return Pair.objects.filter(one__in=entries, other__in=entries)


@transaction.atomic
def start(*, by: Person) -> Job:
    by.require(Permission.CURATE)
    job = queueing.enqueue(KIND, Queue.QUICK, by=by, title="Finding duplicates", back=reverse("duplicates"))
    audit.record(by, "looked for duplicates", job)
    return job


def work(claim: Claim) -> None:
    by = claim.job.by
    by.require(Permission.CURATE)
    gate = Gate(by, Purpose.SHOW)
    found = likeness.likely(
        _profiles(gate, claim), lambda done: claim.progress("Comparing", 0.7 + 0.3 * done)
    )
    with transaction.atomic():
        lock(KIND)
        # Offers that only others may see are not this person's to replace.
        hidden = Entry.objects.exclude(status=Entry.Status.DELETED).exclude(pk__in=editing.visible(by))
        Pair.objects.filter(dismissed=False).exclude(Q(one__in=hidden) | Q(other__in=hidden)).delete()
        known = set(Pair.objects.values_list("one", "other"))
        found = [pair for pair in found if (pair.one, pair.other) not in known]
        Pair.objects.bulk_create(
            Pair(one_id=one, other_id=other, score=score, spelling=spelling, meaning=meaning)
            for score, one, other, spelling, meaning in found[:MAX_OFFERS]
        )
        claim.finish({"sentence": _sentence(len(found))})


def _profiles(gate: Gate, claim: Claim) -> list[likeness.Profile]:
    systems = {system.tag.lower(): system for system in WritingSystem.objects.filter(own=True)}
    own = list(systems)

    def fold(field: Field) -> str:
        return systems.get(field.lang.lower(), systems[own[0]]).fold(field.text)

    entries = gate.filter(Entry.objects.only("document", "part_sources"))
    total, profiles = entries.count() or 1, list[likeness.Profile]()
    for entry in entries.iterator(BATCH):
        claim.progress("Reading the dictionary", 0.7 * len(profiles) / total)
        profiles.append(likeness.profile(entry.pk, entry.shown(gate), own, fold))
    return profiles


def _sentence(count: int) -> str:
    if count > MAX_OFFERS:
        return (
            f"Found {count:,} likely pairs. The likeliest {MAX_OFFERS:,} are offered: look again after those."
        )
    return f"Found {count:,} likely pair{'s' * (count != 1)}." if count else "Found no likely duplicates."


@transaction.atomic
def decide(pair: Pair, *, dismissed: bool, by: Person) -> None:
    """Say that two entries are not duplicates, or take that back."""
    by.require(Permission.CURATE)
    lock(KIND)
    Pair.objects.filter(one=pair.one_id, other=pair.other_id).update(dismissed=dismissed)
    audit.record(by, "kept apart" if dismissed else "offered again", pair.one, other=pair.other_id)
