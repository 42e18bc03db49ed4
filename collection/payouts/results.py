"""Learning what became of payouts: from a person, or from the provider's file."""

import hashlib
from collections.abc import Collection

from django.db import transaction

from collection.payouts import access, batches, erasing, matching, moving, sheets
from collection.payouts.models import Batch, Payout, Upload
from lexicon.formats.dictionaries import File
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.models import Person
from workbench.projects.roles import Forbidden
from workbench.writing.text import typed

State = Payout.State
MAX_REASON = 300
FOLLOWS: dict[str, str] = {State.PAID: State.UNKNOWN, State.FAILED: State.UNKNOWN, State.RETURNED: State.PAID}


@transaction.atomic
def settle(batch: Batch, payouts: Collection[int], outcome: str, *, by: Person, reason: str = "") -> int:
    """Unknown payouts were "paid" or "failed", or paid ones were "returned", which needs a reason.

    It settles all or none. Those that already have this outcome are passed over.
    """
    batches.take(batch, by)
    reason = typed(reason)
    if outcome not in FOLLOWS:
        raise Refusal("A payout is settled as paid, failed or returned.")
    if outcome == State.RETURNED and not reason:
        raise Refusal("Say why the money came back.")
    if len(reason) > MAX_REASON:
        raise Refusal(f"A reason can have up to {MAX_REASON} characters.")
    rows = list(batch.payouts.filter(pk__in=payouts).exclude(state=outcome))
    for row in rows:
        if row.state != FOLLOWS[outcome]:
            raise Refusal(
                f"Payout {row.reference} is marked “{row.get_state_display()}”, and cannot be {outcome}."
            )
        if outcome != State.PAID and not access.may_owe_again(row.person_id, by):
            raise Forbidden(
                f"Payout {row.reference} is your own: someone else who pays must mark it {outcome}."
            )
    if rows:
        moving.end(batch, rows, outcome, reason=reason, by=by)
        audit.record(by, "settled payouts", batch, outcome=str(outcome), payouts=[str(r.pk) for r in rows])
        erasing.sweep()
    return len(rows)


def _require_sent(batch: Batch) -> None:
    if batch.state not in (Batch.State.EXPORTED, Batch.State.SETTLED):
        raise Refusal("This batch has not been exported, so it can have no results.")


def receive(batch: Batch, file: File, *, by: Person) -> Upload:
    """Keep a file that can be opened, to be previewed."""
    access.require(by)
    _require_sent(batch)
    sheets.tables(file)
    return Upload.objects.create(batch=batch, name=typed(file.name), content=file.data)


def preview(batch: Batch, file: File, choices: sheets.Choices | None = None, *, by: Person) -> matching.Plan:
    access.require(by)
    _require_sent(batch)
    return matching.plan(batch, file, choices or sheets.Choices(), by=by)


@transaction.atomic
def reconcile(
    batch: Batch, file: File, choices: sheets.Choices | None = None, *, by: Person, shown: str = ""
) -> matching.Plan:
    """Settle what the file is clear about. `shown` is the digest of the preview that a person agreed to."""
    batches.take(batch, by)
    plan = preview(batch, file, choices, by=by)
    if plan.fault:
        raise Refusal(plan.fault)
    if not plan.changes:
        return plan
    if shown and shown != plan.digest:
        raise Refusal("Some of these payouts have been settled since the preview: look it over again.")
    for outcome in (State.PAID, State.FAILED):
        moving.end(batch, plan.payouts(outcome), outcome, by=by)
    sha256 = hashlib.sha256(file.data).hexdigest()
    audit.record(by, "reconciled payouts", batch, sha256=sha256, **plan.counts)
    erasing.sweep()
    return plan
