from itertools import permutations
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from collection.tasks import assigning, deciding, offers
from collection.tasks.campaigns import Ask
from collection.tasks.models import Contribution
from collection.tasks.offers import Offer
from collection.tasks.steps import Options, Payload
from collection.tasks.submitting import Submission
from tests.collection.tasks.work import assigned, hand, let_lapse, said, send
from tests.servers import at_once
from tests.sounds import spoken
from workbench.projects import consents
from workbench.projects.roles import Forbidden


def flags():
    return [row.flags for row in Contribution.objects.order_by("pk")]


def test_a_bad_item_gets_its_own_error_and_the_rest_land(bench):
    speaker = bench.person()
    mine, [theirs] = assigned(bench, speaker, 5), assigned(bench, bench.person(), 1)
    good = said(mine[0], "ma\u0301ji ")
    assert send(
        speaker,
        said(theirs, "a"),
        said(mine[1], " \0"),
        said(mine[2], "a" * 201),
        Submission(uuid4(), mine[3], {"other": "a"}),
        Submission(uuid4(), mine[3], {"text": ["a"]}),
        good,
        good,
        Submission(good.id, mine[0], {"text": "changed"}),
        Submission(good.id, mine[4], {"text": "máji"}),
    ) == [*["invalid"] * 5, "stored", "stored", "conflict", "conflict"]
    assert Contribution.objects.get().answer == {"text": "máji"}


def test_a_batch_costs_the_same_queries_as_one(bench):
    speaker = bench.person()
    work = [said(pk, "neno") for pk in assigned(bench, speaker, 52)]

    def queries(batch):
        with CaptureQueriesContext(connection) as captured:
            send(speaker, *batch)
        return len(captured)

    queries(work[:1])
    assert queries(work[1:2]) == queries(work[2:])


def test_work_waits_for_consent_and_a_repeat_needs_none(bench):
    speaker = bench.person()
    first, second = (said(pk, "a") for pk in assigned(bench, speaker, 2))
    send(speaker, first)
    consents.withdraw(speaker, by=speaker)
    assert send(speaker, first, second) == ["stored", "waiting"]
    assert assigning.next_task(speaker) is None
    consents.give([], by=speaker)
    assert send(speaker, second) == ["stored"]


def test_an_answer_waits_for_its_authors_own_recording(bench):
    speaker, other = bench.person(), bench.person()
    [task] = assigned(bench, speaker, 1, options=Options(voice="must"))
    answer = Submission(uuid4(), task, {"text": "maji", "audio": spoken(other, container="wav")})
    assert send(speaker, said(task, "maji"), answer) == ["invalid", "waiting"]
    spoken(speaker, container="wav")
    assert send(speaker, answer) == ["stored"]


@pytest.mark.parametrize("together", [True, False])
def test_the_last_correction_stands_in_whatever_order_they_come(bench, together):
    speaker = bench.person()
    orders = list(permutations([("first", 0), ("second", 1), ("", 2)]))
    for task, order in zip(assigned(bench, speaker, 6), orders, strict=True):
        items = [said(task, text, attempt=attempt) for text, attempt in order]
        for batch in [items] if together else zip(items):
            assert set(send(speaker, *batch)) == {"stored"}
    standing = Contribution.objects.exclude(status="replaced")
    assert list(standing.values_list("answer__text", "status")) == [("second", "pending")] * 6
    assert Contribution.objects.count() == 18
    assert assigning.next_task(bench.person()) is None


def test_a_correction_after_the_decision_is_reviewed_again(bench):
    speaker = bench.person()
    bench.campaign("word", "water")
    first = bench.answer(speaker, "mji")
    deciding.decide(first, {"verdict": "reject", "reason": "spelling"}, by=bench.owner)
    send(speaker, said(first.assignment_id, "maji", attempt=1))
    rows = Contribution.objects.order_by("pk").values_list("status", "flags")
    assert list(rows) == [("rejected", []), ("pending", ["second"])]
    assert assigning.next_task(bench.person()) is None


def test_late_work_counts_though_another_has_its_place(bench):
    late, other = bench.person(), bench.person()
    [task] = assigned(bench, late, 1)
    let_lapse()
    bench.answer(other, "maji")
    assert send(late, said(task, "mai")) == ["stored"]
    assert Contribution.objects.filter(status="pending").count() == 2


def test_the_same_batch_on_many_connections_is_stored_once(committed):
    speaker = committed.person()
    work = [said(pk, f"neno {pk}") for pk in assigned(committed, speaker, 20)]
    assert at_once(*[lambda: send(speaker, *work)] * 6) == [["stored"] * 20] * 6
    assert Contribution.objects.count() == 20


def test_copies_repeats_and_haste_are_flagged_and_still_wait_for_a_person(bench):
    speaker = bench.person()
    tasks = assigned(bench, speaker, 6)
    send(speaker, said(tasks[0], "Word 0!"), said(tasks[1], "maji"), said(tasks[2], "Maji"))
    send(
        speaker,
        said(tasks[3], "maji."),
        said(tasks[4], "a" * 100, seconds=2),
        said(tasks[5], "jiwe", seconds=2),
    )
    assert flags() == [["copied"], [], ["duplicate"], ["duplicate"], ["fast"], []]
    assert set(Contribution.objects.values_list("status", flat=True)) == {"pending"}


def test_two_people_agreeing_is_no_copy_unless_they_made_it_up(bench):
    bench.campaign("word", "water", answers_wanted=2)
    bench.campaign("write", "rain", answers_wanted=2)
    for person in (bench.person(), bench.person()):
        bench.answer(person, "maji")
        bench.answer(person, "Mvua inanyesha.")
    assert flags() == [[], [], [], ["duplicate"]]


def test_silence_clipping_and_a_reused_recording_are_flagged(bench):
    speaker = bench.person()
    bench.campaign("record", *"abcde")
    good = spoken(speaker, 3)
    for audio in (good, spoken(speaker, loudness=0.001), spoken(speaker, loudness=3), good):
        bench.answer(speaker, {"audio": audio}, seconds=5)
    bench.answer(speaker, {"audio": spoken(speaker, 4)}, seconds=2)
    assert flags() == [[], ["silent"], ["clipped"], ["duplicate"], ["fast"]]


def test_a_known_answer_passes_at_once_and_another_goes_to_a_reviewer(bench):
    bench.campaign("word", "fire", Ask(Payload("water"), known=["maji", "mai"]), answers_wanted=3)
    outcomes = []
    for text, verdict in (("Maji", None), ("madzi", "accept"), ("x", "reject")):
        person = bench.person()
        [check] = [turn for turn in hand(person) if turn.prompt.known]
        send(person, item := said(check.pk, text))
        row = Contribution.objects.get(client_id=item.id)
        if verdict:
            assert (row.status, row.flags) == ("pending", ["missed"])
            deciding.decide(row, {"verdict": verdict, "reason": "meaning"}, by=bench.owner)
            row.refresh_from_db()
        outcomes.append((row.status, row.passed))
    assert outcomes == [("checked", True), ("accepted", True), ("rejected", False)]


def test_offers_are_stored_once_and_only_so_many_wait(bench, monkeypatch):
    monkeypatch.setattr(offers, "MAX_WAITING", 2)
    speaker, word = bench.person(), Offer("offered-word", "sw", "en")
    one, two, three = (Submission(uuid4(), answer={"text": t, "meaning": "x"}, offer=word) for t in "abc")
    wrong = [
        Submission(uuid4(), offer=word),
        Submission(uuid4(), answer={"text": "a"}, offer=Offer("word", "sw", "en")),
        Submission(uuid4(), answer=one.answer, offer=Offer("offered-word", "en", "sw")),
    ]
    assert send(speaker, one, one, *wrong) == ["stored", "stored", *["invalid"] * 3]
    assert send(speaker, one, two, three) == ["stored", "stored", "waiting"]
    assert Contribution.objects.count() == 2
    assert assigning.next_task(speaker) is None


def test_an_elder_is_the_author_of_what_a_coordinator_enters(bench):
    elder, scribe = bench.person(), bench.person("coordinator")
    [task] = assigned(bench, elder, 1)
    with pytest.raises(Forbidden):
        send(elder, said(task, "maji"), scribe=bench.person())
    send(elder, said(task, "maji"), scribe=scribe)
    row = Contribution.objects.get()
    assert (row.author, row.scribe, list(row.source.people.all())) == (elder, scribe, [elder])
    assert assigning.next_task(scribe, review=True) is None
    with pytest.raises(Forbidden, match="own work"):
        deciding.decide(row, {"verdict": "accept"}, by=scribe)
