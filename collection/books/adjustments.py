"""Money entered by hand, with a reason. Nothing is edited: a mistake is undone by another entry."""

from uuid import UUID

from django.db import transaction
from django.db.models import Sum

from collection.pay import ledger, money, policies
from collection.pay.models import Entry, Reason, Transaction
from collection.tasks import budget, locks
from collection.tasks.models import Campaign
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.models import Person
from workbench.projects.roles import PERMISSIONS, Forbidden, Permission
from workbench.writing.text import typed

Kind = Transaction.Kind
KINDS = (Kind.BONUS, Kind.HOURLY, Kind.ADVANCE, Kind.CORRECTION)
SIGNED = (Kind.ADVANCE, Kind.CORRECTION)
MAX_REASON = 300
KEEPING_BOOKS = [role for role, allowed in PERMISSIONS.items() if Permission.ACCOUNT in allowed]


@transaction.atomic
def add(
    person: Person,
    kind: str,
    amount: int,
    currency: str,
    reason: str,
    *,
    key: UUID | str,
    campaign: Campaign | None = None,
    by: Person,
) -> bool:
    """Whether it is new: a repeat under the same key changes nothing. A negative advance is given back."""
    by.require(Permission.ACCOUNT)
    if policies.current() is None:
        raise Refusal("This is a volunteer project: its owner can turn on pay in Settings.")
    if not may_adjust(person, by):
        raise Forbidden("Nobody adjusts their own pay: ask someone else who keeps the books.")
    reason = typed(reason).strip()
    if not 0 < len(reason) <= MAX_REASON:
        raise Refusal(
            f"Give a reason of up to {MAX_REASON} characters: they will read it on their statement."
        )
    sides = (ledger.OWED, ledger.PAID) if kind == Kind.ADVANCE else (ledger.COST, ledger.OWED)
    fund = campaign.pk if campaign else 0
    move = ledger.Move(
        f"adjustment {key}", str(kind), person.pk, money.currency(currency), amount, *sides, fund
    )
    _check(move)

    locks.budget()
    ledger.hold()
    if _repeats(move):
        return False
    if campaign:
        _check_budget(move, Campaign.objects.get(pk=fund))
    if amount < 0:
        _check_taking_back(move)
    made = Reason.objects.create(transaction_id=ledger.post([move], by=by)[move.key], text=reason)
    audit.record(by, "adjusted pay", person, kind=move.kind, transaction=made.transaction_id)
    return True


def may_adjust(person: Person, by: Person) -> bool:
    others = Person.objects.filter(roles__overlap=KEEPING_BOOKS).exclude(pk=by.pk)
    return by.can(Permission.ACCOUNT) and (person != by or not others.exists())


def erase(person: Person, sources: frozenset[int]) -> None:
    """The amounts stay, since the books must balance."""
    Reason.objects.filter(transaction__entries__account__person=person).delete()


def _check(move: ledger.Move) -> None:
    if move.kind not in KINDS:
        raise Refusal("Choose a bonus, work by the hour, an advance or a correction.")
    if not 0 < abs(move.amount) <= money.MOST:
        raise Refusal(f"Give an amount above zero, up to {money.show(money.MOST, move.currency)}.")
    if move.amount < 0 and move.kind not in SIGNED:
        raise Refusal("This amount cannot be negative: to take money back, enter a correction.")
    if move.kind == Kind.ADVANCE and move.fund:
        raise Refusal("An advance is charged to no campaign, since later earnings repay it.")
    if move.kind == Kind.ADVANCE and move.amount % (coin := money.coin(move.currency)):
        raise Refusal(
            f"An advance was handed over, so give it in steps of {money.show(coin, move.currency)}."
        )


def _repeats(move: ledger.Move) -> bool:
    earlier = Entry.objects.filter(transaction__key=move.key)
    same = earlier.filter(
        transaction__kind=move.kind,
        transaction__fund=move.fund,
        account__person=move.person,
        account__currency=move.currency,
        account__kind=move.target,
        amount=move.amount,
    )
    if (found := earlier.exists()) and not same.exists():
        raise Refusal("This form has already made a different entry: open it afresh from the statement.")
    return found


def _check_budget(move: ledger.Move, campaign: Campaign) -> None:
    if campaign.currency != move.currency:
        raise Refusal(f"“{campaign}” has no budget in {move.currency}: choose another campaign, or none.")
    if move.amount > (free := max(0, budget.standing(campaign).free)):
        raise Refusal(
            f"“{campaign}” has {money.show(free, move.currency)} free: raise its budget, or charge none."
        )


def _check_taking_back(move: ledger.Move) -> None:
    entries = Entry.objects.filter(account__person=move.person, account__currency=move.currency)
    if move.kind == Kind.ADVANCE:
        limits = {"been advanced": entries.filter(account__kind=ledger.OWED, transaction__kind=Kind.ADVANCE)}
    else:
        costs = entries.filter(account__kind=ledger.COST)
        limits = {"earned in this campaign": costs.filter(account__fund=move.fund)} if move.fund else {}
        limits["earned"] = costs
    for what, given in limits.items():
        if -move.amount > (most := -given.aggregate(sum=Sum("amount", default=0))["sum"]):
            raise Refusal(
                f"They have {what} {money.show(most, move.currency)}: no more than that can be taken back."
            )
