"""The job that erases a person, and ending the jobs that hold their work."""

from django.db.models import QuerySet

from workbench.jobs import queueing
from workbench.jobs.models import Job, Queue
from workbench.jobs.running import Claim
from workbench.projects import erasure
from workbench.projects.models import Person


def enqueue(person: Person, *, by: Person) -> None:
    queueing.enqueue("erase", Queue.QUICK, by=by, person=person.pk)


def work(claim: Claim) -> None:
    erasure.apply(Person.objects.get(pk=claim.job.params["person"]))
    claim.finish()


def fail(jobs: QuerySet[Job]) -> None:
    """Drop these jobs' results. One that is running stops at its next heartbeat, and stores nothing."""
    jobs.update(
        status=Job.Status.FAILED,
        result=None,
        error="This may have held the work of someone who has since been erased: start it again.",
    )
