"""The real operations in a random order, beside a model. `--hypothesis-seed N` tries other orders."""

import itertools
import random
from collections import Counter
from contextlib import ExitStack, suppress
from datetime import timedelta
from uuid import uuid4

import hypothesis
import pytest
from django.db import transaction
from django.db.models import F
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from collection.books import adjustments, statements
from collection.books.verifying import verify
from collection.pay import policies
from collection.payouts import batches, methods
from collection.tasks import assigning, budget, deciding, earning, rates
from collection.tasks.campaigns import Ask
from collection.tasks.models import Assignment, Campaign, Contribution
from collection.tasks.offers import Desk, Offer
from collection.tasks.steps import Payload
from collection.tasks.submitting import Submission
from tests.collection.books.model import DAYS_TO_REVIEW, Books, Fund, Task
from tests.collection.payouts.paying import settle
from tests.collection.tasks.work import hand, send
from workbench.errors import Refusal
from workbench.projects import consents, erasure

RUNS, LENGTH = 4, 130
COINS = {"KES": 10_000, "XOF": 1_000_000}
OFFER = Offer("offered-word", "sw", "en")
VERDICTS = {"accepted": {"verdict": "accept"}, "rejected": {"verdict": "reject", "reason": "other"}}
KNOWN = "maji"
STEPS = [
    *["work", "review"] * 5,
    *["decide", "correct", "appeal", "send_or_settle"] * 3,
    *["wait", "release", "sync_late", "draft"] * 2,
    *["repeat", "offer", "change_mind", "leave", "change_rates", "adjust"],
]


class Project(RuleBasedStateMachine):
    def __init__(self, bench, seen):
        super().__init__()
        self.bench, self.owner, self.seen = bench, bench.owner, seen
        self.books, self.numbers, self.batches = Books(), itertools.count(), {}
        self.undo = ExitStack()
        self.undo.enter_context(transaction.atomic())
        self.undo.callback(transaction.set_rollback, True)

    def teardown(self):
        with self.undo:
            assert verify().problems == []

    @rule(seed=st.integers(0, 2**32))
    def step(self, seed):
        """One rule, since Hypothesis switches rules off at random, and a payout needs most of these."""
        dice = random.Random(f"{seed} {next(self.numbers)}")
        hypothesis.note(name := dice.choice(STEPS))
        getattr(self, name)(dice)

    @initialize(seed=st.integers(0, 2**32))
    def open(self, seed):
        bench, dice = self.bench, random.Random(seed)
        policies.adopt("KES", days_to_review=DAYS_TO_REVIEW, by=self.owner)
        self.people = [bench.person(role) for role in ["contributor"] * 3 + ["reviewer"] * 2]
        self.present, self.withdrawn = list(self.people), set()
        prompts = [f"prompt {n}" for n in range(25)]
        words = bench.campaign("word", *prompts, Ask(Payload("water"), [KNOWN]), batch=3, answers_wanted=2)
        sentences = bench.campaign("write", *prompts, batch=2, votes_wanted=2)
        offers = Desk(self.owner).turn(OFFER).campaign
        funds = Fund(words.pk, "KES"), Fund(sentences.pk, "XOF", most=1), Fund(offers, "KES", unasked=True)
        self.funds = {fund.id: fund for fund in funds}
        for fund in funds:
            self.set_rates(fund, dice)
        self.methods = [methods.save(name=code, kind="cash", currency=code, by=self.owner) for code in COINS]
        for person in self.people[:2]:
            self.take(person, review=False)

    def set_rates(self, fund, dice):
        fund.rate, fund.review_rate = dice.randint(1, 2_500_000), dice.choice([0, 4_321, 700_001])
        fund.most = fund.most and fund.rate * 5 // 2
        fund.budget, fund.cap = (
            dice.randint(3, most) * (fund.most or fund.rate) + 700_001 for most in (60, 20)
        )
        unit = "word" if fund.most else "item"
        terms = rates.Rates(
            fund.currency, fund.budget, fund.cap, fund.rate, unit, fund.most, fund.review_rate
        )
        rates.set_rates(Campaign.objects.get(pk=fund.id), terms, by=self.owner)

    def some(self, dice, among, most=1):
        among = list(among)
        return dice.sample(among, min(len(among), dice.randint(1, most)))

    def person(self, task):
        return next((person for person in self.present if person.pk == task.person), None)

    def row(self, work):
        return Contribution.objects.get(client_id=work.sent.id)

    def hear_verdicts(self):
        """Whether votes accept an answer is no matter of pay, so the model is told."""
        said = dict(Contribution.objects.filter(status__in=VERDICTS).values_list("client_id", "status"))
        for work in self.books.works:
            if work.state == "waiting" and work.sent.id in said:
                self.books.decide(work, said[work.sent.id])
                self.seen["decided by votes"] += 1

    def take(self, person, *, review):
        books, drawn_on = self.books, set()
        for turn in hand(person, review=review):
            fund, task = self.funds[turn.campaign_id], books.tasks.get(turn.pk)
            if task and task.days_left > 0:
                continue
            if not (task and task.most):
                rate = fund.review_rate if review else fund.rate
                about = next((w for w in books.works if review and w.sent.id == turn.about.client_id), None)
                most = rate if review else fund.most or rate
                task = Task(
                    turn.pk, person.pk, fund, rate, most, about, bool(turn.prompt.known) and not review
                )
            books.tasks[turn.pk], task.days_left = task, 7 if review else 21
            drawn_on |= {fund} if task.most else set()
        for fund in drawn_on:
            assert books.free(fund) >= 0
            assert books.own(fund, person.pk) <= fund.cap

    def text(self, words):
        return " ".join(f"neno{next(self.numbers)}" for _ in range(words))

    def answer(self, task, dice):
        if not (person := self.person(task)):
            return
        words, hasty, right = dice.randint(1, 3), dice.random() < 0.2, dice.random() < 0.5
        answer = {"text": KNOWN if task.known and right else self.text(words)}
        answer |= {"meaning": "x"} if task.fund.unasked else {}
        answer = dice.choice(list(VERDICTS.values())) if task.about else answer
        answer = answer if dice.random() < 0.85 else {}
        sent = Submission(uuid4(), task.id, answer, dice.randint(0, 2), seconds=0.1 if hasty else None)
        if person in self.withdrawn and not (task.about and "reviewer" in person.roles):
            assert send(person, sent) == ["waiting"]
            return
        assert send(person, sent) == ["stored"]
        self.seen["corrected" if task.works else "late" if task.days_left <= 0 else "answered"] += 1
        self.books.arrive(task, sent, words=words, hasty=hasty, right=right)
        if task.about:
            self.hear_verdicts()

    def answer_some(self, tasks, dice):
        for task in self.some(dice, [task for task in tasks if not task.works], 4):
            self.answer(task, dice)

    def work(self, dice):
        self.take(person := dice.choice(self.present), review=False)
        self.answer_some([task for task in self.books.tasks.values() if task.person == person.pk], dice)

    def review(self, dice):
        for person in self.some(dice, self.present, 2):
            self.take(person, review=True)
            self.answer_some(
                [t for t in self.books.tasks.values() if t.person == person.pk and t.about], dice
            )

    def sync_late(self, dice):
        self.answer_some([task for task in self.books.tasks.values() if task.days_left <= 0], dice)

    def correct(self, dice):
        for task in self.some(dice, [task for task in self.books.tasks.values() if task.works], 3):
            self.answer(task, dice)

    def repeat(self, dice):
        for work in self.some(dice, [work for work in self.books.works if self.person(work.task)], 3):
            assert send(self.person(work.task), work.sent, work.sent) == ["stored"] * 2

    def offer(self, dice):
        [fund] = (fund for fund in self.funds.values() if fund.unasked)
        for person in self.some(dice, [person for person in self.present if person not in self.withdrawn]):
            sent = Submission(uuid4(), answer={"text": self.text(1), "meaning": "x"}, offer=OFFER)
            assert send(person, sent) == ["stored"]
            turn = Contribution.objects.get(client_id=sent.id).assignment
            rate = fund.rate if turn.most else 0
            task = self.books.tasks[turn.pk] = Task(turn.pk, person.pk, fund, rate, rate)
            self.books.arrive(task, sent, words=1, hasty=False, right=False)
            assert not rate or (self.books.free(fund) >= 0 and self.books.own(fund, person.pk) <= fund.cap)

    def decide(self, dice):
        for work in self.some(dice, [work for work in self.books.works if work.reviewable], 3):
            state, by = dice.choice(list(VERDICTS)), dice.choice([self.owner, *self.people[3:]])
            with suppress(Refusal):
                deciding.decide(self.row(work), VERDICTS[state], by=by)
                self.books.decide(work, state)
                self.seen["appeal heard" if work.appealed else state] += 1

    def appeal(self, dice):
        rejected = [work for work in self.books.works if work.state == "rejected" and self.person(work.task)]
        for work in self.some(dice, rejected, 2):
            outcome = send(self.person(work.task), Submission(uuid4(), appeal=work.sent.id))
            if outcome == ["stored"] and not work.appealed:
                work.state, work.appealed, work.doubtful = "waiting", True, True

    def release(self, dice):
        for row in self.some(dice, earning.held().order_by("pk"), 2):
            [work] = (work for work in self.books.works if work.sent.id == row.client_id)
            assert work.task.id in self.books.held()
            work.declined = dice.random() < 0.5
            earning.release([row.pk], pay=not work.declined, by=self.owner)
            self.seen["declined" if work.declined else "released"] += 1
            if not work.declined:
                work.pay()

    def change_mind(self, dice):
        for person in self.some(dice, [p for p in self.present if p in self.withdrawn] or self.present):
            if person in self.withdrawn:
                consents.give([], by=person)
                self.hear_verdicts()
            else:
                consents.withdraw(person, by=person)
                self.lose_tasks(person)
            self.withdrawn ^= {person}
            self.seen["withdrew"] += 1

    def lose_tasks(self, person):
        for task in self.books.tasks.values():
            task.days_left *= task.person != person.pk

    def leave(self, dice):
        person = dice.choice(self.present)
        if len(self.present) > 3 and dice.random() < 0.3:
            erasure.apply(person)
            self.books.erase(person.pk)
            self.present.remove(person)
            self.seen["erased"] += 1
        else:
            assigning.give_back(person)
            self.lose_tasks(person)

    def wait(self, dice):
        days = dice.choice([1, 7, 13, 21])
        Contribution.objects.update(received_at=F("received_at") - timedelta(days))
        Assignment.objects.update(holds_until=F("holds_until") - timedelta(days))
        self.books.pass_days(days)
        if dice.random() < 0.7:
            self.seen["paid unreviewed"] += earning.pay_overdue()
            self.books.pay_overdue()

    def change_rates(self, dice):
        self.set_rates(dice.choice(list(self.funds.values())), dice)

    def adjust(self, dice):
        person, fund = dice.choice(self.people), dice.choice(list(self.funds.values()))
        kind, amount = dice.choice(adjustments.KINDS), dice.choice([-1, 1, 2]) * 1_000_000
        campaign = Campaign.objects.get(pk=fund.id) if kind != "advance" and dice.random() < 0.5 else None
        entry, key = (person, kind, amount, fund.currency, "Agreed"), uuid4()
        with suppress(Refusal):
            made = [adjustments.add(*entry, key=key, campaign=campaign, by=self.owner) for _ in range(2)]
            assert made == [True, False]
            (self.books.paid if kind == "advance" else self.books.by_hand)[person.pk, fund.currency] += amount
            self.books.charged[fund] += amount if campaign else 0
            self.seen["adjusted"] += 1

    def draft(self, dice):
        method = dice.choice(self.methods)
        code, coin = method.currency, COINS[method.currency]
        self.books.pay_overdue()
        owed = {person.pk: self.books.of(person.pk, code)[1] for person in self.people}
        if not (due := {person: sum // coin * coin for person, sum in owed.items() if sum >= coin}):
            with pytest.raises(Refusal, match="nobody to pay"):
                batches.draft(method, by=self.owner)
            return
        batch = batches.draft(method, by=self.owner)
        assert dict(batch.payouts.values_list("person", "amount")) == due
        self.books.sending.update({(person, code): amount for person, amount in due.items()})
        self.batches[batch] = due

    def send_or_settle(self, dice):
        for batch in self.some(dice, self.batches, 2):
            code, unsettled = batch.method.currency, self.batches[batch]
            if batch.state == "draft" and dice.random() < 0.25:
                batches.cancel(batch, by=self.owner)
                self.books.sending.subtract({(p, code): amount for p, amount in unsettled.items()})
                del self.batches[batch]
                self.seen["cancelled"] += 1
                continue
            if batch.state == "draft":
                batches.approve(batch, by=self.owner)
                batches.export(batch, by=self.owner)
            for payout in batch.payouts.order_by("pk"):
                outcome, key = (
                    dice.choice(["paid", "failed", "returned", "unknown"]),
                    (payout.person_id, code),
                )
                with suppress(Refusal):
                    came_back = (payout.state, outcome) == ("paid", "returned")
                    settle(payout, outcome, reason="As told", by=self.owner)
                    amount = unsettled.pop(payout.person_id, 0)
                    self.books.sending[key] -= amount
                    self.books.paid[key] += amount * (outcome == "paid") - payout.amount * came_back
                self.seen[f"payout {payout.state}"] += 1

    @invariant()
    def the_books_agree(self):
        for person in self.people:
            shown = {t.currency: (t.pending, t.owed, t.sending, t.paid) for t in statements.totals(person)}
            for code in COINS:
                assert shown.get(code, (0, 0, 0, 0)) == self.books.of(person.pk, code)
        for fund in self.funds.values():
            now = budget.standing(Campaign(pk=fund.id))
            assert (now.spent, now.free) == (self.books.spent(fund), self.books.free(fund))


def test_the_books_always_agree_with_a_model(bench, pytestconfig):
    seen = Counter()
    settings = hypothesis.settings(
        max_examples=RUNS,
        stateful_step_count=LENGTH,
        derandomize=pytestconfig.getoption("hypothesis_seed") is None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    run_state_machine_as_test(lambda: Project(bench, seen), settings=settings)
    wanted = {
        "late",
        "corrected",
        "withdrew",
        "paid unreviewed",
        "decided by votes",
        "appeal heard",
        "adjusted",
    }
    assert set(+seen) >= wanted | {f"payout {state}" for state in ("paid", "failed", "unknown")}
