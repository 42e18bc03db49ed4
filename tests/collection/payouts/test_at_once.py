"""Real connections, double clicks and killed processes: nobody is paid twice."""

import signal
import subprocess
import sys
from functools import partial

from collection.pay import ledger
from collection.pay.models import Transaction
from collection.payouts import batches, checks, results
from collection.payouts.models import Batch, Payout
from tests.collection.payouts.paying import all_paid, balance, crowd, method, owe, send, settle
from tests.servers import at_once, on_test_database
from workbench.errors import Refusal

# It dies as soon as the ledger has taken its moves, before it can say so anywhere else.
DYING = """
import os, signal, sys, django
django.setup()
from collection.pay import ledger
from collection.payouts import batches, results
from collection.payouts.models import Batch, Method
from tests.collection.payouts.paying import all_paid
from workbench.projects.models.people import owners
from workbench.projects.scoping import within

post = ledger.post
ledger.post = lambda *moves, **by: post(*moves, **by) and os.kill(os.getpid(), signal.SIGKILL)
with within(int(sys.argv[1])):
    if batch := Batch.objects.first():
        results.reconcile(batch, all_paid(batch), by=owners().get())
    else:
        batches.draft(Method.objects.get(), by=owners().get())
"""


def race(*acts):
    """Which of them were not refused."""

    def tried(act):
        try:
            act()
        except Refusal:
            return False
        return True

    return at_once(*(partial(tried, act) for act in acts))


def test_every_step_can_be_clicked_many_times_at_once(committed):
    mobile, by = method(committed), committed.owner
    people = crowd(mobile, 20, "10")

    def clicks(act):
        return sum(race(*[act] * 4))

    assert clicks(lambda: batches.draft(mobile, by=by)) == 1
    assert clicks(lambda: batches.approve(Batch.objects.get(), by=by)) == 4
    assert clicks(lambda: batches.export(Batch.objects.get(), by=by)) == 1
    file = all_paid(Batch.objects.get())
    assert clicks(lambda: results.reconcile(Batch.objects.get(), file, by=by)) == 4
    assert {balance(person) for person in people} == {("0", "0", "10")}
    clicks(lambda: settle(people[0].payouts.get(), "returned", reason="Bounced", by=by))
    assert (balance(people[0]), checks.problems()) == (("10", "0", "0"), [])


def test_opposite_steps_exclude_each_other(committed):
    cash, other, by = method(committed, "cash"), method(committed, "cash", name="Other"), committed.owner
    person = committed.person()
    for rounds in range(1, 5):
        owe([person], "10")
        assert sum(race(*(partial(batches.draft, way, by=by) for way in (cash, other)))) == 1
        batches.approve(Batch.objects.last(), by=by)
        steps = [batches.export, batches.cancel][:: (-1) ** rounds]
        assert sum(race(*(partial(step, Batch.objects.last(), by=by) for step in steps))) == 1
        if Batch.objects.last().state == "exported":
            ends = (partial(settle, Payout.objects.last(), end, by=by) for end in ("paid", "failed"))
            assert sum(race(*ends)) == 1
        owed, sending, paid = ledger.balances(person)["KES"]
        assert (owed + paid, sending, checks.problems()) == (rounds * 10**7, 0, [])


def test_a_killed_process_leaves_nothing_half_done(committed):
    people = crowd(mobile := method(committed), 30, "10")

    def killed():
        before = Transaction.objects.count()
        command = [sys.executable, "-c", DYING, str(committed.project.pk)]
        assert subprocess.run(command, env=on_test_database(), timeout=120).returncode == -signal.SIGKILL
        assert (Transaction.objects.count(), checks.problems()) == (before, [])
        return {balance(person) for person in people}

    assert (killed(), Batch.objects.count()) == ({("10", "0", "0")}, 0)
    batch, _ = send(committed, mobile)
    assert killed() == {("0", "10", "0")}
    results.reconcile(batch, all_paid(batch), by=committed.owner)
    assert ({balance(person) for person in people}, checks.problems()) == ({("0", "0", "10")}, [])
