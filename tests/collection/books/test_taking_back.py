import pytest

from collection.books import adjustments
from collection.pay import ledger, policies
from workbench.errors import Refusal


def test_earnings_are_taken_back_only_once(bench):
    policies.adopt("KES", by=bench.owner)
    person = bench.person(consent=None)
    ledger.post([ledger.Move("work", "work", person.pk, "KES", 100, ledger.COST, ledger.OWED, fund=7)])
    adjustments.add(person, "correction", -100, "KES", "Mistake", key="one", by=bench.owner)
    move = ledger.Move("again", "correction", person.pk, "KES", -100, ledger.COST, ledger.OWED, fund=7)
    with pytest.raises(Refusal, match="no more than that"):
        adjustments._check_taking_back(move)
