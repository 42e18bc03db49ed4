"""Which recordings and pictures a phone may fetch. Knowing a file's hash is never enough."""

from collection.joining.keys import Bearer
from collection.tasks import describing, eligible
from collection.tasks.models import Assignment, Attachment, Campaign
from workbench.projects import terms
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose
from workbench.projects.roles import Permission


def in_task(digest: str, task: int, bearer: Bearer) -> bool:
    """The task may have run out, since it can still be answered. What it shows must still pass the gate."""
    person = bearer.person
    turn = (
        Assignment.objects.filter(pk=task, payee=person).select_related("prompt__campaign", "about").first()
    )
    if turn is None or (turn.review and bearer.scribe) or digest not in describing.task(turn).media:
        return False
    if turn.about:
        return eligible.waiting(person).filter(pk=turn.about.pk).exists()
    return (
        eligible.showable(turn.prompt.campaign, Gate(person, Purpose.SHOW)).filter(pk=turn.prompt_id).exists()
    )


def for_person(digest: str, person: Person) -> bool:
    campaigns = Campaign.objects.all() if person.can(Permission.REVIEW) else eligible.taking_part(person)
    return (
        Attachment.objects.filter(person=person, media__hash=digest).exists()
        or campaigns.filter(spoken_instructions=digest).exists()
        or digest in terms.recordings()
    )
