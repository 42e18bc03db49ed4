"""What one person could do alone is refused, or shown to the others."""

import pytest
from django.utils.html import strip_tags

from collection.joining import invitations
from collection.payouts import batches, details, results
from tests.collection.payouts.paying import balance, method, owe, payee, result, send
from workbench.projects import people
from workbench.projects.roles import Forbidden


def shown(bench, batch):
    return strip_tags(bench.client().get(bench.url(f"admin/payouts/{batch.pk}/")).text)


def test_a_change_made_as_someone_names_whoever_could_sign_in_as_them(bench):
    mobile, coordinator = method(bench), bench.person("coordinator")
    person, _ = payee(bench, mobile, "10", "0712345678"), payee(bench, mobile, "10", "0712345679")
    invitations.redeem(invitations.make_personal(person, by=coordinator))
    details.save(person, mobile, {"account": "0722000111"}, by=person)
    page = shown(bench, batches.draft(mobile, by=bench.owner))
    assert page.count(f"{coordinator} made a personal code for them") == 1


def test_an_approval_says_if_the_drafter_could_sign_in_as_the_approver(bench):
    cash, treasurer = method(bench, "cash"), bench.person("treasurer")
    payee(bench, cash, "10")
    batch = batches.draft(cash, by=bench.owner)
    people.invite(treasurer, by=bench.owner)
    batches.approve(batch, by=treasurer)
    assert f"{bench.owner} made a sign-in link for {treasurer}" in shown(bench, batch)


def test_nobody_says_alone_that_their_own_payout_failed(bench):
    cash = method(bench, "cash")
    owe([bench.owner], "10")
    batch, _ = send(bench, cash)
    treasurer, payout = bench.person("treasurer"), batch.payouts.get()
    with pytest.raises(Forbidden, match="your own"):
        results.settle(batch, [payout.pk], "failed", by=bench.owner)
    file = result("Reference,Amount,Status", f"{payout.reference},10,Failed")
    assert results.reconcile(batch, file, by=bench.owner).counts["aside"] == 1
    results.settle(batch, [payout.pk], "paid", by=bench.owner)
    with pytest.raises(Forbidden, match="your own"):
        results.settle(batch, [payout.pk], "returned", reason="Bounced", by=bench.owner)
    results.settle(batch, [payout.pk], "returned", reason="Bounced", by=treasurer)
    assert balance(bench.owner) == ("10", "0", "0")
