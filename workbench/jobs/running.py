"""Claiming a job and running it, in a worker or in a command."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils.module_loading import import_string
from django_scopes import scopes_disabled

from workbench.errors import explain
from workbench.jobs.models import Job
from workbench.jobs.queueing import scratch, tidy
from workbench.projects.scoping import within

logger = logging.getLogger(__name__)

BEAT_SECONDS = 1
FAULT = "Kusanya met a fault of its own: the worker's log has the details."


class Stopped(Exception):
    """The job was cancelled or given to another worker."""


class Claim:
    """One attempt at a job. `tell` is given whatever the job has to say to a person who is watching it."""

    def __init__(self, job: Job, tell: Callable[[str], None]) -> None:
        self.job, self.tell = job, tell
        self.stage, self.fraction = "Starting", 0.0
        self.lost = threading.Event()

    @property
    def row(self) -> QuerySet[Job]:
        """The job for as long as this attempt holds it."""
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, status=Job.Status.RUNNING)

    @property
    def folder(self) -> Path:
        """Private scratch space, removed when the attempt ends."""
        folder = scratch(self.job)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def check(self) -> None:
        if self.lost.is_set():
            raise Stopped

    def progress(self, stage: str, fraction: float) -> None:
        self.check()
        if stage != self.stage:
            self.tell(stage)
        self.stage, self.fraction = stage, fraction

    def finish(self, result: object = None) -> None:
        """Mark the job done. Called in the transaction that stores its work, both land or neither does."""
        if not self.row.update(status=Job.Status.DONE, result=result, fraction=1, stage=""):
            raise Stopped

    @contextmanager
    def beating(self) -> Iterator[None]:
        """Beat on another connection, so that progress shows while the work's transaction is open."""
        ended = threading.Event()

        def beat() -> None:
            while not ended.wait(BEAT_SECONDS):
                try:
                    with within(self.job.project_id):
                        if not self.row.update(heartbeat_at=Now(), stage=self.stage, fraction=self.fraction):
                            self.lost.set()
                except Error as error:
                    logger.warning("Job %s missed a heartbeat: %s", self.job.pk, error)
                finally:
                    connection.close()

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()


def run(job_id: int, tell: Callable[[str], None] = lambda news: None) -> None:
    """Run a job if it is still waiting, so that a repeated message changes nothing."""
    with scopes_disabled():
        job = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED).select_related("by__project").first()
    if job is None:
        return
    with within(job.project_id):
        waiting = Job.objects.filter(pk=job.pk, status=Job.Status.QUEUED, attempt=job.attempt)
        if not waiting.update(status=Job.Status.RUNNING, attempt=F("attempt") + 1, heartbeat_at=Now()):
            return
        job.attempt += 1
        claim = Claim(job, tell)
        try:
            with claim.beating():
                import_string(settings.JOB_KINDS[job.kind])(claim)
        except Stopped:
            pass
        except Exception as error:
            # Scratch files go first: on a full disk, recording the failure needs their room.
            tidy(job)
            if not (sentence := explain(error)):
                logger.exception("Job %s failed", job.pk)
            claim.row.update(status=Job.Status.FAILED, error=sentence or FAULT)
        except KeyboardInterrupt:
            claim.row.update(status=Job.Status.CANCELLED)
            raise
        finally:
            tidy(job)
