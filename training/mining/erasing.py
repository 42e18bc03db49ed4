"""What mining forgets at an erasure."""

from django.db.models import Q

from training.mining import searches
from training.mining.models import Proposal, Search
from workbench.jobs import erasing as jobs
from workbench.jobs.models import Job
from workbench.projects.models import Person


def erase(person: Person, sources: frozenset[int]) -> None:
    """A typed pair can be anyone's sentence, and a search under way has not yet listed its sources.

    What has gone to speakers stays, as its task does, unless it quotes the person.
    """
    searches.hold()
    searches.remove(Search.objects.filter(kind=Search.Kind.ALIGN))
    resting = Search.objects.filter(Q(sources__overlap=list(sources)) | Q(job__status__in=searches.LIVE))
    learnt = Proposal.objects.filter(search__in=resting)
    learnt.filter(prompt=None, set_aside=False).delete()
    learnt.update(rivals=[])
    quoting = Q(sentence__source__in=sources) | Q(other__source__in=sources)
    Proposal.objects.filter(quoting | Q(prompt__sources__overlap=list(sources))).delete()
    jobs.fail(Job.objects.filter(pk__in=list(resting.values_list("job", flat=True))))
