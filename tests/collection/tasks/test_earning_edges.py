"""Ways round the rules of pay, and locks that could meet head on."""

from threading import Event
from uuid import uuid4

import pytest
from django.db import connection

from collection.books.verifying import verify
from collection.tasks import assigning, budget, deciding, earning, offers
from collection.tasks.models import Contribution
from collection.tasks.offers import Offer
from collection.tasks.submitting import Submission
from tests.collection.tasks.test_earning import REJECT, books, owed, wait, words
from tests.collection.tasks.work import hand, said, send
from tests.servers import at_once, eventually
from workbench.projects import sources


def offered(kind="offered-word"):
    return Submission(uuid4(), answer={"text": "jua", "meaning": "sun"}, offer=Offer(kind, "sw", "en"))


def someone_waits():
    with connection.cursor() as cursor:
        cursor.execute("SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted)")
        return cursor.fetchone()[0]


def pause_after(monkeypatch, owner, name):
    """Its first caller sets the event, and goes on only once another connection waits for a lock."""
    reached, real = Event(), getattr(owner, name)

    def paused(*arguments):
        result = real(*arguments)
        if not reached.is_set():
            reached.set()
            eventually(someone_waits, 10)
        return result

    monkeypatch.setattr(owner, name, paused)
    return reached


@pytest.mark.parametrize("together", [False, True])
def test_an_appeal_beside_a_correction_is_pending_once(bench, together):
    campaign = bench.pay(bench.campaign("write", "rain"), "1", unit="word", most="5")
    answer = bench.answer(speaker := bench.person(), "Mvua inanyesha sana")
    deciding.decide(answer, REJECT, by=bench.owner)
    both = [said(answer.assignment_id, "Mvua ipo", attempt=1), Submission(uuid4(), appeal=answer.client_id)]
    for batch in [both] if together else [[each] for each in both]:
        send(speaker, *batch)
    assert (list(earning.pending()), books(campaign)[1]) == ([answer], "3")


def test_sending_declined_work_again_does_not_pay_it(bench):
    bench.pay(bench.campaign("word", "water"), "5", review_rate="1")
    speaker, reviewer = bench.person(), bench.person("reviewer")
    bench.answer(speaker, "maji")
    vote = bench.answer(reviewer, {"verdict": "accept"}, review=True, seconds=0.1)
    earning.release([vote.pk], pay=False, by=bench.owner)
    send(reviewer, Submission(uuid4(), vote.assignment_id, {"verdict": "accept"}, attempt=1))
    assert (wait(30), owed(reviewer)) == (0, "0")


def test_an_offer_and_a_rejection_do_not_deadlock_with_assigning(committed, monkeypatch):
    committed.pay(committed.campaign("word", "water", "fire"), "5")
    speaker, other, reviewer = committed.person(), committed.person(), committed.person("reviewer")
    committed.answer(speaker, "maji")
    vote = Submission(uuid4(), assigning.next_task(reviewer, review=True).pk, REJECT)
    offering = pause_after(monkeypatch, budget, "afford")
    sent, _ = at_once(lambda: send(reviewer, offered(), vote), lambda: offering.wait(10) and hand(other))
    assert sent == ["stored"] * 2


def test_first_offers_of_two_kinds_do_not_deadlock(committed, monkeypatch):
    one, other = committed.person(), committed.person()
    sources.editorial()
    offering = pause_after(monkeypatch, offers.Desk, "assign")
    at_once(
        lambda: send(one, offered(), offered("offered-sentence")),
        lambda: offering.wait(10) and send(other, offered("offered-sentence")),
    )
    assert Contribution.objects.count() == 3


def test_a_vote_takes_the_ledger_only_after_the_dictionary(bench):
    """Or a long import would keep everyone's pay waiting."""
    bench.pay(bench.campaign("word", "water"), "5", review_rate="1")
    bench.answer(bench.person(), "maji")
    task, taken = assigning.next_task(reviewer := bench.person("reviewer"), review=True), []

    def note(execute, query, values, *rest):
        taken.extend(values[:1] if "pg_advisory_xact_lock" in query else ())
        return execute(query, values, *rest)

    with connection.execute_wrapper(note):
        send(reviewer, Submission(uuid4(), task.pk, {"verdict": "accept"}))
    assert set(taken[taken.index("ledger") :]) == {"ledger"}


@pytest.mark.parametrize("first", ["", "rejected", "short"])
def test_correcting_is_no_way_round_the_cap(bench, first):
    bench.pay(bench.campaign("write", *words(9)), "1", unit="word", most="3", cap="6")
    speaker, turns = bench.person(), []
    while len(turns) < 4:
        answer = bench.answer(speaker, f"neno{len(turns)}" if first else {})
        turns.append(answer.assignment_id)
        if first == "rejected":
            deciding.decide(answer, REJECT, by=bench.owner)
    send(speaker, *(said(turn, f"Mvua inanyesha {turn}", attempt=1) for turn in turns))
    for answer in Contribution.objects.filter(status="pending"):
        bench.accept(answer)
    assert (owed(speaker), verify().problems) == ("6", [])
