"""What becomes of a person's undecided work when they withdraw, and when they consent again."""

from django.db.models import Q, QuerySet

from collection.tasks import assigning, deciding, locks
from collection.tasks.accepting import proposals
from collection.tasks.models import Assignment, Contribution
from workbench.projects.models import Person


def set_aside(person: Person) -> None:
    """Nobody may review their answers now, so those prompts go to others."""
    assigning.give_back(person)
    locks.deciding()
    deciding.free(_pending().filter(author=person))
    proposals.reconsider(person, consents=False)


def resume(person: Person) -> None:
    """Their answers take their places again, and votes that came meanwhile are counted."""
    locks.person(person)
    if not (theirs := list(person.sources.values_list("pk", flat=True))):
        return
    locks.deciding()
    Assignment.objects.filter(contributions__in=_pending().filter(author=person)).update(holds_until=None)
    proposals.reconsider(person, consents=True)
    deciding.recount(_pending().filter(Q(author=person) | Q(assignment__prompt__sources__overlap=theirs)))


def _pending() -> QuerySet[Contribution]:
    return Contribution.objects.filter(status=Contribution.Status.PENDING)
