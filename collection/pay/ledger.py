"""The one way that money moves."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from django.db import transaction
from msgspec import Struct

from collection.pay.models import Account
from workbench.projects import sql
from workbench.projects.models import Person
from workbench.projects.scoping import lock

COST, OWED, SENDING, PAID = Account.Kind.values

SIDES = """
    move AS (
        SELECT * FROM ROWS FROM (json_to_recordset(%(moves)s::json) AS (
            key text, kind text, person bigint, currency text, amount bigint, source text, target text,
            fund bigint, subject bigint
        )) WITH ORDINALITY
    ), side AS (
        SELECT ordinality, key, person, currency, account, signed,
            CASE WHEN account = 'cost' THEN fund ELSE 0 END AS fund
        FROM move, LATERAL (VALUES (source, -amount), (target, amount)) sides (account, signed)
    )
"""
OPEN = f"""
    WITH {SIDES}
    INSERT INTO pay_account (project_id, person_id, currency, kind, fund, balance)
    SELECT DISTINCT %(project)s, person, currency, account, fund, 0 FROM side ON CONFLICT DO NOTHING
"""
POST = f"""
    WITH {SIDES}, made AS (
        INSERT INTO pay_transaction (project_id, key, kind, subject, fund, by_id, at)
        SELECT %(project)s, key, kind, subject, fund, %(by)s, statement_timestamp()
        FROM move ORDER BY ordinality ON CONFLICT DO NOTHING RETURNING id, key
    ), entered AS (
        INSERT INTO pay_entry (project_id, transaction_id, account_id, amount)
        SELECT %(project)s, made.id, (
            SELECT id FROM pay_account WHERE (person_id, currency, kind, fund)
                = (side.person, side.currency, side.account, side.fund)
        ), signed
        FROM made JOIN side USING (key) ORDER BY ordinality, signed
    )
    SELECT key, id FROM made
"""


class Move(Struct, frozen=True):
    """An amount from one of a person's accounts to another. A negative one goes the other way."""

    key: str
    kind: str
    person: int
    currency: str
    amount: int
    source: str
    target: str
    fund: int = 0
    subject: int | None = None


class Balance(NamedTuple):
    """A person's money in one currency. After an advance, `owed` can be negative."""

    owed: int = 0
    sending: int = 0
    paid: int = 0

    @property
    def earned(self) -> int:
        return sum(self)


def hold() -> None:
    """Keep every balance as it is until this transaction ends. Take it last of all locks."""
    lock("ledger")


@transaction.atomic(savepoint=False)
def post(moves: Sequence[Move], *, by: Person | None = None) -> dict[str, int]:
    """Make each move whose key is new, and return those transactions' ids by key."""
    if not (once := list({move.key: move for move in moves if move.amount}.values())):
        return {}
    hold()
    encoded = msgspec.json.encode(once).decode()
    sql.rows(OPEN, moves=encoded)
    return dict(sql.rows(POST, moves=encoded, by=by.pk if by else None))


def balances(person: Person) -> dict[str, Balance]:
    """By currency."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    accounts = Account.objects.filter(person=person).exclude(kind=COST).order_by("currency")
    for currency, kind, balance in accounts.values_list("currency", "kind", "balance"):
        found[currency][kind] = balance
    return {currency: Balance(**kinds) for currency, kinds in found.items()}
