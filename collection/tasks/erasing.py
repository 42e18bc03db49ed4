"""Erasing from tasks. Assignments and contributions keep their rows, since pay is keyed by them."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now

from collection.tasks import deciding, earning, locks
from collection.tasks.models import Assignment, Attachment, Campaign, Contribution, Prompt
from lexicon.corpus import erasing as corpus
from workbench.projects.erasure import naming
from workbench.projects.models import Person

Status = Contribution.Status
FILES = ("audio", "picture")


def erase(person: Person, sources: frozenset[int]) -> None:
    prompts = Prompt.objects.filter(sources__overlap=list(sources))
    # Whoever could still send something that repeats their work: an answer to such a prompt, or a vote.
    touching = Assignment.objects.filter(Q(prompt__in=prompts) | Q(about__author=person) | Q(payee=person))
    turns = Assignment.objects.filter(pk__in=[*touching.values_list("pk", flat=True), *_planted(prompts)])
    for payee in Person.objects.filter(pk__in=turns.values("payee")).order_by("pk"):
        locks.person(payee)
    locks.deciding()

    turns.exclude(planted=None).update(planted={})
    turns.filter(holds_until__gt=Now()).update(holds_until=Now())
    _clear_remarks(person)
    released = _empty(Contribution.objects.filter(assignment__in=turns), person)
    for payload in prompts.values_list("payload", flat=True):
        released.update(payload[name] for name in FILES if name in payload)
    prompts.update(payload={}, known=[], filled=True)
    Campaign.people.through.objects.filter(person=person).delete()
    corpus.release(released)


def files_named(hashes: Collection[str]) -> set[str]:
    named = {
        *Attachment.objects.filter(media__hash__in=hashes).values_list("media__hash", flat=True),
        *Campaign.objects.values_list("spoken_instructions", flat=True),
    }
    for name in FILES:
        showing = Prompt.objects.filter(naming("payload", f"$.{name}", hashes))
        named.update(payload[name] for payload in showing.values_list("payload", flat=True))
    return named


def _planted(prompts: QuerySet[Prompt]) -> list[int]:
    """The reviews that borrowed these prompts' known answers."""
    known = [answer for answers in prompts.values_list("known", flat=True) for answer in answers]
    borrowing = Assignment.objects.filter(prompt__campaign__in=prompts.values("campaign"))
    return list(borrowing.filter(naming("planted", "$.*", known)).values_list("pk", flat=True))


def _clear_remarks(person: Person) -> None:
    """What they wrote when rejecting others' answers."""
    votes = Contribution.objects.filter(author=person, answer__has_key="remark")
    voted_on = Q(pk__in=votes.values("assignment__about"))
    Contribution.objects.filter(voted_on | Q(decision__by=person)).exclude(remark="").update(remark="")


def _empty(given: QuerySet[Contribution], person: Person) -> set[str]:
    """Returns the recordings that they named. One that nobody decided on counts as skipped."""
    undecided = given.filter(status=Status.PENDING)
    deciding.free(undecided)
    owed = list(undecided.filter(worth__gt=0).values_list("assignment", flat=True))
    undecided.update(status=Status.SKIPPED, votes_open=0, disputed=False)
    earning.settle(owed)

    heard = set(given.exclude(audio="").values_list("audio", flat=True))
    given.update(answer={}, corrected=None, fingerprint=None, audio="", remark="", appeal="", record=None)
    in_use = Contribution.objects.filter(author=OuterRef("person"), audio=OuterRef("media__hash"))
    attached = Attachment.objects.filter(Q(person=person) | Q(~Exists(in_use), media__hash__in=heard))
    heard.update(attached.values_list("media__hash", flat=True))
    attached.delete()
    return heard
