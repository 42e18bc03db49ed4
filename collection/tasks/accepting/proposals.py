"""Weighing speakers' answers to a proposed meaning or translation, and keeping the record in step with them.

An answer's `record` is what it now backs. It has none while it says “wrong”, or is outvoted.
"""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db.models import Count, Q

from collection.tasks.accepting.proposed import Claim, Meanings, Pairs
from collection.tasks.accepting.work import Work
from collection.tasks.flags import alike
from collection.tasks.models import Contribution, Prompt
from collection.tasks.steps import Answer
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Person, Purpose
from workbench.projects.models.people import owners

KEEPERS: dict[str, type[Meanings | Pairs]] = {"check-word": Meanings, "check-pair": Pairs}
ACCEPTED = Contribution.Status.ACCEPTED


def meanings(answers: Iterable[Answer], proposed: str) -> list[str]:
    """What each answer says that the prompt means: nothing, if it only faults the proposal.

    Corrections that differ only in case, punctuation or marks are one, worded as the first.
    """
    said = ["" if each["judgement"] == "wrong" else each.get("meaning", proposed) for each in answers]
    corrections = [each for each in said if each not in ("", proposed)]
    return [next(c for c in corrections if alike(c, each)) if each in corrections else each for each in said]


def accept(work: Work) -> UUID | None:
    works = [*_accepted(work.prompt, work.change), work]
    _settle(works, Gate(work.change.by, Purpose.SHOW).sources)
    return work.contribution.record


def reconsider(person: Person, *, consents: bool) -> None:
    """Under `locks.deciding`, as their consent goes or comes back: others may have answered alike."""
    theirs = Contribution.objects.filter(author=person, status=ACCEPTED, campaign__kind__in=KEEPERS)
    answers = Count("assignments", filter=Q(assignments__contributions__status=ACCEPTED))
    prompts = Prompt.objects.filter(pk__in=theirs.values("assignment__prompt"))
    if shared := list(prompts.alias(answers=answers).filter(answers__gt=1).order_by("pk")):
        consenting = Gate(owners().first(), Purpose.SHOW).sources  # The person may no longer be a member.
        if not consents:
            consenting -= set(person.sources.values_list("pk", flat=True))
        change = Change.objects.create(by=person, action="changed consent")
        for prompt in shared:
            _settle(_accepted(prompt, change), consenting)


def _accepted(prompt: Prompt, change: Change) -> list[Work]:
    rows = Contribution.objects.filter(assignment__prompt=prompt, status=ACCEPTED).exclude(answer={})
    rows = rows.select_related(*Work.RELATED).order_by("decision")
    return [Work(row, row.corrected or row.answer, change) for row in rows]


def _settle(works: Sequence[Work], consenting: frozenset[int]) -> None:
    heard = [work for work in works if consenting.issuperset([work.source.pk, *work.prompt.sources])]
    if not heard:
        return
    said = meanings((work.answer for work in works), works[0].prompt.shown.note)
    claims = {work.contribution: Claim(work, meaning) for work, meaning in zip(works, said, strict=True)}
    in_order = sorted(heard, key=lambda work: (work.contribution.attempt, work.contribution.pk))
    latest = {work.contribution.author_id: claims[work.contribution] for work in in_order}
    standing = [claim for claim in latest.values() if _stands(claim, [*latest.values()])]
    keeper = KEEPERS[works[0].campaign.kind]([*claims.values()], standing, consenting)
    for claim in (claims[work.contribution] for work in heard):
        if claim.record and claim not in standing:
            keeper.remove(claim)
            claim.record = None
    for claim in standing:
        claim.record = claim.record or keeper.add(claim)
    keeper.finish()
    Contribution.objects.bulk_update(claims, ["record"])


def _stands(claim: Claim, claims: Sequence[Claim]) -> bool:
    """A correction is its speaker's own word. The proposal needs most of those in the same dialect."""
    if claim.meaning != claim.work.prompt.shown.note:
        return bool(claim.meaning)
    dialect = claim.work.dialect
    peers = [each for each in claims if dialect is None or each.work.dialect in (None, dialect)]
    return 2 * sum(each.meaning == claim.meaning for each in peers) > len(peers)
