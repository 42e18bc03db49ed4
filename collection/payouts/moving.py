"""Each change of a payout's state, with its move in the ledger. Callers have taken `ledger.hold`."""

from collections.abc import Sequence

from django.utils import timezone

from collection.pay import ledger
from collection.pay.models import Transaction
from collection.payouts.models import Batch, Payout
from workbench.projects.models import Person

State, Kind = Payout.State, Transaction.Kind
OPEN = (State.HELD, State.UNKNOWN)
# The three ends of sending share a key, so that the ledger takes only one of them.
MOVES: dict[str, tuple[str, str, str, str]] = {
    State.HELD: ("payout", Kind.PAYOUT, ledger.OWED, ledger.SENDING),
    State.PAID: ("outcome", Kind.PAID, ledger.SENDING, ledger.PAID),
    State.FAILED: ("outcome", Kind.FAILED, ledger.SENDING, ledger.OWED),
    State.CANCELLED: ("outcome", Kind.FAILED, ledger.SENDING, ledger.OWED),
    State.RETURNED: ("return", Kind.FAILED, ledger.PAID, ledger.OWED),
}


def post(batch: Batch, payouts: Sequence[Payout], state: str, *, by: Person) -> None:
    key, kind, source, target = MOVES[state]
    currency = batch.method.currency
    moves = [
        ledger.Move(f"{key} {row.pk}", kind, row.person_id, currency, row.amount, source, target, 0, row.pk)
        for row in payouts
    ]
    if len(ledger.post(moves, by=by)) != len(moves):
        raise RuntimeError(f"The ledger already has a move of {batch}: run “kusanya ledger verify”.")


def end(batch: Batch, payouts: Sequence[Payout], state: str, *, reason: str = "", by: Person) -> None:
    if not payouts:
        return
    post(batch, payouts, state, by=by)
    rows = Payout.objects.filter(pk__in=[row.pk for row in payouts])
    rows.update(state=state, reason=reason, settled_by=by, settled_at=timezone.now())
    if not batch.payouts.filter(state__in=OPEN).exists():
        batch.state = Batch.State.CANCELLED if state == State.CANCELLED else Batch.State.SETTLED
        batch.save(update_fields=["state"])
