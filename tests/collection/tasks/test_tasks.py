from datetime import timedelta
from uuid import UUID, uuid4

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from collection.tasks import assigning, review
from collection.tasks.models import Assignment, Contribution, Prompt
from collection.tasks.submitting import Submission, submit
from lexicon.corpus.models import Translation
from tests.servers import at_once
from workbench.errors import Refusal
from workbench.projects import consents
from workbench.projects.models import Channel
from workbench.projects.roles import Forbidden


def send(person, *submissions):
    return [receipt.outcome for receipt in submit(submissions, by=person, channel=Channel.WEB)]


def assigned(bench, person, count):
    campaign = bench.campaign("word", *(f"word {n}" for n in range(count)))
    return [
        Assignment.objects.create(prompt=p, payee=person).pk for p in Prompt.objects.filter(campaign=campaign)
    ]


def test_accepted_work_is_in_the_next_snapshot_and_nothing_else_is(bench):
    speaker = bench.person()
    bench.campaign("word", "water", "fire", "stone")
    bench.campaign("sentence", "Good morning.")
    water, fire, _, morning = (
        bench.answer(speaker, text) for text in ("ma\u0301ji ", "x", "jiwe", "Habari.")
    )
    assert not any(bench.snapshot().values())

    for contribution in (water, morning, morning):
        review.accept(contribution, by=bench.owner)
    review.reject(fire, "Not a word.", by=bench.owner)
    rows = bench.snapshot()
    assert [(row["headword"], row["gloss"]) for row in rows["dictionary"]] == [("máji", "water")]
    assert [(row["text"], row["translation"]) for row in rows["parallel"]] == [("Habari.", "Good morning.")]
    assert list(Translation.objects.get().source.people.all()) == [speaker]
    assert "Not a word." in bench.client(speaker).get(bench.url("contribute/")).text


def test_a_bad_item_gets_its_own_error_and_the_rest_land(bench):
    speaker = bench.person()
    mine, [theirs] = assigned(bench, speaker, 5), assigned(bench, bench.person(), 1)
    good = Submission(uuid4(), mine[0], {"text": "maji"})
    assert send(
        speaker,
        Submission(uuid4(), theirs, {"text": "a"}),
        Submission(uuid4(), mine[1], {"text": " \0"}),
        Submission(uuid4(), mine[2], {"text": "a" * 201}),
        Submission(uuid4(), mine[3], {"other": ["a"]}),
        good,
        good,
        Submission(good.id, mine[0], {"text": "changed"}),
        Submission(good.id, mine[4], {"text": "maji"}),
    ) == [*["invalid"] * 4, "stored", "stored", "conflict", "conflict"]
    assert Contribution.objects.get().answer == {"text": "maji"}


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(st.integers(0, 5), max_size=6), max_size=6))
def test_batches_repeated_in_any_order_store_each_answer_once(bench, batches):
    with transaction.atomic():
        speaker = bench.person()
        work = [
            Submission(UUID(int=n), pk, {"text": f"neno {n}"})
            for n, pk in enumerate(assigned(bench, speaker, 6))
        ]
        for batch in batches:
            assert send(speaker, *(work[n] for n in batch)) == ["stored"] * len(batch)
        stored = sorted(row.answer["text"] for row in Contribution.objects.all())
        assert stored == sorted({f"neno {n}" for batch in batches for n in batch})
        transaction.set_rollback(True)


def test_a_batch_costs_the_same_queries_as_one(bench):
    speaker = bench.person()
    work = [Submission(uuid4(), pk, {"text": "neno"}) for pk in assigned(bench, speaker, 52)]

    def queries(batch):
        with CaptureQueriesContext(connection) as captured:
            send(speaker, *batch)
        return len(captured)

    queries(work[:1])
    assert queries(work[1:2]) == queries(work[2:])


def test_no_work_is_taken_without_consent(bench):
    speaker = bench.person(consent=None)
    with pytest.raises(Forbidden, match="consent"):
        send(speaker, Submission(uuid4(), assigned(bench, speaker, 1)[0], {"text": "a"}))
    assert bench.client(speaker).get(bench.url("contribute/")).url == bench.url("consent/")


def test_a_skip_a_rejection_or_an_hour_frees_a_prompt(bench):
    bench.campaign("word", "water")
    first, second, third, fourth = (bench.person() for _ in range(4))
    task = assigning.next_task(first)
    assert (assigning.next_task(first), assigning.next_task(second)) == (task, None)
    send(first, Submission(uuid4(), task.pk, {}))
    assert assigning.next_task(first) is None
    review.reject(bench.answer(second, "x"), "No.", by=bench.owner)
    late = assigning.next_task(third)
    Assignment.objects.filter(pk=late.pk).update(holds_until=timezone.now() - timedelta(hours=1))
    assert assigning.next_task(fourth)
    assert send(third, Submission(uuid4(), late.pk, {"text": "maji"})) == ["stored"]


def test_people_at_once_get_no_more_turns_than_are_wanted(committed):
    committed.campaign("word", "water", answers_wanted=2)
    tasks = at_once(*(lambda p=committed.person(): assigning.next_task(p) for _ in range(6)))  # noqa: B008
    assert sum(task is not None for task in tasks) == 2


def test_two_reviewers_at_once_add_it_once(committed):
    committed.campaign("sentence", "Hello.")
    contribution = committed.answer(committed.person(), "Jambo.")
    at_once(*[lambda: review.accept(contribution, by=committed.owner)] * 3)
    assert Translation.objects.count() == 1
    with pytest.raises(Refusal, match="no longer waits"):
        review.reject(contribution, "Too late.", by=committed.owner)


def test_review_is_for_other_reviewers_while_the_author_consents(bench):
    bench.campaign("word", "water")
    author = bench.person("reviewer")
    contribution = bench.answer(author, "maji")
    for person in (author, bench.person()):
        with pytest.raises(Forbidden):
            review.accept(contribution, by=person)
    consents.withdraw(author, by=author)
    assert bench.client().get(bench.url(f"review/{contribution.pk}/")).status_code == 404
    with pytest.raises(Refusal, match="withdrew"):
        review.accept(contribution, by=bench.owner)


def test_a_refused_answer_stays_in_its_box_as_text(bench):
    bench.campaign("word", "water")
    speaker = bench.person()
    typed = "<b>" + "a" * 200
    data = {"id": uuid4(), "assignment": assigning.next_task(speaker).pk, "text": typed}
    page = bench.client(speaker).post(bench.url("contribute/"), data).text
    assert "longer than 200" in page
    assert "&lt;b&gt;" + "a" * 200 in page
