"""Telling those who asked of work and of payments. Each message costs money, and too many get blocked."""

from datetime import datetime, timedelta
from typing import NamedTuple

import msgspec
from django.db import transaction
from django.db.models import Max, QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from django_scopes import scopes_disabled

from collection.pay import money
from collection.payouts.models import Payout
from collection.phrasebook import catalogue, translating
from collection.tasks import budget, eligible
from collection.tasks.models import Campaign, Contribution
from collection.whatsapp import outbox
from collection.whatsapp.conversation.state import State
from collection.whatsapp.conversation.talk import Talk, mark, members
from collection.whatsapp.models import Chat, Line, Notice
from workbench.phrases import phrase
from workbench.projects import consents
from workbench.projects.models import Person
from workbench.projects.scoping import within

NEW_WORK, PAYMENT, WAITING = "kusanya_new_work", "kusanya_payment", "kusanya_waiting"
# Meta refuses a template that begins or ends with a blank.
TEMPLATES = {
    NEW_WORK: phrase("There is new work for you. Reply to begin. To get no more messages, send {command}."),
    PAYMENT: phrase(
        "Hello {name}. A payment was sent to you ({payment}). If it has not come, tell your coordinator."
    ),
    WAITING: phrase("Work is waiting for you. Reply to go on. To get no more messages, send {command}."),
}
PAYMENT_SAMPLES = {"name": "Name", "payment": "KES 250.00, 7KQ4M2XH"}
"""Its blanks, in the order that Meta numbers them."""
BUSY = timedelta(minutes=15)
DAY, WEEK = timedelta(days=1), timedelta(days=7)
MOST_UNANSWERED = 3


class Registration(NamedTuple):
    name: str
    category: str
    texts: list[tuple[str, str, str]]
    """A language's tag and name, and the text in it."""
    samples: list[str]


def to_register() -> list[Registration]:
    """The templates, as Meta's form takes them."""
    blanks = {name: f"{{{{{place}}}}}" for place, name in enumerate(PAYMENT_SAMPLES, 1)}
    blanks["command"] = f"{mark()}stop"
    known = {tag: catalogue.phrases(tag) for tag in catalogue.SHIPPED}

    def texts(english: str) -> list[tuple[str, str, str]]:
        return [
            (
                tag,
                name,
                translating.BLANK.sub(lambda blank: blanks[blank[1]], known[tag].get(english, english)),
            )
            for tag, name in catalogue.SHIPPED.items()
        ]

    return [
        Registration(name, "Utility", texts(english), list(PAYMENT_SAMPLES.values()))
        if name == PAYMENT
        else Registration(name, "Marketing", texts(english), [])
        for name, english in TEMPLATES.items()
    ]


def keep_up() -> None:
    with scopes_disabled():
        projects = set(Chat.objects.filter(notified__isnull=False).values_list("project", flat=True))
    for project in projects:
        with within(project):
            send_due()


def send_due() -> None:
    paid = Payout.objects.filter(state=Payout.State.PAID, settled_at__gt=Now() - WEEK)
    untold = paid.exclude(pk__in=Notice.objects.exclude(payout=None).values("payout"))
    for pk in set(_reachable().filter(notified__payouts__in=untold).values_list("pk", flat=True)):
        with transaction.atomic():
            if chat := _held(pk):
                for payout in untold.filter(person__in=_listeners(chat)).order_by("pk"):
                    _tell_of_payment(chat, payout)

    # Nobody's time zone is known, but they were awake at the hour when they last wrote.
    quiet = _reachable().filter(heard_at__lt=Now() - DAY, heard_at__hour=timezone.localtime().hour)
    for pk in set(quiet.filter(notified__isnull=False).values_list("pk", flat=True)):
        with transaction.atomic():
            if chat := _held(pk):
                _tell_of_work(chat)


def _reachable() -> QuerySet[Chat]:
    """While nothing can be sent, no notice is queued to go stale."""
    chats = Chat.objects.filter(stopped=False, heard_at__lt=Now() - BUSY)
    line = Line.objects.first()
    sending = line and not line.trouble and outbox.sent_this_month() < line.monthly_cap
    return chats if sending else chats.exclude(simulator=None)


def _held(pk: int) -> Chat | None:
    """Keeps out the conversation, and any other worker that has the same notice in mind."""
    return _reachable().select_for_update(no_key=True, skip_locked=True).filter(pk=pk).first()


def _listeners(chat: Chat) -> QuerySet[Person]:
    return members(chat).filter(pk__in=chat.notified.all(), erased_at=None)


def _tell_of_payment(chat: Chat, payout: Payout) -> None:
    amount = money.show(payout.amount, payout.batch.method.currency)
    payment = payout.reference if members(chat).count() > 1 else f"{amount}, {payout.reference}"
    _tell(chat, payout.person, PAYMENT, payout, name=payout.person.name, payment=payment)


def _tell_of_work(chat: Chat) -> None:
    if Notice.objects.filter(chat=chat, payout=None, at__gt=Now() - WEEK).exists():
        return
    for person in _listeners(chat):
        if template := _news(chat, person):
            _tell(chat, person, template)
            return


def _news(chat: Chat, person: Person) -> str:
    """The template that is due, if any."""
    now, active = timezone.now(), _last_active(chat, person)
    unanswered = list(
        Notice.objects.filter(chat=chat, payout=None, at__gt=active).values_list("at", flat=True)
    )
    if active > now - DAY or len(unanswered) >= MOST_UNANSWERED:
        return ""
    known_since, work = max([active, *unanswered]), _work_for(person)
    if any(campaign.source.created_at > known_since for campaign in work):
        return NEW_WORK
    return WAITING if work and active < now - WEEK else ""


def _last_active(chat: Chat, person: Person) -> datetime:
    worked = Contribution.objects.filter(author=person).aggregate(at=Max("received_at"))["at"]
    return max(filter(None, [chat.heard_at, worked]))


def _work_for(person: Person) -> list[Campaign]:
    """The campaigns in which they hold a task, or would be given one."""
    if consents.current(person) is None:
        return []
    held = {turn.prompt.campaign_id for turn in eligible.held(person) if not turn.review}
    spent = budget.closed_to(person)
    return [
        campaign
        for campaign in eligible.campaigns(person).select_related("source")
        if campaign.pk in held or (campaign not in spent and eligible.prompts(campaign, person).exists())
    ]


def _tell(chat: Chat, person: Person, template: str, payout: Payout | None = None, **values: str) -> None:
    """The notice becomes the chat's question, so that a "thank you" is never taken as a task's answer."""
    Notice.objects.create(chat=chat, payout=payout)
    chat.language = person.language or chat.language  # For this message alone.
    talk = Talk(chat)
    text = talk.words(TEMPLATES[template], command=f"{talk.mark}stop", **values)
    chat.question = message = outbox.notify(chat, text, template, list(values.values()))
    assert message
    message.state = msgspec.to_builtins(State("idle", person=person.pk))
    message.save(update_fields=["state"])
    chat.save(update_fields=["question"])
