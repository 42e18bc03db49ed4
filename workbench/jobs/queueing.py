"""Sending jobs to workers, cancelling them, and recovering those whose message or worker was lost."""

import logging
import shutil
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now
from django_scopes import scopes_disabled

from workbench.jobs.models import SILENCE, Job
from workbench.projects import audit
from workbench.projects.models import Person
from workbench.projects.roles import Permission

logger = logging.getLogger(__name__)

TASK = "kusanya.job"
ATTEMPTS = 3


def scratch(job: Job) -> Path:
    return settings.SCRATCH / f"job-{job.pk}-{job.attempt}"


def tidy(job: Job) -> None:
    """Remove the scratch files of its latest attempt, if they are on this machine."""
    shutil.rmtree(scratch(job), ignore_errors=True)


def send(job: Job) -> None:
    """Tell a worker. If the broker is down the job just waits, and `recover` sends it again."""
    from kombu.exceptions import OperationalError

    from workbench.celery import app

    try:
        app.send_task(TASK, [job.pk], queue=job.queue)
    except OperationalError as error:
        logger.warning("Job %s waits, because the broker cannot be reached: %s", job.pk, error)


def enqueue(kind: str, queue: str, *, by: Person, **params: Any) -> Job:
    """Make a job. With no queue, the caller runs it itself."""
    job = Job.objects.create(kind=kind, queue=queue, by=by, params=params)
    if queue:
        transaction.on_commit(partial(send, job))
    return job


@transaction.atomic
def cancel(job: Job, *, by: Person) -> None:
    """End a job. Its worker notices at the next heartbeat, and stores nothing more."""
    if job.by_id != by.pk:
        by.require(Permission.GOVERN)
    unended = [Job.Status.QUEUED, Job.Status.RUNNING, Job.Status.ELSEWHERE]
    if Job.objects.filter(pk=job.pk, status__in=unended).update(status=Job.Status.CANCELLED):
        audit.record(by, "cancelled", job)


@scopes_disabled()
@transaction.atomic
def recover() -> None:
    """Deal with every silent job of every project: send it again, or mark it failed."""
    live = Job.objects.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING])
    for job in live.filter(heartbeat_at__lt=Now() - SILENCE).select_for_update(skip_locked=True, no_key=True):
        tidy(job)
        if not job.queue:
            job.status, job.error = (
                Job.Status.FAILED,
                "The command that ran this was stopped: start it again.",
            )
        elif job.attempt >= ATTEMPTS:
            job.status = Job.Status.FAILED
            job.error = (
                f"Its worker stopped {ATTEMPTS} times: check the machine's memory, and start it again."
            )
        else:
            job.status, job.fraction = Job.Status.QUEUED, 0
            job.stage = "Its worker stopped, so it will start again" if job.attempt else ""
            transaction.on_commit(partial(send, job))
        job.heartbeat_at = Now()
        job.save()
