"""A report is a job's result, made from a snapshot that is not kept."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from django.db import transaction
from pydantic import BaseModel

from lexicon.learned.evidence import Pair
from training.snapshots import freezing
from training.spec.rows import Manifest
from workbench.errors import Refusal
from workbench.jobs import queueing, running
from workbench.jobs.models import Job
from workbench.jobs.running import Claim
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose
from workbench.projects.roles import Permission

PREVIEW, SURVEY = "preview", "survey"

T = TypeVar("T", bound=BaseModel)


def snapshot(claim: Claim, pair: Pair | None = None) -> Path:
    claim.progress("Reading the project's data", 0)
    freezing.write(folder := claim.folder / "snapshot", by=claim.job.by, pair=pair)
    return folder


def finish(claim: Claim, report: BaseModel, folder: Path) -> None:
    claim.finish({"report": report.model_dump(), "sources": Manifest.read(folder).sources})


def read(job: Job, kind: type[T], *, by: Person) -> T:
    """It quotes and counts people's work, so it lasts no longer than their consent."""
    by.require(Permission.TRAIN)
    assert job.result
    Gate(by, Purpose.TRAIN).require(job.result["sources"])
    return kind.model_validate(job.result["report"])


def made_now(job: Job, kind: type[T], tell: Callable[[str], None]) -> T:
    """For a command, which runs the job itself."""
    running.run(job.pk, tell)
    if (ended := Job.objects.filter(pk=job.pk).first()) is None or ended.status != Job.Status.DONE:
        raise Refusal((ended and ended.error) or "This was cancelled: start it again.")
    return read(ended, kind, by=job.by)


def erase(person: Person, sources: frozenset[int]) -> None:
    """All go, since one that is being made has not yet listed its sources."""
    for job in (jobs := Job.objects.filter(kind__in=[PREVIEW, SURVEY])):
        transaction.on_commit(partial(queueing.tidy, job))
    jobs.delete()
