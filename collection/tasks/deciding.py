"""Settling a contribution: by one reviewer, or by votes that agree."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Now

from collection.tasks import earning, locks, verdicts
from collection.tasks.accepting.work import Work
from collection.tasks.flags import Flag
from collection.tasks.kinds import KINDS
from collection.tasks.models import Assignment, Contribution, Prompt
from collection.tasks.verdicts import Verdict
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Person, Purpose
from workbench.projects.roles import Forbidden, Permission

Status = Contribution.Status
WITH_TASK = Work.RELATED


def stands(contribution: Contribution, gate: Gate) -> bool:
    """Whether its author, and whoever gave its prompt, still consent."""
    return gate.sources.issuperset([contribution.source_id, *contribution.assignment.prompt.sources])


@transaction.atomic
def decide(contribution: Contribution, vote: Mapping[str, object], *, by: Person) -> None:
    """Settle it at once, whatever votes it has. Saying the same again changes nothing."""
    by.require(Permission.REVIEW)
    if by.pk in (contribution.author_id, contribution.scribe_id):
        raise Forbidden("Nobody reviews their own work: another reviewer must decide on this.")
    locks.deciding()
    row = Contribution.objects.select_related(*WITH_TASK).get(pk=contribution.pk)
    task = KINDS[row.campaign.kind].steps(row.campaign.chosen, row.assignment.prompt.shown)
    verdict = verdicts.given(task, row.answer, vote)
    if (row.status, row.corrected) == (_status(verdict), verdict.corrected):
        return
    if row.status != Status.PENDING or not stands(row, Gate(by, Purpose.SHOW)):
        raise Refusal("This no longer waits for review: someone else decided on it, or its author withdrew.")
    if not _may_hear(row, by):
        raise Forbidden("An appeal goes to someone else: another reviewer must decide on this.")
    _settle(row, verdict, by, _votes(row))
    earning.settle([row.assignment_id], by=by)


def count(answers: Iterable[int], *, by: Person) -> None:
    """Count the votes on these contributions, on which `by` has just voted, under the lock."""
    gate = Gate(by, Purpose.SHOW)
    waiting = Contribution.objects.filter(pk__in=answers, status=Status.PENDING)
    rows = list(waiting.select_related(*WITH_TASK).order_by("pk"))
    for row in rows:
        votes = _votes(row)
        own = next((verdict for vote, verdict in votes.items() if vote.author_id == by.pk), None)
        if own is None or not stands(row, gate) or not _may_hear(row, by):
            continue
        wanted = row.campaign.votes_wanted
        backing = {vote: sum(map(verdict.agrees, votes.values())) for vote, verdict in votes.items()}
        leading = max(votes, key=backing.__getitem__)
        if (wanted == 1 or row.disputed) and by.can(Permission.REVIEW):
            _settle(row, own, by, votes)
        elif 1 < wanted <= backing[leading]:
            _settle(row, votes[leading], by, votes)
        else:
            row.disputed = row.disputed or len(votes) >= 2 * wanted - 1
            row.votes_open = 1 if row.disputed else wanted - backing[leading]
            row.save(update_fields=["disputed", "votes_open"])
    earning.settle([row.assignment_id for row in rows if row.worth and row.status != Status.PENDING], by=by)


def barred(answers: Collection[Contribution]) -> dict[int, set[int | None]]:
    """Who may not decide on each: whoever gave it and, on appeal, whoever had a part in rejecting it."""
    found = {row.pk: {row.author_id, row.scribe_id, row.appealed_from_id} for row in answers}
    votes = Contribution.objects.filter(
        assignment__about__in=[row.pk for row in answers if row.appealed_from_id],
        received_at__lte=F("assignment__about__decision__at"),
    )
    for answer, voter in votes.values_list("assignment__about", "author"):
        found[answer].add(voter)
    return found


def _may_hear(row: Contribution, by: Person) -> bool:
    return row.appealed_from_id is None or (by.can(Permission.REVIEW) and by.pk not in barred([row])[row.pk])


def recount(answers: QuerySet[Contribution]) -> None:
    """Count each one's votes as if the last had just come, under the lock."""
    cast = _cast().filter(assignment__about__in=answers).exclude(author__roles=[])
    last = dict(cast.values_list("assignment__about", "author"))
    by_voter = defaultdict(list)
    for answer, voter in last.items():
        by_voter[voter].append(answer)
    for person in Person.objects.filter(pk__in=list(by_voter)):
        count(by_voter[person.pk], by=person)


def _cast() -> QuerySet[Contribution]:
    """An erased person's vote is empty, and no longer counts."""
    return Contribution.objects.filter(status=Status.VOTED).exclude(answer={}).order_by("pk")


def _votes(row: Contribution) -> dict[Contribution, Verdict]:
    return {vote: verdicts.read(vote.answer, row.answer) for vote in _cast().filter(assignment__about=row)}


def _status(verdict: Verdict) -> str:
    return Status.REJECTED if verdict.kind == "reject" else Status.ACCEPTED


def _settle(row: Contribution, verdict: Verdict, by: Person, votes: dict[Contribution, Verdict]) -> None:
    row.status, row.votes_open = _status(verdict), 0
    row.corrected, row.reason, row.remark = verdict.corrected, verdict.reason, verdict.remark
    row.decision = Change.objects.create(by=by, action=row.status)
    if Flag.MISSED in row.flags:
        row.passed = verdict.kind == "accept"
    if row.status == Status.ACCEPTED:
        row.record = KINDS[row.campaign.kind].accept(Work(row, row.corrected or row.answer, row.decision))
    row.save()
    if row.status == Status.REJECTED:
        free(Contribution.objects.filter(pk=row.pk))
    if len(votes) > 1:
        for vote, said in votes.items():
            vote.agreed = said.agrees(verdict)
        Contribution.objects.bulk_update(votes, ["agreed"])
    audit.record(by, row.status, row)


def free(answers: QuerySet[Contribution]) -> None:
    """Under the lock, give these answers' places to others, unless their author has another there."""
    standing = Contribution.objects.filter(
        assignment=OuterRef("pk"), status__in=[Status.PENDING, Status.ACCEPTED]
    ).exclude(pk__in=answers)
    turns = Assignment.objects.filter(~Exists(standing), contributions__in=answers)
    Prompt.objects.filter(assignments__in=turns, campaign__unasked=False).update(filled=False)
    turns.update(holds_until=Now())
