"""Accepting and rejecting contributions."""

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from collection.tasks.kinds import KINDS
from collection.tasks.models import Assignment, Contribution
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Person, Purpose
from workbench.projects.roles import Forbidden, Permission
from workbench.writing.text import typed

MAX_REASON = 300


def waiting(reviewer: Person) -> QuerySet[Contribution]:
    """Others' undecided work, apart from that of people who have withdrawn."""
    shown = Contribution.objects.filter(source__in=Gate(reviewer, Purpose.SHOW).sources)
    return shown.filter(status=Contribution.Status.PENDING).exclude(assignment__payee=reviewer).order_by("pk")


@transaction.atomic
def accept(contribution: Contribution, *, by: Person) -> None:
    """Add a contribution to the language's record, once."""
    if change := _decide(contribution, Contribution.Status.ACCEPTED, by):
        KINDS[contribution.assignment.prompt.campaign.kind].accept(contribution, change)


@transaction.atomic
def reject(contribution: Contribution, reason: str, *, by: Person) -> None:
    """Turn a contribution down, and free its prompt for someone else."""
    if not 0 < len(reason := typed(reason)) <= MAX_REASON:
        raise Refusal(f"Give the contributor a reason, in up to {MAX_REASON} characters.")
    if _decide(contribution, Contribution.Status.REJECTED, by, reason):
        Assignment.objects.filter(pk=contribution.assignment_id).update(holds_until=Now())


def _decide(contribution: Contribution, status: str, by: Person, reason: str = "") -> Change | None:
    """Record the decision. None if it was already made."""
    by.require(Permission.REVIEW)
    if contribution.assignment.payee_id == by.pk:
        raise Forbidden("Nobody reviews their own work: another reviewer must decide on this.")
    row = Contribution.objects.select_for_update().get(pk=contribution.pk)
    if row.status == status:
        return None
    if not waiting(by).filter(pk=row.pk).exists():
        raise Refusal("This no longer waits for review: someone else decided on it, or its author withdrew.")
    row.status, row.reason, row.decision = status, reason, Change.objects.create(by=by, action=status)
    row.save()
    audit.record(by, status, row)
    return row.decision
