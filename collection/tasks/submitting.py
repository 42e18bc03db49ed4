"""The one way that work comes in, from any channel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q
from django.db.models.functions import Now

from collection.tasks.kinds import KINDS
from collection.tasks.models import Assignment, Contribution
from workbench.errors import Refusal
from workbench.projects import consents, sources
from workbench.projects.models import Channel, Person
from workbench.projects.roles import Forbidden, Permission
from workbench.projects.scoping import lock

MAX_BATCH = 1000


@dataclass(frozen=True)
class Submission:
    id: UUID
    """Made by the client, so that sending again is harmless."""
    assignment: int
    answer: Mapping[str, object]
    """Empty to skip."""


@dataclass(frozen=True)
class Receipt:
    id: UUID
    outcome: Literal["stored", "conflict", "invalid"]
    error: str = ""


@transaction.atomic
def submit(
    submissions: Sequence[Submission], *, by: Person, channel: Channel, machine: bool = False
) -> list[Receipt]:
    """Store each submission once. A bad one gets its own error, and the rest land."""
    by.require(Permission.CONTRIBUTE)
    if len(submissions) > MAX_BATCH:
        raise Refusal(f"Send at most {MAX_BATCH:,} answers at a time.")
    if consents.current(by) is None:
        raise Forbidden("Your work can be taken only with your consent: give it on the Consent page.")
    lock(f"submitting {by.pk}")
    asked = Assignment.objects.filter(pk__in=[item.assignment for item in submissions], payee=by)
    kinds = dict(asked.values_list("pk", F("prompt__campaign__kind")))
    earlier = Contribution.objects.filter(
        Q(client_id__in=[s.id for s in submissions]) | Q(assignment__in=list(kinds))
    )
    by_id = {row.client_id: row for row in earlier}
    by_assignment = {row.assignment_id: row for row in by_id.values()}
    source = sources.of(by, channel, machine=machine)

    new, receipts = [], []
    for item in submissions:
        try:
            if item.assignment not in kinds:
                raise Refusal("This task was not given to you: open your tasks again.")
            answer = KINDS[kinds[item.assignment]].check(item.answer) if item.answer else {}
        except Refusal as refusal:
            receipts.append(Receipt(item.id, "invalid", str(refusal)))
            continue
        row = by_id.get(item.id) or by_assignment.get(item.assignment)
        if row is None:
            status = Contribution.Status.PENDING if answer else Contribution.Status.SKIPPED
            row = Contribution(
                client_id=item.id, assignment_id=item.assignment, answer=answer, source=source, status=status
            )
            new.append(row)
            by_id[item.id] = by_assignment[item.assignment] = row
        if (row.assignment_id, row.answer) == (item.assignment, answer):
            receipts.append(Receipt(item.id, "stored"))
        else:
            receipts.append(
                Receipt(item.id, "conflict", "You have already sent another answer to this task.")
            )

    Contribution.objects.bulk_create(new)
    # An answer holds its prompt's place for good, however late it comes. A skip frees it.
    Assignment.objects.filter(pk__in=[row.assignment_id for row in new if row.answer]).update(
        holds_until=None
    )
    Assignment.objects.filter(pk__in=[row.assignment_id for row in new if not row.answer]).update(
        holds_until=Now()
    )
    return receipts
