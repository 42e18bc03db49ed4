"""Asking for someone else to look at a rejected answer."""

from uuid import UUID

from collection.tasks import earning
from collection.tasks.flags import Flag
from collection.tasks.models import Assignment, Contribution
from collection.tasks.steps import Step
from collection.tasks.verdicts import MAX_REMARK
from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects import audit
from workbench.projects.models import Person

STEPS = (
    Step("remark", "text", phrase("Why should it be accepted?"), limit=MAX_REMARK, lines=3, optional=True),
)


def can_appeal(row: Contribution) -> bool:
    return row.status == Contribution.Status.REJECTED and bool(row.answer) and Flag.APPEALED not in row.flags


def appeal(answer: UUID, remark: str, *, by: Person) -> None:
    """Under `locks.deciding`. An answer has one appeal, so asking again changes nothing."""
    row = Contribution.objects.filter(client_id=answer, author=by).select_related("decision").first()
    if row and Flag.APPEALED in row.flags:
        return
    if not (row and row.decision and can_appeal(row)):
        raise Refusal(phrase("Only an answer that was not accepted can be looked at again."))
    row.flags.append(Flag.APPEALED)
    row.status, row.disputed, row.votes_open = Contribution.Status.PENDING, True, 1
    row.appeal, row.appealed_from_id = remark, row.decision.by_id
    row.save()
    Assignment.objects.filter(pk=row.assignment_id).update(holds_until=None)
    earning.settle([row.assignment_id])
    audit.record(by, "appealed", row)
