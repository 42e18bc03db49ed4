from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from collection.tasks import assigning, campaigns, deciding
from collection.tasks.campaigns import Ask, Terms
from collection.tasks.models import Assignment
from collection.tasks.steps import Options, Payload
from lexicon.corpus.models import Sentence
from tests.collection.tasks.work import hand, let_lapse, said, send
from tests.servers import at_once
from workbench.errors import Refusal
from workbench.projects import consents, languages
from workbench.projects.models import Dialect


def words(count):
    return [f"word {n}" for n in range(count)]


def test_a_skip_a_rejection_or_time_frees_a_prompt(bench):
    bench.campaign("word", "water")
    first, second, third, fourth = (bench.person() for _ in range(4))
    task = assigning.next_task(first)
    assert (assigning.next_task(first), assigning.next_task(second)) == (task, None)
    send(first, said(task.pk, ""))
    assert assigning.next_task(first) is None
    answer = bench.answer(second, "x")
    assert assigning.next_task(third) is None
    deciding.decide(answer, {"verdict": "reject", "reason": "other"}, by=bench.owner)
    assert assigning.next_task(second) is None
    lapsed = assigning.next_task(third)
    let_lapse()
    assert assigning.next_task(third) == lapsed
    assert assigning.take_back(lapsed.prompt.campaign, by=bench.owner) == 1
    assert assigning.next_task(fourth)


def test_people_at_once_get_no_more_turns_than_a_prompt_allows(committed):
    committed.campaign("word", *words(40), answers_wanted=2, batch=15)
    people = [committed.person() for _ in range(8)]

    def work(person):
        for _ in range(3):
            turns = hand(person, more=True)
            send(person, *(said(turn.pk, "neno" * (turn.pk % 4)) for turn in turns[::2]))

    at_once(*(lambda person=person: work(person) for person in people))
    holding = Assignment.objects.exclude(holds_until__lte=timezone.now())
    assert max(Counter(holding.values_list("prompt", flat=True)).values()) == 2


def test_reviewers_at_once_are_given_each_answer_once(committed):
    committed.campaign("word", *words(10))
    send(speaker := committed.person(), *(said(turn.pk, "neno") for turn in hand(speaker)))
    reviewers = [committed.person("reviewer") for _ in range(5)]
    hands = at_once(*(lambda person=person: hand(person, review=True) for person in reviewers))
    assert sorted(map(len, hands)) == [0, 0, 0, 0, 10]


def test_the_first_phone_leaves_work_for_the_rest(bench):
    bench.campaign("word", *words(90))
    people = [bench.person() for _ in range(3)]
    assert [len(hand(person)) for person in people * 2] == [30] * 6


def test_someone_at_a_desk_takes_few_and_can_ask_for_more(bench):
    bench.campaign("word", *words(200))
    person = bench.person()
    assert [len(hand(person, online=True, more=more)) for more in (False, False, True)] == [10, 10, 60]


def test_dates_dialect_and_the_list_of_people_say_who_takes_part(bench):
    north, south = (languages.save_dialect(Dialect(), name=name, by=bench.owner) for name in "NS")
    person, today = bench.person(), timezone.localdate()
    person.dialect = north
    person.save()
    cases = {
        "today only": {"opens_on": today, "closes_on": today},
        "early": {"opens_on": today + timedelta(1)},
        "over": {"closes_on": today - timedelta(1)},
        "closed": {"open": False},
        "north": {"dialect": north},
        "south": {"dialect": south},
        "invited": {"restricted": True, "people": [person]},
        "others": {"restricted": True, "people": [bench.owner]},
    }
    for name, terms in cases.items():
        bench.campaign("word", name, **terms)
    assert [turn.prompt.shown.text for turn in hand(person)] == ["today only", "north", "invited"]


def test_asking_for_more_answers_opens_a_filled_prompt(bench):
    campaign = bench.campaign("word", "water")
    bench.answer(bench.person(), "maji")
    assert hand(second := bench.person()) == []
    campaigns.change(campaign, replace(Terms.of(campaign), answers_wanted=2), by=bench.owner)
    assert len(hand(second)) == 1


def test_one_task_in_ten_is_a_check_and_none_comes_twice(bench):
    checks = [Ask(Payload(f"check {n}"), known=["a"]) for n in range(4)]
    bench.campaign("word", *words(60), *checks, batch=20)
    person = bench.person()
    assert [sum(bool(turn.prompt.known) for turn in hand(person, more=True)) for _ in range(3)] == [2, 4, 4]


def test_a_prompt_goes_when_its_speaker_withdraws(bench):
    speaker, reader = bench.person(), bench.person()
    bench.give(speaker, "sentence", "Hello.", "Jambo.")
    given = Sentence.objects.get(text="Jambo.")
    ask = Ask(Payload(given.text), origin=given.uuid, sources=[given.source_id])
    bench.campaign("record", ask, asked_in="sw", drawn_from="sentence", answers_wanted=2)
    assert len(hand(reader)) == 1
    consents.withdraw(speaker, by=speaker)
    assert hand(reader) == hand(bench.person()) == []


@pytest.mark.parametrize(
    ("kind", "prompts", "given", "cause"),
    [
        ("word", [" "], {}, "at least one prompt"),
        ("word", ["a" * 2001], {}, "longer than 2,000"),
        ("word", ["a"], {"answered_in": "en"}, "in the project's language"),
        ("word", ["a"], {"votes_wanted": 0}, "from 1 to 5"),
        ("sentence", ["a"], {"asked_in": "sw"}, "goes between"),
        ("transcribe", ["a"], {}, "lacks a recording"),
        ("paradigm", ["go"], {}, "lacks its words or forms"),
        ("label", ["a"], {"options": Options(labels=("x", "x "))}, "2 to 50 labels"),
        ("write", ["a", Ask(Payload("b"), known=["c"])], {}, "no single right answer"),
        ("judge", ["a", Ask(Payload("b"), known=["fix"])], {}, "not one of: right, wrong"),
    ],
)
def test_a_campaign_that_could_not_work_is_refused(bench, kind, prompts, given, cause):
    with pytest.raises(Refusal, match=cause):
        bench.campaign(kind, *prompts, **given)


def test_a_prompt_that_is_taken_out_leaves_the_phones_and_can_come_back(bench):
    campaign = bench.campaign("word", "watr", "water")
    person, mistake = bench.person(), campaign.prompts.earliest("pk")
    address = bench.url(f"admin/campaigns/prompts/{mistake.pk}/retire/")
    assert len(hand(person)) == 2
    bench.client().post(address)
    assert [turn.prompt.shown.text for turn in hand(person)] == ["water"]
    bench.client().post(address, {"again": ""})
    assert len(hand(person)) == 2
