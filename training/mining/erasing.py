"""What mining forgets at an erasure."""

from django.db.models import Q

from training.mining import searches
from training.mining.models import Proposal, Search
from workbench.jobs import erasing as jobs
from workbench.jobs.models import Job
from workbench.projects.models import Person


def erase(person: Person, sources: frozenset[int]) -> None:
    """A typed pair can be anyone's sentence, and a search under way has not yet listed its sources."""
    searches.hold()
    searches.remove(Search.objects.filter(kind=Search.Kind.ALIGN))
    resting = Search.objects.filter(Q(sources__overlap=list(sources)) | Q(job__status__in=searches.LIVE))
    quoting = Q(sentence__source__in=sources) | Q(other__source__in=sources)
    Proposal.objects.filter(quoting | Q(search__in=resting, set_aside=False)).delete()
    Proposal.objects.filter(search__in=resting).update(rivals=[])
    jobs.fail(Job.objects.filter(pk__in=list(resting.values_list("job", flat=True))))
