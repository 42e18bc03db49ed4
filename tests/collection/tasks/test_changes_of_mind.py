"""Consent, terms and visibility change while work is under way. Nothing sticks, and nothing leaks."""

from dataclasses import replace
from uuid import uuid4

import pytest

from collection.tasks import assigning, campaigns, eligible
from collection.tasks.campaigns import Ask, Terms
from collection.tasks.models import Campaign
from collection.tasks.steps import Payload
from collection.tasks.submitting import Submission
from lexicon.corpus.models import Sentence
from tests.collection.tasks.work import hand, send
from tests.servers import at_once
from workbench.projects import consents, sources
from workbench.projects.models import Channel


def now(contribution):
    contribution.refresh_from_db()
    return contribution.status, contribution.votes_open


def change(bench, campaign, **terms):
    campaigns.change(campaign, replace(Terms.of(campaign), **terms), by=bench.owner)


def asked(turns):
    return sorted(turn.prompt.shown.text for turn in turns)


def test_a_withdrawn_answer_that_nobody_can_review_gives_up_its_place(bench):
    bench.campaign("word", "water", "fire", "stone")
    leaver, other = bench.person(), bench.person()
    bench.accept(bench.answer(leaver, "maji"))
    bench.answer(leaver, "moto")
    assert asked(hand(other)) == ["stone"]
    consents.withdraw(leaver, by=leaver)
    assert asked(hand(other)) == ["fire", "stone"]
    assigning.give_back(other)
    consents.give([], by=leaver)
    assert asked(hand(other)) == ["stone"]


@pytest.mark.parametrize("whose", ["answer", "prompt"])
def test_a_vote_that_came_during_a_withdrawal_counts_once_consent_is_back(bench, whose):
    author, giver = bench.person(), bench.person()
    bench.campaign("word", Ask(Payload("water"), sources=[sources.of(giver, Channel.WEB).pk]))
    answer, leaver = bench.answer(author, "maji"), author if whose == "answer" else giver
    task = assigning.next_task(bench.owner, review=True)
    consents.withdraw(leaver, by=leaver)
    send(bench.owner, Submission(uuid4(), task.pk, {"verdict": "accept"}))
    assert now(answer) == ("pending", 1)
    consents.give([], by=leaver)
    assert now(answer) == ("accepted", 0)
    assert answer.decision.by == bench.owner


def test_consenting_and_withdrawing_at_once_do_not_deadlock(committed):
    committed.campaign("word", "water")
    answer = committed.answer(author := committed.person(), "maji")
    at_once(*[lambda: consents.withdraw(author, by=author), lambda: consents.give([], by=author)] * 3)
    answer.assignment.refresh_from_db()
    assert (answer.assignment.holds_until is None) == bool(consents.current(author))


def test_waiting_answers_follow_a_change_in_the_votes_wanted(bench):
    campaign = bench.campaign("word", "water", "fire", votes_wanted=3)
    author = bench.person()
    voted, untouched = bench.answer(author, "maji"), bench.answer(author, "moto")
    for _ in range(2):
        bench.vote(bench.person(), "accept")
    change(bench, campaign, votes_wanted=4)
    assert (now(voted), now(untouched)) == (("pending", 2), ("pending", 4))
    change(bench, campaign, votes_wanted=2)
    assert (now(voted), now(untouched)) == (("accepted", 0), ("pending", 2))


def test_a_change_is_measured_against_the_terms_as_they_now_stand(bench):
    campaign = bench.campaign("word", "water", answers_wanted=2)
    change(bench, Campaign.objects.get(), answers_wanted=1)
    bench.answer(bench.person(), "maji")
    assert hand(other := bench.person()) == []
    change(bench, campaign, title="Saved from a page opened earlier")
    assert asked(hand(other)) == ["water"]


def test_a_voter_is_not_shown_a_prompt_from_a_record_that_is_kept_from_them(bench):
    bench.give(bench.person(), "write", "rain", "Mvua inanyesha.")
    sentence = Sentence.objects.get()
    ask = Ask(Payload(sentence.text), origin=sentence.uuid, sources=[sentence.source_id])
    bench.campaign("sentence", ask, asked_in="sw", answered_in="en", drawn_from="sentence", votes_wanted=2)
    bench.answer(bench.person(), "It rains.")
    assert len(hand(voter := bench.person(), review=True)) == 1
    Sentence.objects.update(visibility="team")
    assert hand(voter, review=True) == []
    assert eligible.waiting(bench.owner).count() == 1
    Sentence.objects.update(visibility="members", status="deleted")
    assert eligible.waiting(voter).count() == 1


def test_a_withdrawn_persons_prompts_and_known_answers_are_shown_to_nobody(bench, monkeypatch):
    monkeypatch.setattr(assigning.random, "random", lambda: 0)  # A planted review always borrows if it can.
    theirs = [sources.of(giver := bench.person(), Channel.WEB).pk]
    secret = [Ask(Payload("secret"), sources=theirs), Ask(Payload("check"), ["siri"], sources=theirs)]
    campaign = bench.campaign("word", "water", *secret, votes_wanted=2)
    author, early = bench.person(), bench.person()
    [water] = [turn for turn in hand(author) if turn.prompt.shown.text == "water"]
    send(author, Submission(uuid4(), water.pk, {"text": "maji"}))
    assert asked(hand(early, review=True)) == ["check", "water"]
    campaigns.add_prompts(campaign, [Ask(Payload("fire"), ["moto"])], by=bench.owner)
    consents.withdraw(giver, by=giver)
    assert hand(author) == []
    assert [turn for turn in eligible.held(early) if turn.planted] == []
    assert [turn.planted for turn in hand(bench.person(), review=True) if turn.planted] == [{"text": "moto"}]


def test_voters_on_a_closed_campaigns_backlog_still_meet_checks(bench):
    campaign = bench.campaign("word", "water", votes_wanted=2)
    bench.answer(bench.person(), "maji")
    campaigns.add_prompts(campaign, [Ask(Payload("fire"), ["moto"])], by=bench.owner)
    change(bench, campaign, open=False)
    assert asked(hand(bench.person(), review=True)) == ["fire", "water"]
