"""Comparing every payout with the ledger."""

from collection.pay import money
from workbench.projects import sql

SHOWN = 100
# What each payout's state says must have moved, against what did, step by step and account by account.
# OFFSET 0 keeps each look-up on its index, however old the planner's statistics are.
DIFFERENCES = """
    WITH step (states, key, kind, source, target) AS (VALUES
        ('{held,unknown,paid,failed,cancelled,returned}'::text[], 'payout ', 'payout', 'owed', 'sending'),
        ('{paid,returned}', 'outcome ', 'paid', 'sending', 'paid'),
        ('{failed,cancelled}', 'outcome ', 'failed', 'sending', 'owed'),
        ('{returned}', 'return ', 'failed', 'paid', 'owed')
    ), side AS (
        SELECT payout.id AS subject, step.key || payout.id AS key, step.kind, person_id, currency, account,
            signed
        FROM payouts_payout payout JOIN payouts_batch batch ON batch.id = batch_id
            JOIN payouts_method method ON method.id = method_id JOIN step ON payout.state = ANY(states),
            LATERAL (VALUES (source, -amount), (target, amount)) sides (account, signed)
        WHERE payout.project_id = %(project)s
        UNION ALL
        SELECT subject, key, made.kind, person_id, currency, account.kind, -amount
        FROM pay_transaction made,
            LATERAL (SELECT * FROM pay_entry WHERE transaction_id = made.id OFFSET 0) entry,
            LATERAL (SELECT * FROM pay_account WHERE id = account_id OFFSET 0) account
        WHERE made.project_id = %(project)s AND made.kind IN ('payout', 'paid', 'failed')
    ), wrong AS (
        SELECT subject FROM side GROUP BY subject, key, kind, person_id, currency, account
        HAVING sum(signed) <> 0
    )
    SELECT DISTINCT subject, reference, state FROM wrong LEFT JOIN LATERAL (
        SELECT * FROM payouts_payout WHERE id = subject AND project_id = %(project)s OFFSET 0
    ) payout ON true
    ORDER BY subject LIMIT %(most)s
"""
SENDING = """
    SELECT person_id, currency, sum(held)::bigint, sum(open)::bigint FROM (
        SELECT person_id, currency, balance, 0 FROM pay_account
        WHERE project_id = %(project)s AND kind = 'sending'
        UNION ALL
        SELECT person_id, currency, 0, amount FROM payouts_payout payout
            JOIN payouts_batch batch ON batch.id = batch_id
            JOIN payouts_method method ON method.id = method_id
        WHERE payout.project_id = %(project)s AND payout.state IN ('held', 'unknown')
    ) sums (person_id, currency, held, open)
    GROUP BY 1, 2 HAVING sum(held) <> sum(open) ORDER BY 1 LIMIT %(most)s
"""
OUT_OF_STEP = """
    SELECT DISTINCT batch.id FROM payouts_batch batch JOIN payouts_payout payout ON batch.id = batch_id
    WHERE batch.project_id = %(project)s AND payout.state <> 'cancelled' AND NOT CASE payout.state
        WHEN 'held' THEN batch.state IN ('draft', 'approved')
        WHEN 'unknown' THEN batch.state = 'exported' AND approved_by_id IS NOT NULL
        ELSE batch.state IN ('exported', 'settled') AND approved_by_id IS NOT NULL
    END ORDER BY 1 LIMIT %(most)s
"""


def problems() -> list[str]:
    """Each check is one statement, so it is right while others pay."""
    found = [
        f"Payout {reference} is {state}, but the ledger does not say the same."
        if reference
        else f"The ledger moves money for payout {subject}, which does not exist."
        for subject, reference, state in sql.rows(DIFFERENCES, most=SHOWN)
    ]
    found += [
        f"The ledger is sending {money.show(held, currency)} to person {person}, "
        f"but their open payouts come to {money.show(sent, currency)}."
        for person, currency, held, sent in sql.rows(SENDING, most=SHOWN)
    ]
    return found + [
        f"Batch {batch} has payouts that do not fit its state."
        for (batch,) in sql.rows(OUT_OF_STEP, most=SHOWN)
    ]
