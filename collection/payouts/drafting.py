"""Who goes into a batch, for how much and to where."""

import secrets
from collections import Counter, defaultdict
from datetime import datetime

from django.db.models import Max

from collection.pay import ledger
from collection.pay.models import Account
from collection.payouts import details
from collection.payouts.models import Batch, Details, Method, Omission, Payout
from workbench.projects.models import AuditEntry

Reason = Omission.Reason
MAX_ROWS, PAYPAL_ROWS = 20_000, 5000
# No vowels, so no words or months, and nothing that is misread for a digit.
LETTERS = "23456789BCDFGHJKMNPQRSTVWXZ"


def gather(batch: Batch, *, everyone: bool) -> tuple[list[Payout], list[Omission]]:
    method = batch.method
    given = {row.person_id: row for row in Details.objects.all()}
    usable = set(Method.objects.filter(currency=method.currency, offered=True).values_list("pk", flat=True))
    needed = {field.name for field in details.fields(method) if field.required}
    room = PAYPAL_ROWS if method.kind == Method.Kind.PAYPAL else MAX_ROWS

    def fault(owed: int, amount: int, own: Details | None) -> str:
        if owed < 0:
            return Reason.ADVANCE
        if not amount:
            return Reason.COIN
        if own and own.method_id != method.pk and (not method.is_cash or own.method_id in usable):
            if not everyone:
                return Reason.ELSEWHERE
        elif not method.is_cash and not (own and needed <= own.values.keys()):
            return Reason.INCOMPLETE if own else Reason.NO_DETAILS
        if amount < batch.minimum:
            return Reason.MINIMUM
        return Reason.FULL if len(payouts) == room else ""

    payouts: list[Payout] = []
    omissions = []
    accounts = Account.objects.filter(kind=ledger.OWED, currency=method.currency).exclude(balance=0)
    rows = accounts.order_by("person__name", "person")
    for person, name, erased, owed in rows.values_list(
        "person", "person__name", "person__erased_at", "balance"
    ):
        own, amount = given.get(person), owed - owed % method.coin
        if reason := fault(owed, amount, own):
            omissions.append(Omission(batch=batch, person_id=person, owed=owed, reason=reason))
            continue
        values = own.values if own and own.method_id == method.pk else {}
        where = {"name": _last_name(person, name) if erased else name, **values}
        payouts.append(
            Payout(batch=batch, person_id=person, amount=amount, reference=_reference(), destination=where)
        )
    _flag(payouts, method, given)
    return payouts, omissions


def _reference() -> str:
    """Twelve letters and digits fit every provider's field, and are unique among projects and restores."""
    number = secrets.randbelow(len(LETTERS) ** 11)
    return "K" + "".join(LETTERS[number // len(LETTERS) ** place % len(LETTERS)] for place in range(11))


def _last_name(person: int, erased_name: str) -> str:
    """Cash cannot be handed to “Erased person”, and their earlier payouts are kept while they are owed."""
    named = Payout.objects.filter(person=person, destination__has_key="name").order_by("-pk")
    return named.values_list("destination__name", flat=True).first() or erased_name


def _flag(payouts: list[Payout], method: Method, given: dict[int, Details]) -> None:
    paid = Payout.objects.filter(state=Payout.State.PAID).values_list("person")
    last_paid = Max("batch__drafted_at")
    ever = set(paid.filter(destination__has_key="account").distinct().values_list("person", flat=True))
    proven: dict[int, datetime] = dict(paid.filter(batch__method=method).annotate(last_paid))
    changers: dict[int, set[int]] = defaultdict(set)
    changes = AuditEntry.objects.filter(action=details.CHANGED)
    for person, by, at in changes.values_list("subject_id", "person", "at"):
        if person not in proven or at > proven[person]:
            changers[person].add(by)
    users = Counter(row.values.get("account") for row in given.values())
    for payout in payouts:
        person = payout.person_id
        if person in changers and person in given and given[person].method_id == method.pk:
            payout.change = Payout.Change.CHANGED if person in ever else Payout.Change.NEW
            payout.changed_by = sorted(changers[person])
        if account := payout.destination.get("account"):
            payout.sharers = users[account] - 1
