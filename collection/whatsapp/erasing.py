"""What chats forget: a person who is shut out or erased, and whatever has grown old."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, DateField, F, Q, QuerySet
from django.db.models.functions import Now, TruncMonth
from django_scopes import scopes_disabled

from collection.whatsapp.conversation.hearing import BEFORE_JOINING
from collection.whatsapp.models import Chat, Message, Report, Tally, Update
from collection.whatsapp.notices import PAYMENT
from workbench.projects.models import Identity, Person
from workbench.projects.scoping import lock, within

Status = Message.Status
UPDATES_KEPT = timedelta(days=8)
CONTENT_KEPT = timedelta(days=1)
MESSAGES_KEPT = timedelta(days=60)
AT_ONCE = 5000


def roles_changed(person: Person, *, shut_out: bool) -> None:
    if shut_out:
        Identity.objects.filter(person=person, kind=Identity.Kind.WHATSAPP).delete()
        Chat.notified.through.objects.filter(person=person).delete()
        _drop(Message.objects.filter(state__person=person.pk))


def erase(person: Person, sources: Collection[int]) -> None:
    """Any chat may have been shown their words, so all text that has gone out is cleared."""
    asked = Message.objects.filter(state__person=person.pk)
    found = Chat.objects.filter(Q(person=person) | Q(simulator=person) | Q(pk__in=asked.values("chat")))
    # Updates are locked before their chat, as a worker that is hearing one does.
    list(Update.objects.filter(key__in=found.values("key"), handled_at=None).select_for_update())
    theirs = Chat.objects.filter(pk__in=list(found.select_for_update().values_list("pk", flat=True)))
    _delete_chats(theirs.filter(Q(simulator=person) | ~_shared()))
    theirs.filter(person=person).update(person=None, hand=[])
    naming = Q(state__person=person.pk) | Q(state__scene__in=BEFORE_JOINING)
    _drop(Message.objects.filter(Q(naming | Q(state=None), chat__in=theirs) | Q(state__review=True)))
    Message.objects.filter(naming, chat__in=theirs).update(state={"scene": "idle"})
    Update.objects.filter(key__in=theirs.values("key")).exclude(handled_at=None).update(payload=None, key="")
    _delete(_past().exclude(chat__simulator=None))
    _clear(Message.objects.all())


def keep_up() -> None:
    with scopes_disabled():
        Update.objects.filter(received_at__lt=Now() - UPDATES_KEPT).delete()
        Report.objects.filter(at__lt=Now() - UPDATES_KEPT).delete()
        projects = set(Chat.objects.values_list("project", flat=True))
    for project in projects:
        with within(project):
            prune()


def prune() -> None:
    old = Now() - MESSAGES_KEPT
    # The cap can hold a payment's notice for a month, and it is queued only once.
    not_payment = Q(template__isnull=True) | ~Q(template__name=PAYMENT)
    _drop(Message.objects.filter(not_payment, created_at__lt=Now() - UPDATES_KEPT))
    _clear(Message.objects.filter(chat__simulator=None).exclude(sent_at__gt=Now() - CONTENT_KEPT))
    _delete(_past().filter(created_at__lt=old))
    _delete_chats(Chat.objects.filter(~_shared(), heard_at__lt=old))


def _shared() -> Q:
    return Q(key__in=Identity.objects.filter(kind=Identity.Kind.WHATSAPP).values("key"))


def _past() -> QuerySet[Message]:
    return Message.objects.exclude(pk__in=Chat.objects.exclude(question=None).values("question"))


def _drop(messages: QuerySet[Message]) -> None:
    messages.filter(status=Status.QUEUED).update(status=Status.DROPPED, content={}, template=None)


def _clear(messages: QuerySet[Message]) -> None:
    messages.exclude(status=Status.QUEUED).exclude(content={}).update(content={}, template=None)


def _delete_chats(chats: QuerySet[Chat]) -> None:
    updates = Update.objects.filter(key__in=chats.values("key"))
    updates.update(handled_at=Now(), payload=None, key="")
    _delete(Message.objects.filter(chat__in=chats))
    chats.delete()


def _delete(messages: QuerySet[Message]) -> None:
    """Those that were sent still count."""
    while ids := list(messages.values_list("pk", flat=True)[:AT_ONCE]):
        with transaction.atomic():
            lock("tally")
            some = Message.objects.filter(pk__in=ids)
            sent = some.filter(chat__simulator=None).exclude(sent_at=None)
            months = sent.values_list(TruncMonth("sent_at", output_field=DateField())).annotate(Count("pk"))
            for month, count in months:
                if not Tally.objects.filter(month=month).update(sent=F("sent") + count):
                    Tally.objects.create(month=month, sent=count)
            some.only("pk").delete()
