"""The job that erases a person."""

from workbench.jobs import queueing
from workbench.jobs.models import Queue
from workbench.jobs.running import Claim
from workbench.projects import erasure
from workbench.projects.models import Person


def enqueue(person: Person, *, by: Person) -> None:
    queueing.enqueue("erase", Queue.QUICK, by=by, person=person.pk)


def work(claim: Claim) -> None:
    erasure.apply(Person.objects.get(pk=claim.job.params["person"]))
    claim.finish()
