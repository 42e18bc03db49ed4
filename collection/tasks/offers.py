"""Work that nobody asked for. Each kind and pair of languages has a campaign, made when first needed."""

from functools import cached_property
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from collection.tasks import budget, locks, rates
from collection.tasks.attachments import NotNow
from collection.tasks.intake import Turn
from collection.tasks.kinds import KINDS
from collection.tasks.models import Assignment, Campaign, Contribution, Prompt
from collection.tasks.steps import Options, Payload
from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects import sources
from workbench.projects.models import Person, WritingSystem

MAX_WAITING = 2000
TITLES = {"offered-word": "words", "offered-sentence": "sentences", "offered-note": "notes on grammar"}


class Offer(Struct, frozen=True):
    kind: str
    language: str
    gloss_language: str


class Desk:
    """Takes one person's offers."""

    def __init__(self, person: Person) -> None:
        self.person = person
        self.turns: dict[Offer, Turn] = {}

    def turn(self, offer: Offer) -> Turn:
        """A turn with no assignment yet, to check the offer against."""
        if offer not in self.turns:
            own, gloss = self.systems.get(offer.language), self.systems.get(offer.gloss_language)
            if offer.kind not in TITLES or not (own and own.own and gloss and not gloss.own):
                raise Refusal(phrase("This answer does not fit the task: open the task again."))
            campaign = gathering(offer.kind, own, gloss)
            self.turns[offer] = Turn(0, 0, campaign.pk, offer.kind, Options(), 1, Payload(), [], None, None)
        return self.turns[offer]

    def assign(self, turn: Turn) -> Turn:
        if self.waiting >= MAX_WAITING:
            raise NotNow(phrase("Many of your offers wait for review. This one will go when they are done."))
        self.waiting += 1
        campaign = Campaign.objects.get(pk=turn.campaign)
        prompt = Prompt.objects.create(campaign=campaign, payload={}, filled=True)
        new = Assignment(prompt=prompt, campaign=campaign, payee=self.person, done=True)
        rates.price(new, campaign)
        if not budget.afford(campaign, self.person, [new]):
            new.rate = new.most = 0  # It is welcome all the same, but nothing is promised for it.
        new.save()
        pay = {
            "rate": new.rate,
            "unit": new.unit,
            "most": new.most,
            "alphabet": campaign.writing_system.alphabet,
        }
        return replace(turn, id=new.pk, prompt=prompt.pk, **pay)

    @cached_property
    def systems(self) -> dict[str, WritingSystem]:
        return {system.tag: system for system in WritingSystem.objects.defer("ldml")}

    @cached_property
    def waiting(self) -> int:
        own = Contribution.objects.filter(author=self.person, status=Contribution.Status.PENDING)
        return own.filter(campaign__unasked=True).count()


def kinds() -> list[str]:
    return [name for name, kind in KINDS.items() if kind.unasked]


def possible() -> list[Campaign]:
    """A campaign for everything that can be offered. Those that are not made yet are unsaved."""
    systems = list(WritingSystem.objects.defer("ldml").order_by("pk"))
    made = {
        (each.kind, each.writing_system_id, each.prompt_language_id): each
        for each in Campaign.objects.filter(unasked=True)
    }
    return [
        made.get((kind, own.pk, gloss.pk))
        or Campaign(title=_title(kind, own, gloss), kind=kind, writing_system=own, prompt_language=gloss)
        for own, gloss, kind in product(systems, systems, TITLES)
        if own.own and not gloss.own
    ]


def gathering(kind: str, own: WritingSystem, gloss: WritingSystem) -> Campaign:
    """The campaign for such offers, made if there is none. Call it in a transaction."""
    locks.budget()  # Before a new campaign's row, which others would wait for.
    return Campaign.objects.get_or_create(
        unasked=True,
        kind=kind,
        writing_system=own,
        prompt_language=gloss,
        defaults={"title": _title(kind, own, gloss), "source": sources.editorial()},
    )[0]


def _title(kind: str, own: WritingSystem, gloss: WritingSystem) -> str:
    return f"Offered {TITLES[kind]} ({own.tag}, {gloss.tag})"[:100]
