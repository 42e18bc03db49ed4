from datetime import timedelta
from uuid import uuid4

import pytest
from django.db.models import F

from collection.managing.figures.hourly import Hourly
from collection.pay import ledger, money, policies
from collection.tasks import assigning, deciding, earning
from collection.tasks.models import Campaign, Contribution
from collection.tasks.offers import Offer
from collection.tasks.rates import Rates
from collection.tasks.submitting import Submission
from tests.collection.managing import making
from tests.collection.tasks.work import hand, let_lapse, said, send
from workbench.projects import consents

U = money.UNIT
PAID = {"typed": "rain", "paid": "yes", "currency": "KES", "rate": "0.5", "budget": "100", "cap": "20"}
REJECT = {"verdict": "reject", "reason": "other", "remark": "Not our word"}


def words(count):
    return [f"word {n}" for n in range(count)]


def tab(bench, campaign):
    return bench.client().get(bench.url(f"admin/campaigns/{campaign.pk}/pay/"))


def steps(bench):
    return {step.title: step.detail for step in bench.client().get(bench.url()).context["steps"]}


def age(days):
    Contribution.objects.update(received_at=F("received_at") - timedelta(days=days))


def test_a_campaign_starts_with_its_rates_or_not_at_all(bench):
    policies.adopt("KES", by=bench.owner)
    for fields, faulty in [
        ({"paid": ""}, "paid"),
        ({"rate": "0"}, "rate"),
        ({"rate": "-1"}, "rate"),
        ({"budget": "USD 5"}, "budget"),
        ({"currency": "shillings"}, "currency"),
        ({"unit": "word"}, "most"),
        ({"unit": "minute", "most": "1"}, "__all__"),
        ({"cap": "0.1"}, "__all__"),
    ]:
        assert list(making.send(bench, "write", **PAID | fields).context["form"].errors) == [faulty]
    assert not Campaign.objects.exists()
    campaign = making.start(bench, "write", **PAID, unit="word", most="8", review_rate="0.25")
    terms = Rates("KES", 100 * U, 20 * U, U // 2, "word", 8 * U, U // 4)
    assert Rates.of(campaign) == terms
    assert making.start(bench, "write", **PAID | {"paid": "no", "currency": "?"}).currency == ""

    address, client = bench.url(f"admin/campaigns/{campaign.pk}/pay/rates/"), bench.client()
    unchanged = {field.name: field.value() for field in client.get(address).context["form"]}
    for paid, rate in (("yes", U // 2), ("no", 0)):
        assert client.post(address, unchanged | {"paid": paid}).status_code == 302
        campaign.refresh_from_db()
        assert (campaign.rate, campaign.budget, campaign.most) == (rate, 100 * U, 8 * U)
        assert tab(bench, campaign).status_code == 200


def test_offers_are_given_rates_before_the_first_one_comes(bench):
    client, address = bench.client(bench.person("coordinator")), bench.url("admin/campaigns/offers/pay/")
    assert address not in client.get(bench.url("admin/campaigns/")).text
    assert client.get(address).status_code == 404
    policies.adopt("KES", by=bench.owner)
    assert address in client.get(bench.url("admin/campaigns/")).text
    assert bench.client(bench.person("treasurer")).get(address).status_code == 403
    form = f"{address}?for={client.get(address).context['rows'][0][0]}"
    assert client.post(form, PAID | {"cap": "0.1"}).status_code == 400
    assert client.post(form, {"paid": "no"}).status_code == 302
    assert not Campaign.objects.exists()
    for rate in ("2", "3"):
        assert client.post(form, PAID | {"rate": rate}).status_code == 302
    assert "KES\xa03.00 for each answer" in client.get(address).text
    assert tab(bench, Campaign.objects.get()).status_code == 200

    offer = Offer("offered-word", "sw", "en")
    send(
        speaker := bench.person(),
        Submission(uuid4(), answer={"text": "maji", "meaning": "water"}, offer=offer),
    )
    bench.accept(Contribution.objects.get())
    assert (Campaign.objects.count(), ledger.balances(speaker)["KES"].owed) == (1, 3 * U)


def test_hourly_pay_counts_rejected_work_and_bounds_idle_time(bench):
    campaign = bench.pay(bench.campaign("word", *words(60), batch=11), "2")
    policies.adopt("KES", floors={"KES": 200 * U}, by=bench.owner)
    assert "too little to tell" in tab(bench, campaign).text
    for times in ([20] * 10, [30] * 9 + [9000], [60] * 10, [1] * 9, [None] * 10):
        turns = hand(speaker := bench.person(), more=True)
        send(speaker, *(said(t.pk, f"neno {t.pk}", seconds=s) for t, s in zip(turns, times, strict=False)))
        rejected, *others = Contribution.objects.filter(author=speaker)
        deciding.decide(rejected, REJECT, by=bench.owner)
        for given in others:
            bench.accept(given)
        send(speaker, said(turns[-1].pk, "undecided", seconds=100))
    # The median person earned 18 in 9 × 30 s and one task bounded at 5 × 30 s.
    assert tab(bench, campaign).context["work"][0]["hourly"] == Hourly(3, 154_280_000, 2, 2_600_000)


def test_the_tab_says_what_the_budget_buys_and_why_tasks_stop(bench):
    campaign = bench.pay(bench.campaign("word", *words(20)), "2", budget="12", cap="4", review_rate="1")
    page = tab(bench, campaign).text
    assert "buys about 4 more answers" in page
    assert "wants 20, which needs about KES\xa048.00 more" in page
    hand(bench.person(), more=True)
    assert "1 has reached the cap" in tab(bench, campaign).text
    hand(bench.person(), more=True)
    assert "No tasks are going out for answers:" in tab(bench, campaign).text


def test_home_warns_of_unreviewed_pay_and_an_overrun(bench):
    campaign = bench.pay(bench.campaign("word", "water"), "5", budget="5")
    task = assigning.next_task(late := bench.person())
    let_lapse()
    bench.answer(bench.person(), "maji")
    age(10)
    assert not {"Review before it is paid", "A budget is overrun"} & set(steps(bench))
    age(1)
    send(late, said(task.pk, "mai"))
    assert steps(bench)["Review before it is paid"] == "1 answer will be paid unreviewed within 3 days."
    assert steps(bench)["A budget is overrun"] == "“Test” is over by KES\xa05.00."
    assert "overrun by KES\xa05.00" in tab(bench, campaign).text


def test_a_treasurer_pays_or_declines_held_work_and_sees_none_that_is_withdrawn(bench):
    bench.pay(bench.campaign("word", "water", "fire", "stone"), "5")
    speaker, client = bench.person(), bench.client(bench.person("treasurer"))
    first, *others = (bench.answer(speaker, text).pk for text in ("water", "fire", "stone"))
    age(14)
    assert steps(bench)["Decide on held work"].startswith("3 flagged")
    assert "stone" in client.get(bench.url("held/")).text
    consents.withdraw(speaker, by=speaker)
    assert "stone" not in client.get(bench.url("held/")).text
    assert "Tick the work first" in client.post(bench.url("held/"), {"choice": "pay"}).text
    client.post(bench.url("held/"), {"choice": "decline", "work": first})
    sent = [client.post(bench.url("held/?all=1"), {"choice": "pay", "work": others}) for _ in range(2)]
    assert [response.status_code for response in sent] == [302, 400]
    assert (ledger.balances(speaker)["KES"].owed, earning.held().count()) == (10 * U, 0)


@pytest.mark.parametrize("by_owner", [True, False])
def test_an_appeal_is_shown_and_finds_someone_to_hear_it(bench, by_owner):
    campaign = bench.campaign("word", "water")
    given = bench.answer(speaker := bench.person(), "maji")
    deciding.decide(given, REJECT, by=bench.owner if by_owner else bench.person("reviewer"))
    send(speaker, Submission(uuid4(), answer={"remark": "We say it upriver"}, appeal=given.client_id))
    page = bench.client().get(bench.url(f"admin/campaigns/{campaign.pk}/answers/?status=appealed"))
    assert all(text in page.text for text in ("First rejected by", "Not our word", "We say it upriver"))
    assert [answer.decidable for answer in page.context["answers"]] == [not by_owner]
    both = {"Name another reviewer", "Hear an appeal"}
    assert both & set(steps(bench)) == {"Name another reviewer" if by_owner else "Hear an appeal"}
    bench.person("reviewer")
    assert both & set(steps(bench)) == set()
