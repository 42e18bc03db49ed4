import random
from uuid import uuid4

import pytest

from collection.tasks import assigning, deciding, describing
from collection.tasks.campaigns import Ask
from collection.tasks.models import Contribution
from collection.tasks.steps import Payload
from collection.tasks.submitting import Submission
from lexicon.corpus.models import Translation
from lexicon.dictionary.models import Entry
from tests.collection.tasks.work import hand, let_lapse, said, send
from tests.servers import at_once
from workbench.errors import Refusal
from workbench.projects import consents, languages
from workbench.projects.models import Dialect
from workbench.projects.roles import Forbidden

ACCEPT = {"verdict": "accept"}


def status(contribution):
    contribution.refresh_from_db()
    return contribution.status


def test_only_accepted_work_trains_and_a_contributor_sees_why(bench):
    speaker, reviewer = bench.person(), bench.person("reviewer", consent=None)
    bench.campaign("word", "water", "fire", "stone", "sun")
    for text in ("maji", "x", "jiwwe", "jua"):
        bench.answer(speaker, text)
    bench.vote(reviewer, "accept")
    bench.vote(reviewer, "reject", reason="language", remark="Not a word.")
    bench.vote(reviewer, "correct", text="jiwe")
    assert [row["headword"] for row in bench.snapshot()["dictionary"]] == ["maji", "jiwe"]
    sun, stone, fire, _ = describing.history(speaker, 10)
    assert (sun.status, stone.answer, stone.corrected) == ("pending", {"text": "jiwwe"}, {"text": "jiwe"})
    assert (fire.status, fire.reason, fire.remark) == ("rejected", "It is not in the language", "Not a word.")


def test_review_is_for_other_reviewers_while_the_author_consents(bench):
    bench.campaign("word", "water")
    contribution = bench.answer(author := bench.person("reviewer"), "maji")
    for person in (author, bench.person()):
        assert assigning.next_task(person, review=True) is None
        with pytest.raises(Forbidden):
            deciding.decide(contribution, ACCEPT, by=person)
    task = assigning.next_task(bench.owner, review=True)
    consents.withdraw(author, by=author)
    assert hand(bench.owner, review=True) == []
    assert send(bench.owner, Submission(uuid4(), task.pk, ACCEPT)) == ["stored"]
    with pytest.raises(Refusal, match="withdrew"):
        bench.accept(contribution)
    assert status(contribution) == "pending"
    consents.give([], by=author)
    assert status(contribution) == "accepted"


def test_two_reviewers_at_once_add_it_once(committed):
    committed.campaign("sentence", "Hello.")
    contribution = committed.answer(committed.person(), "Jambo.")
    votes = []
    for _ in range(3):
        let_lapse()
        task = assigning.next_task(reviewer := committed.person("reviewer"), review=True)
        votes.append(lambda by=reviewer, task=task: send(by, Submission(uuid4(), task.pk, ACCEPT)))
    at_once(*votes, *[lambda: deciding.decide(contribution, ACCEPT, by=committed.owner)] * 2)
    assert Translation.objects.count() == 1
    with pytest.raises(Refusal, match="no longer waits"):
        deciding.decide(contribution, {"verdict": "reject", "reason": "other"}, by=committed.owner)


def test_votes_settle_it_when_enough_agree(bench):
    bench.campaign("word", "water", votes_wanted=2)
    answer = bench.answer(bench.person(), "mmaji")
    seen = []
    for vote in ({"verdict": "correct", "text": "maji"}, ACCEPT, {"verdict": "correct", "text": "maji "}):
        bench.answer(voter := bench.person(), vote, review=True)
        assert assigning.next_task(voter, review=True) is None
        seen.append(status(answer))
    assert seen == ["pending", "pending", "accepted"]
    assert Entry.objects.get().headword == "maji"
    votes = Contribution.objects.filter(status="voted").order_by("pk")
    assert [vote.agreed for vote in votes] == [True, False, True]


def test_no_more_voters_are_asked_than_could_be_needed(bench):
    bench.campaign("word", "water", votes_wanted=2)
    bench.answer(bench.person(), "maji")
    assert [len(hand(bench.person(), review=True)) for _ in range(3)] == [1, 1, 0]


def test_votes_that_cannot_agree_go_to_a_reviewer(bench):
    bench.campaign("word", "water", votes_wanted=2)
    answer = bench.answer(bench.person(), "maji")
    bench.vote(bench.person(), "accept")
    bench.vote(bench.person(), "reject", reason="other")
    bench.vote(bench.person(), "correct", text="mai")
    assert assigning.next_task(bench.person(), review=True) is None
    bench.vote(bench.person("reviewer"), "correct", text="madzi")
    assert (status(answer), answer.disputed, answer.corrected) == ("accepted", True, {"text": "madzi"})


def test_speakers_vote_in_their_own_dialect_and_before_no_answer_of_their_own(bench):
    bench.campaign("word", "water", votes_wanted=2, answers_wanted=3)
    author, stranger, copier, voter = people = [bench.person() for _ in range(4)]
    for person, name in zip(people, "NS", strict=False):
        person.dialect = languages.save_dialect(Dialect(), name=name, by=bench.owner)
        person.save()
    bench.answer(author, "maji")
    hand(copier)
    assert hand(stranger, review=True) == hand(copier, review=True) == []
    assert describing.shown(hand(voter, review=True), voter)[0].review.dialect == "N"
    assert hand(voter) == []


def test_a_vote_on_an_answer_that_was_since_corrected_settles_nothing(bench):
    bench.campaign("word", "water")
    first = bench.answer(speaker := bench.person(), "mji")
    task = assigning.next_task(bench.owner, review=True)
    send(speaker, said(first.assignment_id, "maji", attempt=1))
    assert send(bench.owner, Submission(uuid4(), task.pk, ACCEPT)) == ["stored"]
    assert not Entry.objects.exists()
    assert assigning.next_task(bench.owner, review=True).about.answer == {"text": "maji"}


def test_planted_answers_catch_someone_who_accepts_everything(bench):
    random.seed(0)
    checks = [Ask(Payload(f"check {n}"), known=[f"right {n}"]) for n in range(5)]
    bench.campaign("word", *(f"word {n}" for n in range(50)), *checks, votes_wanted=2)
    author, voter = bench.person(), bench.person()
    send(author, *(said(turn.pk, "neno") for turn in hand(author, more=True) if not turn.prompt.known))
    turns = hand(voter, review=True)
    send(voter, *(Submission(uuid4(), turn.pk, ACCEPT) for turn in turns))
    right = [turn.planted["text"] in turn.prompt.known for turn in turns if turn.planted]
    graded = Contribution.objects.filter(author=voter, passed__isnull=False).order_by("assignment")
    assert (len(right), set(right)) == (5, {True, False})
    assert [vote.passed for vote in graded] == right
