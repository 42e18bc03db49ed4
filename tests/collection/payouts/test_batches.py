import pytest
from django.db import DatabaseError, connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from collection.pay import ledger, money
from collection.payouts import batches, checks, details, erasing, results
from collection.payouts.models import Batch, Details, Payout, Upload
from tests.collection.payouts.paying import all_paid, balance, crowd, method, owe, payee, send, settle
from workbench.errors import Refusal
from workbench.projects import erasure, people
from workbench.projects.models import AuditEntry
from workbench.projects.roles import Forbidden

PHONE, OTHER = "0712 345 678", "0722000111"


@pytest.mark.parametrize(
    ("currency", "owed", "sent", "left"),
    [
        ("XOF", "1250.75", "1250", "0.75"),
        ("KES", "10.0199", "10.01", "0.0099"),
        ("TND", "3.1415", "3.141", "0.0005"),
    ],
)
def test_a_payout_is_rounded_down_once_and_the_rest_stays_owed(bench, currency, owed, sent, left):
    cash = method(bench, "cash", currency)
    person = payee(bench, cash, owed)
    batch, _ = send(bench, cash)
    assert balance(person, currency) == (left, sent, "0")
    settle(batch.payouts.get(), "paid", by=bench.owner)
    assert balance(person, currency) == (left, "0", sent)
    assert (Batch.objects.get().state, checks.problems()) == ("settled", [])


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([("XOF", 10**6), ("KES", 10**4), ("TND", 10**3)]),
    st.lists(st.tuples(st.integers(1, 10**10), st.booleans()), min_size=1, max_size=4),
)
def test_rounding_never_loses_or_makes_money(bench, unit, rounds):
    currency, coin = unit
    with transaction.atomic():
        cash, person, earned, paid = method(bench, "cash", currency), bench.person(consent=None), 0, 0
        for amount, arrives in rounds:
            owe([person], amount, currency)
            earned += amount
            if earned - paid >= coin:
                settle(send(bench, cash)[0].payouts.get(), "paid" if arrives else "failed", by=bench.owner)
                paid = earned // coin * coin if arrives else paid
            assert ledger.balances(person)[currency] == (earned - paid, 0, paid)
        assert checks.problems() == []
        transaction.set_rollback(True)


def test_a_draft_says_who_is_left_out(bench):
    mobile, cash = method(bench, whole=True), method(bench, "cash")
    paid = payee(bench, mobile, "100.50", PHONE)
    expected = {
        payee(bench, mobile, "0.99", OTHER).pk: "coin",
        payee(bench, mobile, "49", OTHER).pk: "minimum",
        payee(bench, mobile, "-5", OTHER).pk: "advance",
        payee(bench, mobile, "70").pk: "no details",
        (walker := payee(bench, mobile, "80")).pk: "elsewhere",
    }
    details.save(walker, cash, {}, by=walker)
    batch = batches.draft(mobile, minimum=50 * money.UNIT, by=bench.owner)
    assert dict(batch.omissions.values_list("person", "reason")) == expected
    assert balance(paid) == ("0.5", "100", "0")
    amounts = batches.draft(cash, by=bench.owner).payouts.values_list("amount", flat=True)
    assert sorted(map(money.exact, amounts)) == ["70", "80"]
    assert batches.draft(cash, everyone=True, by=bench.owner).payouts.count() == 3


def test_a_second_person_approves_what_they_saw(bench):
    cash, treasurer = method(bench, "cash"), bench.person("treasurer")
    first, _ = payee(bench, cash, "10"), payee(bench, cash, "20")
    batch = batches.draft(cash, by=bench.owner)
    with pytest.raises(Refusal, match="not approved"):
        batches.export(batch, by=bench.owner)
    with pytest.raises(Forbidden, match=f"ask {treasurer}"):
        batches.approve(batch, by=bench.owner, alone=True)
    with pytest.raises(Forbidden):
        batches.approve(batch, by=bench.person("coordinator"))
    seen = Batch.objects.get()
    batches.cancel(batch, only=[first.payouts.get().pk], by=bench.owner)
    with pytest.raises(Refusal, match="changed since"):
        batches.approve(seen, by=treasurer)
    batches.approve(seen, by=treasurer)
    assert (seen.approved_by, balance(first)) == (treasurer, ("10", "0", "0"))


def test_dropping_the_second_payer_is_noticed(bench):
    cash, treasurer = method(bench, "cash"), bench.person("treasurer")
    payee(bench, cash, "10")
    people.save(treasurer, name=treasurer.name, roles=["contributor"], by=bench.owner)
    batch = batches.draft(cash, by=bench.owner)
    with pytest.raises(Refusal, match=f"Until lately {treasurer} could"):
        batches.approve(batch, by=bench.owner)
    batches.approve(batch, by=bench.owner, alone=True)
    assert batch.passed_over == [treasurer.pk]
    assert AuditEntry.objects.get(action="approved own payouts").details["passed_over"] == [str(treasurer.pk)]


def test_changed_and_shared_details_are_flagged_until_money_arrives(bench):
    mobile = method(bench)
    one, two = payee(bench, mobile, "10", PHONE), payee(bench, mobile, "10", "+254712345678")

    def next_flags(outcome):
        owe([one, two], "10")
        batch, _ = send(bench, mobile)
        results.settle(batch, batch.payouts.values_list("pk", flat=True), outcome, by=bench.owner)
        return list(batch.payouts.order_by("person").values_list("change", "changed_by", "sharers"))

    assert next_flags("paid") == [("new", [one.pk], 1), ("new", [two.pk], 1)]
    details.save(one, mobile, {"account": OTHER}, by=bench.owner)
    details.save(one, mobile, {"account": OTHER, "name": "Holder"}, by=one)
    details.save(two, mobile, {"account": PHONE}, by=bench.owner)
    changed = [("changed", [bench.owner.pk, one.pk], 0), ("", [], 0)]
    assert next_flags("failed") == next_flags("paid") == changed
    assert next_flags("paid") == [("", [], 0)] * 2
    assert not any(part in str(list(AuditEntry.objects.values("details"))) for part in ("345678", "Holder"))


def test_a_draft_keeps_its_destination(bench):
    mobile = method(bench)
    person = payee(bench, mobile, "10", PHONE)
    batch = batches.draft(mobile, by=bench.owner)
    batches.approve(batch, by=bench.owner)
    details.save(person, mobile, {"account": OTHER}, by=person)
    assert batches.outdated(batch).get().person == person
    assert b"+254712345678" in batches.export(batch, by=bench.owner).content


def test_an_unknown_payout_goes_nowhere_until_it_is_settled(bench):
    mobile = method(bench)
    one, two = payee(bench, mobile, "10", PHONE), payee(bench, mobile, "20", OTHER)
    batch, first = send(bench, mobile)
    for act, sentence in [
        (lambda: batches.draft(mobile, by=bench.owner), "already holds"),
        (lambda: batches.cancel(batch, by=bench.owner), "may have been sent"),
        (lambda: batches.export(batch, by=bench.owner), "must not be sent twice"),
    ]:
        with pytest.raises(Refusal, match=sentence):
            act()
    assert batches.export(batch, again="lost", by=bench.owner).content == first.content
    settle(one.payouts.get(), "failed", by=bench.owner)
    with pytest.raises(Refusal, match="no longer ready"):
        batches.fetch(batch, by=bench.owner)
    header, _, last = first.content.splitlines()
    assert batches.export(batch, again="lost", by=bench.owner).content.splitlines() == [header, last]
    again = batches.draft(mobile, by=bench.owner).payouts.get()
    assert (again.person, balance(two)) == (one, ("0", "20", "0"))
    assert again.reference.encode() not in first.content


def test_a_paid_payout_can_come_back_with_a_reason(bench):
    cash = method(bench, "cash")
    person = payee(bench, cash, "10")
    payout = send(bench, cash)[0].payouts.get()
    settle(payout, "paid", by=bench.owner)
    for outcome, sentence in [
        ("failed", "cannot be failed"),
        ("returned", "Say why"),
        ("held", "settled as"),
    ]:
        with pytest.raises(Refusal, match=sentence):
            settle(payout, outcome, by=bench.owner)
    for _ in range(2):
        settle(payout, "returned", reason="Closed account", by=bench.owner)
    assert (balance(person), checks.problems()) == (("10", "0", "0"), [])


def test_the_database_and_the_check_guard_payouts(bench):
    cash = method(bench, "cash")
    payee(bench, cash, "10")
    payout = send(bench, cash)[0].payouts.get()
    for change in ({"amount": 1}, {"state": "held"}):
        with pytest.raises(DatabaseError), transaction.atomic():
            Payout.objects.update(**change)
    Payout.objects.update(state="paid")
    first, second = checks.problems()
    assert first == f"Payout {payout.reference} is paid, but the ledger does not say the same."
    assert "sending KES\xa010.00" in second


def test_erasure_waits_for_the_money(bench):
    mobile = method(bench, whole=True)
    owed, square = payee(bench, mobile, "10.50", PHONE, name="Holder"), payee(bench, mobile, "0.50", OTHER)
    for person in (owed, square):
        erasure.apply(person)
    assert [row.person for row in Details.objects.all()] == [owed]
    with pytest.raises(Refusal, match="erased"):
        details.save(square, mobile, {"account": OTHER}, by=bench.owner)
    batch, file = send(bench, mobile)
    assert b"+254712345678,10,Holder" in file.content
    erasing.keep_up()
    assert Details.objects.exists()
    results.receive(batch, all_paid(batch), by=bench.owner)
    results.reconcile(batch, all_paid(batch), by=bench.owner)
    assert (Details.objects.count(), Upload.objects.count(), batch.payouts.get().destination) == (0, 0, {})
    assert results.reconcile(batch, all_paid(batch), by=bench.owner).counts["already"] == 1


def test_a_full_paypal_batch_takes_few_queries(bench):
    paypal = method(bench, "paypal", "USD")
    crowd(paypal, 5001, "12.34")
    with CaptureQueriesContext(connection) as queries:
        batch, file = send(bench, paypal)
        plan = results.reconcile(batch, all_paid(batch), by=bench.owner)
    assert len(queries) < 90
    assert (len(file.content.splitlines()), plan.counts["paid"]) == (5000, 5000)
    assert (batch.omissions.get().reason, checks.problems()) == ("full", [])
