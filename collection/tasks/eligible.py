"""What a person may be given: campaigns, prompts, and others' answers to review."""

from django.db.models import Exists, F, Func, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Now
from django.utils import timezone

from collection.tasks.models import Assignment, Campaign, Contribution, Prompt
from lexicon.corpus.models import Recording, Sentence
from lexicon.dictionary.models import Entry
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose, Record
from workbench.projects.roles import Permission

ORIGINS: dict[str, type[Record]] = {
    Campaign.Origin.ENTRY: Entry,
    Campaign.Origin.SENTENCE: Sentence,
    Campaign.Origin.RECORDING: Recording,
}


def counted(rows: QuerySet) -> Subquery:
    return Subquery(rows.order_by().values(count=Func(F("pk"), function="COUNT")))


def taking_part(person: Person) -> QuerySet[Campaign]:
    invited = Campaign.people.through.objects.filter(campaign=OuterRef("pk"), person=person)
    theirs = Campaign.objects.filter(Q(restricted=False) | Exists(invited), unasked=False)
    return theirs.filter(Q(dialect=None) | Q(dialect=person.dialect_id)) if person.dialect_id else theirs


def campaigns(person: Person) -> QuerySet[Campaign]:
    """Those that give out work to this person today."""
    today = timezone.localdate()
    return taking_part(person).filter(open=True).exclude(opens_on__gt=today).exclude(closes_on__lt=today)


def showable(campaign: Campaign, gate: Gate) -> QuerySet[Prompt]:
    """Its prompts, apart from those whose words, or whose record, the gate now withholds."""
    consented = campaign.prompts.filter(sources__contained_by=list(gate.sources))
    if not campaign.drawn_from:
        return consented
    standing = gate.filter(ORIGINS[campaign.drawn_from].objects.filter(uuid=OuterRef("origin")))
    return consented.filter(Q(origin=None) | Exists(standing))


def prompts(campaign: Campaign, person: Person) -> QuerySet[Prompt]:
    """Those with a free place, which this person does not hold and has not answered, skipped or reviewed."""
    turns = Assignment.objects.filter(prompt=OuterRef("pk"))
    holding = turns.filter(Q(holds_until=None) | Q(holds_until__gt=Now()), review=False)
    unfilled = showable(campaign, Gate(person, Purpose.SHOW)).filter(filled=False, known=[])
    free = unfilled.alias(taken=counted(holding)).filter(taken__lt=campaign.answers_wanted)
    return free.exclude(Exists(_had(turns, person)))


def checks(campaign: Campaign, person: Person) -> QuerySet[Prompt]:
    """Those with a known answer that this person has not met."""
    turns = Assignment.objects.filter(prompt=OuterRef("pk"), payee=person)
    return showable(campaign, Gate(person, Purpose.SHOW)).exclude(known=[]).exclude(Exists(turns))


def _had(turns: QuerySet[Assignment], person: Person) -> QuerySet[Assignment]:
    """A person's turns, apart from an answer's that ran out untouched, which they can be given again."""
    touched = Exists(Contribution.objects.filter(assignment=OuterRef("pk")))
    return turns.filter(Q(holds_until__gt=Now()) | Q(review=True) | touched, payee=person)


def waiting(person: Person) -> QuerySet[Contribution]:
    """Others' undecided work that this person may judge and has not, whoever else has it in hand."""
    # An answer outlasts the deletion of the record that its prompt was drawn from.
    gate = Gate(person, Purpose.SHOW, with_deleted=True)
    shown = list(gate.sources)
    pending = Contribution.objects.filter(
        status=Contribution.Status.PENDING, source__in=shown, assignment__prompt__sources__contained_by=shown
    )
    for table in ORIGINS.values():
        origin = table.objects.filter(uuid=OuterRef("assignment__prompt__origin"))
        pending = pending.exclude(Exists(origin.exclude(gate.visible)))
    judged = Contribution.objects.filter(assignment__about=OuterRef("pk"), author=person)
    others = pending.exclude(author=person).exclude(scribe=person).exclude(Exists(judged))
    if person.can(Permission.REVIEW):
        return others
    # Speakers vote within their own dialect, and never see an answer to a task that they have yet to do.
    to_do = Assignment.objects.filter(
        prompt=OuterRef("assignment__prompt"), payee=person, review=False, holds_until__gt=Now()
    )
    voting = taking_part(person).filter(votes_wanted__gt=1)
    others = others.filter(campaign__in=voting, disputed=False).exclude(Exists(to_do))
    same_dialect = Q(author__dialect=None) | Q(author__dialect=person.dialect_id)
    return others.filter(same_dialect) if person.dialect_id else others


def answers(person: Person) -> QuerySet[Contribution]:
    """Waiting work that needs more votes than are out, and that this person does not hold."""
    out = Assignment.objects.filter(about=OuterRef("pk"), holds_until__gt=Now())
    return waiting(person).filter(votes_open__gt=counted(out)).exclude(Exists(out.filter(payee=person)))


def held(person: Person) -> list[Assignment]:
    """The person's tasks that are still worth doing, in order."""
    gate = Gate(person, Purpose.SHOW)
    turns = Assignment.objects.filter(payee=person, holds_until__gt=Now())
    wanted = Q(about__in=waiting(person))
    checking = Campaign.objects.filter(pk__in=turns.exclude(planted=None).values("prompt__campaign"))
    for sort, among in ((Q(review=False), campaigns(person)), (Q(planted__isnull=False), checking)):
        for campaign in among:
            shown = Exists(showable(campaign, gate).filter(pk=OuterRef("prompt")))
            wanted |= Q(sort, shown, prompt__campaign=campaign)
    related = ("prompt__campaign", "about__author__dialect")
    return list(turns.filter(wanted).select_related(*related).order_by("pk"))
