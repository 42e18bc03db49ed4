import errno
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.servers import at_once, eventually
from workbench.errors import Refusal
from workbench.jobs import queueing, running
from workbench.jobs.models import Job


@pytest.fixture
def make(committed, settings, monkeypatch):
    def make(work, queue=""):
        monkeypatch.setattr(running, "work_under_test", work, raising=False)
        settings.JOB_KINDS = {"test": "workbench.jobs.running.work_under_test"}
        return Job.objects.create(kind="test", queue=queue, by=committed.owner)

    return make


def fresh(job):
    return Job.objects.get(pk=job.pk)


def fall_silent(job, **columns):
    Job.objects.filter(pk=job.pk).update(heartbeat_at=timezone.now() - timedelta(minutes=5), **columns)
    queueing.recover()
    return fresh(job)


def test_repeated_messages_run_a_job_once(make):
    claims = []
    job = make(lambda claim: (claims.append(claim), claim.finish({"answer": 1})))
    at_once(*[lambda: running.run(job.pk)] * 4)
    running.run(job.pk)
    assert (len(claims), fresh(job).status, fresh(job).result) == (1, "done", {"answer": 1})


@pytest.mark.parametrize(
    ("error", "sentence"),
    [
        (Refusal("Too little data."), "Too little data."),
        (OSError(errno.ENOSPC, "No space left on device"), "The disk is full"),
        (KeyError("private text"), running.FAULT),
    ],
)
def test_a_failure_is_one_sentence_and_leaves_no_files(make, error, sentence):
    def work(claim):
        (claim.folder / "half").write_text("written")
        raise error

    running.run((job := make(work)).pk)
    assert fresh(job).status == "failed"
    assert fresh(job).error.startswith(sentence)
    assert not queueing.scratch(fresh(job)).exists()


def test_progress_shows_and_cancelling_stops_the_work(make, committed):
    job = make(lambda claim: eventually(lambda: claim.progress("Counting", 0.5)))

    def watch():
        eventually(lambda: (fresh(job).stage, fresh(job).fraction) == ("Counting", 0.5))
        queueing.cancel(job, by=committed.owner)

    at_once(lambda: running.run(job.pk), watch)
    assert fresh(job).status == "cancelled"


def test_a_worker_given_up_for_dead_cannot_finish(make):
    job = make(lambda claim: (fall_silent(claim.job), claim.finish()), "nobody")
    running.run(job.pk)
    assert (fresh(job).status, fresh(job).attempt) == ("queued", 1)


def test_a_silent_job_is_retried_and_at_last_fails(make):
    job = make(None, "nobody")
    assert fall_silent(job).status == "queued"
    assert fall_silent(job, status="running", attempt=queueing.ATTEMPTS - 1).status == "queued"
    assert "worker stopped" in fall_silent(job, status="running", attempt=queueing.ATTEMPTS).error


def test_a_killed_commands_job_fails(make):
    job = fall_silent(make(None), status="running", attempt=1)
    assert (job.status, job.error) == ("failed", "The command that ran this was stopped: start it again.")
