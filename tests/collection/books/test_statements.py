from datetime import date, timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from collection.books import adjustments, currencies, statements
from collection.books.periods import Period
from collection.books.statements import Span, Totals
from collection.pay import ledger, money
from collection.pay.models import Reason
from collection.payouts import methods
from collection.tasks.campaigns import Ask
from collection.tasks.steps import Payload
from tests.collection.books.entries import adjust, backdate, pay_out
from tests.servers import at_once
from workbench.errors import Refusal
from workbench.projects import consents, erasure
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose
from workbench.projects.roles import Forbidden

U = money.UNIT


def read(person, **options):
    return [
        (line.kind, money.exact(line.amount), money.exact(line.balance), line.about)
        for line in statements.lines(person, **options)
    ]


def test_a_statement_explains_the_balance(bench):
    campaign = bench.pay(bench.campaign("word", "water", "fire", "stone"), "2.5")
    speaker = bench.person()
    bench.accept(bench.answer(speaker, "maji"))
    bench.answer(speaker, "moto"), bench.answer(speaker, "stone")
    adjust(bench, speaker, "bonus", "10", "Came far", campaign=campaign)
    pay_out(speaker, 1, 5 * U, "paid"), pay_out(speaker, 2, 4 * U, "failed"), pay_out(speaker, 3, 7 * U)
    assert statements.totals(speaker) == [Totals("KES", 5 * U, 12_500_000, 500_000, 7 * U, 5 * U)]
    assert read(speaker) == [
        ("Payment being sent", "-7", "0.5", ""),
        ("Payment not made, so owed again", "4", "7.5", ""),
        ("Payment started, but not completed", "-4", "3.5", ""),
        ("Payment made", "-5", "7.5", ""),
        ("Bonus", "10", "12.5", "Came far"),
        ("Accepted work", "2.5", "2.5", "water"),
    ]
    [bonus] = statements.lines(speaker, before=statements.lines(speaker, count=4)[-1].id, count=1)
    assert (bonus.balance, bonus.campaign, bonus.author) == (12_500_000, "Test", bench.owner.name)
    due = timezone.localdate() + timedelta(days=14)
    assert [(w.about, w.due) for w in statements.waiting(speaker, 5)] == [("stone", None), ("fire", due)]


def test_each_currency_has_its_own_balance_and_days_follow_the_time_zone(bench, settings):
    settings.TIME_ZONE = "Africa/Nairobi"
    bench.pay(bench.campaign("word", "water"), "1")
    speaker = bench.person()
    for amount, currency, at in [
        ("1", "KES", "2026-02-28 20:59Z"),
        ("20", "XOF", "2026-02-28 21:00Z"),
        ("3", "KES", "2026-03-31 20:59Z"),
        ("4", "KES", "2026-03-31 21:00Z"),
    ]:
        adjust(bench, speaker, "bonus", amount, currency=currency)
        backdate(at)
    march = Period(date(2026, 3, 1), date(2026, 3, 31))
    assert [line[1:3] for line in read(speaker, period=march)] == [("3", "4"), ("20", "20")]
    assert statements.spans(speaker, march) == [Span("KES", U, 4 * U), Span("XOF", 0, 20 * U)]


def test_pay_can_be_adjusted_in_a_currency_that_only_a_method_has(bench):
    bench.pay(bench.campaign("word", "water"), "1")
    methods.save(name="PayPal", kind="paypal", currency="USD", by=bench.owner)
    assert currencies.in_use() == ["KES", "USD"]


def test_a_withdrawn_prompt_and_an_erased_reason_leave_their_amounts(bench):
    giver, speaker = bench.person(), bench.person()
    given = bench.give(giver, "word", "water", "maji")
    bench.pay(bench.campaign("write", Ask(Payload(text="maji"), sources=[given.source_id])), "2")
    bench.accept(bench.answer(speaker, "Maji ni baridi."))
    adjust(bench, speaker, "bonus", "1", "For her uncle's story")
    assert [line[3] for line in read(speaker)] == ["For her uncle's story", "maji"]
    consents.withdraw(giver, by=giver)
    assert read(speaker)[1] == ("Accepted work", "2", "2", "")
    erasure.apply(speaker)
    assert (read(speaker, gate=Gate(bench.owner, Purpose.SHOW))[0], Reason.objects.count()) == (
        ("Bonus", "1", "3", ""),
        0,
    )


def test_later_earnings_repay_an_advance(bench):
    bench.pay(bench.campaign("word", "water"), "30")
    speaker = bench.person()
    adjust(bench, speaker, "advance", "25")
    adjust(bench, speaker, "advance", "-5")
    assert ledger.balances(speaker)["KES"] == (-20 * U, 0, 20 * U)
    bench.accept(bench.answer(speaker, "maji"))
    adjust(bench, speaker, "correction", "-1")
    assert ledger.balances(speaker)["KES"] == (9 * U, 0, 20 * U)


@pytest.mark.parametrize(
    ("kind", "amount", "more", "sentence"),
    [
        ("bonus", "-1", {}, "enter a correction"),
        ("bonus", "0", {}, "above zero"),
        ("payout", "1", {}, "Choose a bonus"),
        ("bonus", "1", {"reason": " "}, "Give a reason"),
        ("advance", "0.5", {"currency": "XOF"}, "in steps of XOF.1"),
        ("advance", "1", {"campaign": True}, "charged to no campaign"),
        ("advance", "-1", {}, "been advanced KES.0.00"),
        ("correction", "-3", {}, "have earned KES.2.00"),
        ("hourly", "8.01", {"campaign": True}, "KES.8.00 free"),
        ("bonus", "1", {"campaign": True, "currency": "USD"}, "no budget in USD"),
    ],
)
def test_a_bad_adjustment_is_refused(bench, kind, amount, more, sentence):
    campaign = bench.pay(bench.campaign("word", "water"), "2", budget="10")
    bench.accept(bench.answer(speaker := bench.person(), "maji"))
    with pytest.raises(Refusal, match=sentence):
        adjust(bench, speaker, kind, amount, **more | {"campaign": campaign if "campaign" in more else None})
    assert len(read(speaker)) == 1


def test_nobody_adjusts_their_own_pay_while_someone_else_could(bench):
    bench.pay(bench.campaign("word", "water"), "2")
    assert adjust(bench, bench.owner, "hourly", "5")
    bench.person("treasurer")
    with pytest.raises(Forbidden, match="own pay"):
        adjust(bench, bench.owner, "hourly", "5")
    with pytest.raises(Forbidden, match="keep the books"):
        adjustments.add(bench.owner, "bonus", U, "KES", "Thanks", key=uuid4(), by=bench.person("linguist"))


def test_a_double_click_pays_once_and_a_used_key_takes_nothing_else(committed):
    campaign = committed.pay(committed.campaign("word", "water"), "2", budget="10")
    speaker, key, made = committed.person(), uuid4(), []
    at_once(*[lambda: made.append(adjust(committed, speaker, "bonus", "10", key=key, campaign=campaign))] * 4)
    assert (sorted(made), len(read(speaker))) == ([False, False, False, True], 1)
    with pytest.raises(Refusal, match="different entry"):
        adjust(committed, speaker, "bonus", "9", key=key)
