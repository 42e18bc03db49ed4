"""A batch's steps up to sending. Each holds the ledger, so they happen one at a time."""

from collections import Counter
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from collection.pay import ledger
from collection.payouts import access, drafting, files, moving
from collection.payouts.models import Batch, Export, Method, Omission, Payout
from collection.tasks import earning
from workbench.errors import Refusal
from workbench.projects import audit, bulk
from workbench.projects.models import Person
from workbench.projects.roles import Forbidden

State = Batch.State
UNSENT = (State.DRAFT, State.APPROVED)
TO_FETCH = timedelta(minutes=15)


def take(batch: Batch, by: Person) -> None:
    """Wait for whoever is changing the books, and read the batch as they left it."""
    access.require(by)
    ledger.hold()
    batch.refresh_from_db(from_queryset=Batch.objects.select_related("method"))


def draft(method: Method, *, by: Person, minimum: int = 0, everyone: bool = False) -> Batch:
    """Set aside what is owed. With `everyone`, cash goes also to those who chose another method."""
    access.require(by)
    if minimum < 0:
        raise Refusal("The minimum cannot be negative.")
    earning.pay_overdue()
    with transaction.atomic():
        ledger.hold()
        method = Method.objects.get(pk=method.pk)
        if not method.offered:
            raise Refusal(f"{method} is no longer offered: choose another method.")
        if everyone and not method.is_cash:
            raise Refusal("Only cash can go to people who chose another method.")
        batch = Batch.objects.create(method=method, minimum=minimum, drafted_by=by, drafted_at=timezone.now())
        payouts, omissions = drafting.gather(batch, everyone=everyone)
        if not payouts:
            raise Refusal(_nobody(batch, omissions))
        bulk.insert(payouts)
        bulk.insert(omissions)
        moving.post(batch, payouts, Payout.State.HELD, by=by)
        audit.record(by, "drafted payouts", batch, payouts=len(payouts), total=sum(p.amount for p in payouts))
    return batch


def _nobody(batch: Batch, omissions: list[Omission]) -> str:
    method = batch.method
    counts = Counter(Omission.Reason(row.reason).label.lower() for row in omissions)
    why = [f"{label} ({count:,})" for label, count in counts.most_common()]
    if other := method.batches.filter(state__in=[*UNSENT, State.EXPORTED]).exclude(pk=batch.pk).last():
        why.insert(0, f"batch {other.pk} already holds what was owed")
    return f"There is nobody to pay by {method}: {'; '.join(why) or f'nobody is owed {method.currency}'}."


def approvers(batch: Batch) -> QuerySet[Person]:
    """Whom a draft waits for. If nobody, its drafter approves it."""
    return access.payers().exclude(pk=batch.drafted_by_id)


def outdated(batch: Batch) -> QuerySet[Payout]:
    """Open payouts whose people have changed their details since the batch was drafted."""
    changed = batch.payouts.filter(person__payout_details__changed_at__gt=batch.drafted_at)
    return changed.filter(state__in=moving.OPEN)


@transaction.atomic
def approve(batch: Batch, *, by: Person, alone: bool = False) -> None:
    """Approve the batch as it was at `batch.version`. `alone` owns that a second payer has lately gone."""
    shown = batch.version
    take(batch, by)
    if batch.state == State.CANCELLED:
        raise Refusal("This batch has been cancelled: draft another.")
    if batch.state != State.DRAFT:
        return
    if batch.version != shown:
        raise Refusal("This batch has changed since you opened it: look it over again.")
    if by.pk == batch.drafted_by_id:
        if others := list(approvers(batch)):
            raise Forbidden(f"A second person must approve your batch: ask {' or '.join(map(str, others))}.")
        if (gone := list(access.former_payers())) and not alone:
            raise Refusal(
                f"Until lately {' and '.join(map(str, gone))} could approve this: give a second person "
                "the treasurer's role, or confirm that you approve it alone, which the batch will show."
            )
        batch.passed_over = [person.pk for person in gone]
    batch.state, batch.approved_by, batch.approved_at = State.APPROVED, by, timezone.now()
    batch.save()
    action = "approved own payouts" if by.pk == batch.drafted_by_id else "approved payouts"
    audit.record(by, action, batch, version=shown, passed_over=[*map(str, batch.passed_over)])


@transaction.atomic
def cancel(batch: Batch, *, by: Person, only: Collection[int] | None = None) -> None:
    """Take all payouts, or only these, out of a batch that has not left. Their money is owed again."""
    take(batch, by)
    if batch.state not in (*UNSENT, State.CANCELLED):
        raise Refusal("This batch may have been sent: settle each payout as paid or failed instead.")
    held = batch.payouts.filter(state=Payout.State.HELD)
    if payouts := list(held if only is None else held.filter(pk__in=only)):
        moving.end(batch, payouts, Payout.State.CANCELLED, by=by)
        Batch.objects.filter(pk=batch.pk).update(version=F("version") + 1)
        batch.version += 1
        audit.record(by, "cancelled payouts", batch, payouts=len(payouts))


@transaction.atomic
def export(batch: Batch, *, by: Person, again: str = "") -> files.Outgoing | None:
    """Let the batch leave, and return its file; cash has a sheet instead. Its outcomes are now unknown.

    `again` is an `Export.Purpose`. Such a file has the same references, and no payout that is settled.
    """
    take(batch, by)
    if batch.state == State.DRAFT:
        raise Refusal("This batch is not approved yet.")
    if batch.state in (State.CANCELLED, State.SETTLED):
        raise Refusal(f"This batch is {batch.state}, so it has nothing to send.")
    if batch.state == State.APPROVED:
        batch.payouts.filter(state=Payout.State.HELD).update(state=Payout.State.UNKNOWN)
        batch.state, again = State.EXPORTED, ""
        batch.save(update_fields=["state"])
    elif again not in (Export.Purpose.LOST, Export.Purpose.REFUSED):
        raise Refusal(
            "This batch has already been exported, and must not be sent twice: say why you need it."
        )
    purpose, rows = again or Export.Purpose.FIRST.value, unknown(batch).count()
    Export.objects.create(batch=batch, purpose=purpose, rows=rows, by=by, at=timezone.now())
    audit.record(by, "exported payouts", batch, purpose=purpose, payouts=rows)
    return None if batch.method.is_cash else files.write(batch, list(unknown(batch)), again=bool(again))


def unknown(batch: Batch) -> QuerySet[Payout]:
    return batch.payouts.filter(state=Payout.State.UNKNOWN).order_by("pk")


def fresh_export(batch: Batch, by: Person) -> Export | None:
    """The export that this person has just made, if nothing in it is settled."""
    last = batch.exports.order_by("pk").last()
    fresh = last and last.by_id == by.pk and timezone.now() - last.at < TO_FETCH
    return last if last and fresh and last.rows == unknown(batch).count() else None


@transaction.atomic
def fetch(batch: Batch, *, by: Person) -> files.Outgoing:
    """A page exports first and downloads after, so that a double click or a broken line loses nothing."""
    take(batch, by)
    if batch.method.is_cash or (last := fresh_export(batch, by)) is None:
        raise Refusal("This file is no longer ready: to have it again, say why on the batch's page.")
    audit.record(by, "downloaded payouts", batch, payouts=last.rows)
    return files.write(batch, list(unknown(batch)), again=last.purpose != Export.Purpose.FIRST)
