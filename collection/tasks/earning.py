"""Paying for work. Each assignment is paid at most once, whatever becomes of its answers as data."""

from collections.abc import Collection
from datetime import timedelta
from itertools import groupby
from operator import attrgetter

import msgspec
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django_scopes import scopes_disabled

from collection.pay import ledger, policies
from collection.pay.models import Policy, Transaction
from collection.tasks import locks
from collection.tasks.models import Contribution
from workbench.errors import Refusal
from workbench.projects import audit, sql
from workbench.projects.models import Person
from workbench.projects.roles import Forbidden, Permission
from workbench.projects.scoping import within

Status = Contribution.Status
Kind = Transaction.Kind
AT_ONCE = 2000
# A skip is worth something only if it was an answer until its subject was erased.
OPEN = (Status.PENDING.value, Status.VOTED.value, Status.SKIPPED.value)
WORK = """
    SELECT json_build_object(
        'turn', turn.id, 'payee', turn.payee_id, 'review', turn.review, 'campaign', campaign.id,
        'currency', campaign.currency, 'unasked', campaign.unasked, 'id', given.id, 'status', given.status,
        'worth', given.worth, 'flagged', given.flags <> '{}', 'unpaid', given.unpaid
    )::text
    FROM unnest(%(turns)s::bigint[]) asked,
        LATERAL (SELECT * FROM tasks_assignment WHERE id = asked OFFSET 0) turn,
        LATERAL (SELECT * FROM tasks_campaign WHERE id = turn.campaign_id OFFSET 0) campaign,
        LATERAL (SELECT * FROM tasks_contribution WHERE assignment_id = turn.id OFFSET 0) given
    WHERE turn.project_id = %(project)s AND turn.most > 0 AND turn.earned = 0
    ORDER BY turn.id, given.id
"""
MARK = """
    UPDATE tasks_assignment SET earned = new.earned, reserved = new.reserved
    FROM unnest(%(turns)s::bigint[], %(earned)s::bigint[], %(reserved)s::bigint[])
        new (turn, earned, reserved)
    WHERE id = new.turn AND id = ANY(%(turns)s::bigint[])
"""


class Given(msgspec.Struct):
    turn: int
    payee: int
    review: bool
    campaign: int
    currency: str
    unasked: bool
    id: int
    status: str
    worth: int
    flagged: bool
    unpaid: bool

    @property
    def earns(self) -> bool:
        """Nobody reviews a vote or erased work, so they earn at once unless a person must look at them."""
        unreviewable = self.status in (Status.VOTED, Status.SKIPPED) and not (self.flagged or self.unasked)
        return self.worth > 0 and (self.status in (Status.ACCEPTED, Status.CHECKED) or unreviewable)

    @property
    def move(self) -> ledger.Move:
        kind = Kind.REVIEW if self.review else Kind.UNREVIEWED if self.status in OPEN else Kind.WORK
        who = (self.payee, self.currency, self.worth, ledger.COST, ledger.OWED)
        return ledger.Move(f"task {self.turn}", kind.value, *who, fund=self.campaign, subject=self.turn)


def settle(turns: Collection[int], *, due: Collection[int] = (), by: Person | None = None) -> None:
    """Bring these assignments' pay into line with their work, under `locks.deciding` if any was there before.

    `due` names contributions to pay though they are not accepted.
    """
    if not turns:
        return
    rows = (msgspec.json.decode(row, type=Given) for (row,) in sql.rows(WORK, turns=list(set(turns))))
    moves, marks = [], []
    for turn, group in groupby(rows, attrgetter("turn")):
        work = list(group)
        if earning := next((given for given in work if given.earns or given.id in due), None):
            moves.append(earning.move)
            marks.append((turn, earning.worth, 0))
        else:
            waiting = (given.worth for given in work if given.status in OPEN and not given.unpaid)
            marks.append((turn, 0, max(waiting, default=0)))
    if marks:
        ids, earned, reserved = map(list, zip(*marks, strict=True))
        sql.rows(MARK, turns=ids, earned=earned, reserved=reserved)
        ledger.post(moves, by=by)


def pending() -> QuerySet[Contribution]:
    """Work that has come, and is neither paid nor turned down: of each assignment's, the one worth most."""
    waiting = Q(status__in=OPEN, worth__gt=0, unpaid=False)
    # Only an answer that was appealed, or that follows another, can have a rival, and both are flagged.
    ahead = Q(worth__gt=OuterRef("worth")) | Q(worth=OuterRef("worth"), pk__gt=OuterRef("pk"))
    rivals = Contribution._base_manager.filter(waiting, ahead, assignment=OuterRef("assignment"))
    reserving = Contribution.objects.filter(waiting, assignment__reserved__gt=0, assignment__done=True)
    return reserving.filter(Q(flags=[]) | ~Exists(rivals))


def _overdue(policy: Policy) -> Q:
    return Q(received_at__lte=Now() - timedelta(days=policy.days_to_review))


def held() -> QuerySet[Contribution]:
    """What only a person can pay: flagged or unasked work that is overdue, or that nobody will review."""
    if (policy := policies.current()) is None:
        return Contribution.objects.none()
    doubtful = pending().filter(~Q(flags=[]) | Q(campaign__unasked=True))
    return doubtful.filter(_overdue(policy) | ~Q(status=Status.PENDING))


def pay_overdue() -> int:
    """Pay assigned work that nobody has reviewed in time. It still waits for review as data."""
    if (policy := policies.current()) is None:
        return 0
    overdue = pending().filter(_overdue(policy), flags=[], campaign__unasked=False)
    paid = 0
    while overdue.exists():
        with transaction.atomic():
            locks.deciding()
            due = dict(overdue.values_list("pk", "assignment")[:AT_ONCE])
            settle(due.values(), due=due)
        paid += len(due)
    return paid


def keep_up() -> None:
    with scopes_disabled():
        projects = list(Policy.objects.values_list("project", flat=True))
    for project in projects:
        with within(project):
            pay_overdue()


@transaction.atomic
def release(contributions: Collection[int], *, pay: bool, by: Person) -> int:
    """Pay held work, or not, without deciding on it as data. If it is accepted later, it is paid then."""
    by.require(Permission.ACCOUNT)
    locks.deciding()
    rows = list(held().filter(pk__in=contributions))
    if any(by.pk in (row.author_id, row.scribe_id) for row in rows):
        raise Forbidden("Nobody decides on their own pay: someone else must do this.")
    if not rows:
        raise Refusal("None of this work is held any more: someone else has decided on it.")
    ids = {row.pk for row in rows}
    if not pay:
        Contribution.objects.filter(pk__in=ids).update(unpaid=True)
    settle([row.assignment_id for row in rows], due=ids if pay else (), by=by)
    audit.record(
        by, "paid held work" if pay else "declined held work", by.project, work=[*map(str, sorted(ids))]
    )
    return len(rows)
