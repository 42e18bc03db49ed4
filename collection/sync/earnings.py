"""A person's pay as the app shows it, and their choice of where it goes."""

import datetime
from collections.abc import Sequence

from django.utils import timezone
from msgspec import Struct

from collection.books import statements
from collection.joining import pins
from collection.joining.keys import Bearer
from collection.pay import money, policies
from collection.payouts import accounts, details
from collection.payouts.models import Method
from collection.tasks import budget, describing, eligible, rates
from collection.tasks.models import Assignment, Campaign, Prompt
from workbench.phrases import phrase
from workbench.projects.models import Person
from workbench.projects.roles import Forbidden

LINES = 30


class Page(Struct, omit_defaults=True):
    lines: list[statements.Line] = []
    older: bool = False


class Destination(Struct):
    method: int
    name: str
    account: str
    """Masked even for those who pay, since a phone is shared and a reply file is carried."""
    currency: str
    coin: int


class Earnings(Page, omit_defaults=True, kw_only=True):
    date: datetime.date
    currency: str
    decimals: dict[str, int]
    totals: list[statements.Totals] = []
    waiting: list[statements.Waiting] = []
    offers: dict[str, describing.Pay] = {}
    closed: str = ""
    reviews_closed: str = ""
    methods: list[details.Choice] = []
    destination: Destination | None = None


def describe(bearer: Bearer, held: Sequence[Assignment], *, to_review: int) -> Earnings | None:
    if (policy := policies.current()) is None:
        return None
    person = bearer.person
    totals, offers = statements.totals(person), _offers(person)
    currencies = {
        policy.currency,
        *(total.currency for total in totals),
        *(pay.currency for pay in offers.values()),
        *(turn.prompt.campaign.currency for turn in held if turn.most),
    }
    decimals = {code: money.decimals(code) for code in currencies}
    shown = Earnings(
        date=timezone.localdate(), currency=policy.currency, decimals=decimals, totals=totals, offers=offers
    )
    if totals:
        latest = page(person)
        shown.lines, shown.older = latest.lines, latest.older
    if any(total.pending for total in totals):
        shown.waiting = statements.waiting(person, LINES)
    if all(turn.review for turn in held):
        shown.closed = _closed(person, review=False)
    if to_review and not any(turn.review for turn in held):
        shown.reviews_closed = _closed(person, review=True)
    if not bearer.scribe:
        shown.methods, shown.destination = details.choices(), _destination(person)
    return shown


def page(person: Person, before: int | None = None) -> Page:
    lines = statements.lines(person, before=before, count=LINES + 1)
    return Page(lines[:LINES], len(lines) > LINES)


def _offers(person: Person) -> dict[str, describing.Pay]:
    """By kind and languages, where an offer that came now would be paid."""
    paying = Campaign.objects.filter(unasked=True, rate__gt=0)
    found = {}
    for campaign in paying.select_related("writing_system", "prompt_language"):
        turn = Assignment(prompt=Prompt(campaign=campaign, payload={}), campaign=campaign)
        rates.price(turn, campaign)
        if budget.afford(campaign, person, [turn]) and (pay := describing.task(turn).pay):
            found[f"{campaign.kind} {campaign.writing_system.tag} {campaign.prompt_language.tag}"] = pay
    return found


def _closed(person: Person, *, review: bool) -> str:
    """What keeps work from them: their `cap`, the `budget`, or neither."""
    for campaign in budget.closed_to(person, review=review):
        if review:
            wanted = eligible.waiting(person).filter(campaign=campaign).exists()
        else:
            wanted = eligible.campaigns(person).filter(pk=campaign.pk).exists()
        if wanted:
            now = budget.standing(campaign, person)
            return "cap" if now.cap - now.own < now.free else "budget"
    return ""


def _destination(person: Person) -> Destination | None:
    if (given := details.of(person, by=person)) is None:
        return None
    method = Method.objects.get(pk=given.method)
    account = accounts.masked(given.account) if given.values else given.account
    return Destination(method.pk, method.name, account, method.currency, method.coin)


def direct(bearer: Bearer, method: int, values: dict[str, str], *, pin: str) -> None:
    """Whoever picks up an unlocked phone must not be able to send its owner's pay elsewhere."""
    if bearer.scribe:
        raise Forbidden(phrase("Only this person, or someone who pays, can change where their pay goes."))
    if not bearer.web:
        pins.check(bearer.person, pin, holder=bearer.holder)
    details.save(bearer.person, method, values, by=bearer.person)
