import pytest
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from collection.pay import ledger
from collection.pay.ledger import COST, OWED, Balance, Move
from collection.pay.models import Account, Entry, Transaction
from tests.servers import at_once


def bonus(person, key="a", amount=5, currency="KES"):
    return Move(key, "bonus", person.pk, currency, amount, COST, OWED)


def refused(act, cause):
    with pytest.raises(DatabaseError, match=cause), transaction.atomic():
        act()


def test_a_key_moves_money_once(bench):
    person = bench.person()
    assert list(ledger.post([bonus(person), bonus(person), bonus(person, "nothing", 0)])) == ["a"]
    assert list(ledger.post([bonus(person), bonus(person, "b", -2), bonus(person, "c", 7, "XOF")])) == [
        "b",
        "c",
    ]
    assert ledger.balances(person) == {"KES": Balance(owed=3), "XOF": Balance(owed=7)}


def test_the_same_key_on_many_connections_moves_money_once(committed):
    person = committed.person()
    at_once(*[lambda: ledger.post([bonus(person)])] * 8)
    assert ledger.balances(person) == {"KES": Balance(owed=5)}


def test_the_database_refuses_an_unbalanced_transaction(bench):
    ledger.post([bonus(bench.owner), bonus(bench.owner, "b", currency="XOF")])
    cost, owed, foreign = (
        Account.objects.get(kind=kind, currency=code)
        for kind, code in ((COST, "KES"), (OWED, "KES"), (OWED, "XOF"))
    )
    old, new = Transaction.objects.first(), Transaction.objects.create(key="new", at=timezone.now())

    def enter(into, *sides):
        return lambda: Entry.objects.bulk_create(
            Entry(transaction=into, account=a, amount=n) for a, n in sides
        )

    refused(enter(new, (owed, 1)), "add up to zero")
    refused(enter(new, (owed, 2), (cost, -1)), "add up to zero")
    refused(enter(new, (foreign, 1), (cost, -1)), "add up to zero")
    refused(enter(old, (owed, 1), (cost, -1)), "takes no more")
    enter(new, (owed, 1), (cost, -1))()
    assert ledger.balances(bench.owner)["KES"].owed == 6


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE pay_entry SET amount = -amount",
        "DELETE FROM pay_entry",
        "TRUNCATE pay_entry",
        "UPDATE pay_transaction SET key = 'other'",
        "DELETE FROM pay_transaction",
        "TRUNCATE pay_account CASCADE",
        "UPDATE pay_account SET balance = 0",
        "UPDATE pay_account SET currency = 'USD'",
    ],
)
def test_the_database_refuses_any_change_or_deletion(bench, statement):
    ledger.post([bonus(bench.owner)])
    connection.check_constraints()
    refused(lambda: connection.cursor().execute(statement), "Cannot update|Cannot delete|never emptied")
