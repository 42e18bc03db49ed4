"""Putting proposals to speakers, as a campaign."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from collection.managing.forms.starting import ADVICE
from collection.tasks import campaigns
from collection.tasks.campaigns import Ask, Terms
from collection.tasks.kinds import KINDS
from collection.tasks.models import Campaign
from collection.tasks.steps import Payload
from training.mining import proposals, searches
from training.mining.models import Proposal, Search
from workbench.errors import Refusal
from workbench.projects.models import Person
from workbench.projects.roles import Permission

MOST = 10_000
NOTHING = "There is nothing to send: the proposals have gone already, or only the team may see their text."


class Wanted(NamedTuple):
    """The `best` so many that reach the threshold, or else those that were `picked`."""

    best: int | None = None
    threshold: float = 0
    picked: Collection[int] = ()


def usual_terms(kind: str) -> Terms:
    task = proposals.TASKS[kind]
    return Terms(KINDS[task].label, answers_wanted=ADVICE[task].answers)


def require_number(best: int) -> None:
    if not 1 <= best <= MOST:
        raise Refusal(f"Send 1 to {MOST:,} at a time.")


def chosen(search: Search, wanted: Wanted, *, by: Person) -> QuerySet[Proposal]:
    """Never one that was drawn from text which contributors may not see."""
    by.require(Permission.COORDINATE)
    if wanted.best is None:
        return proposals.waiting(search, by=by).filter(proposals.SENDABLE, pk__in=wanted.picked)
    require_number(wanted.best)
    return proposals.waiting(search, wanted.threshold, by=by).filter(proposals.SENDABLE)[: wanted.best]


@transaction.atomic
def send(
    search: Search,
    wanted: Wanted,
    terms: Terms,
    people: Iterable[Person] = (),
    *,
    by: Person,
) -> tuple[Campaign, int]:
    """The new campaign, and how many proposals it asks about. They are then its prompts, and no more here."""
    searches.hold()
    if not (rows := list(chosen(search, wanted, by=by))):
        raise Refusal(NOTHING)
    campaign = campaigns.start(
        terms,
        kind=proposals.TASKS[search.kind],
        prompts=[_ask(row, search) for row in rows],
        prompt_language=search.system,
        writing_system=search.glossed_in,
        people=people,
        drawn_from=Campaign.Origin.SENTENCE,
        machine=True,
        by=by,
    )
    Proposal.objects.filter(pk__in=[row.pk for row in rows]).delete()
    return campaign, len(rows)


def _ask(row: Proposal, search: Search) -> Ask:
    quoted = [sentence for sentence in (row.sentence, row.other) if sentence]
    payload = Payload(text=row.text, note=row.translation, note_language=search.glossed_in.tag)
    sources = [sentence.source_id for sentence in quoted]
    return Ask(payload, origin=quoted[0].uuid, beside=row.other.uuid if row.other else None, sources=sources)
