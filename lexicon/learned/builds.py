"""Keeping what was learnt from the records, for as long as it may be used."""

from collections.abc import Collection
from datetime import timedelta
from functools import lru_cache
from typing import Any, Protocol, Self, TypeVar

from django.db import transaction
from django.utils import timezone

from lexicon.learned import stamps
from lexicon.learned.models import Build
from workbench.jobs import queueing
from workbench.jobs.models import Job, Queue
from workbench.projects.gate import Gate
from workbench.projects.models import Change
from workbench.projects.scoping import lock

RETRY_AFTER = timedelta(minutes=1)
SETTLED_AFTER = timedelta(minutes=10)
WHOLESALE = r"^((undid: )*imported|overruled screening|changed the identifier)$"


class Loadable(Protocol):
    @classmethod
    def load(cls, content: bytes, /) -> Self: ...


T = TypeVar("T", bound=Loadable)


def sound(gate: Gate, audience: str) -> Build | None:
    """The stored build, without its content, unless consent, a test set or an alphabet has changed since."""
    gate.require()
    build = Build.objects.defer("content").filter(audience=audience).first()
    if (
        build is None
        or not gate.sources.issuperset(build.sources)
        or not gate.sources.isdisjoint(build.withheld)
        or build.conditions != stamps.conditions(build.newest)
    ):
        return None
    return build


def is_old(build: Build) -> bool:
    return timezone.now() - build.created_at > SETTLED_AFTER


def imported_since(build: Build) -> bool:
    return Change.objects.filter(pk__gt=build.newest, action__regex=WHOLESALE).exists()


def is_due(build: Build) -> bool:
    """Whether it lags behind more than the last few minutes' edits."""
    return build.newest != stamps.newest_change() and (is_old(build) or imported_since(build))


def loaded(build: Build, kind: type[T]) -> T:
    """Raises `Build.DoesNotExist` if a newer one has just taken its place."""
    return _loaded(build.pk, build.created_at.timestamp(), kind)


@lru_cache(maxsize=6)
def _loaded(pk: int, _made: float, kind: type[Loadable]) -> Any:
    """The time tells apart builds that a restored database gave one id."""
    return kind.load(bytes(Build.objects.values_list("content", flat=True).get(pk=pk)))


@transaction.atomic
def job(gate: Gate, kind: str, audience: str, **params: object) -> Job:
    """One that has just failed or been cancelled stands, or a page that waits would start it for ever."""
    assert gate.reader
    lock("build job")
    earlier = Job.objects.filter(kind=kind, params__audience=audience)
    if last := earlier.order_by("pk").last():
        if last.live or (last.status != Job.Status.DONE and timezone.now() - last.heartbeat_at < RETRY_AFTER):
            return last
        earlier.filter(pk__lt=last.pk).delete()
    return queueing.enqueue(
        kind, Queue.QUICK, by=gate.reader, audience=audience, purpose=gate.purpose.value, **params
    )


class Making:
    """A build on its way. Read the records through its `gate`, which has not looked before the stamp."""

    def __init__(self, gate: Gate, audience: str) -> None:
        self.audience, self.newest = audience, stamps.newest_change()
        self.conditions = stamps.conditions(self.newest)
        self.gate = Gate(gate.reader, gate.purpose)

    @transaction.atomic
    def keep(self, content: bytes, sources: Collection[int]) -> None:
        lock("learned")
        Gate(self.gate.reader, self.gate.purpose).require(sources)  # Someone may have been erased meanwhile.
        Build.objects.filter(audience=self.audience).delete()
        Build.objects.create(
            audience=self.audience,
            content=content,
            newest=self.newest,
            conditions=self.conditions,
            sources=sorted(sources),
            withheld=self.gate.withheld,
        )
