"""A chat in a coordinator's browser. It runs the real conversation, and nothing passes through Meta."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import uuid4

import msgspec
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from collection.joining import invitations
from collection.tasks.models import Assignment, Campaign
from collection.whatsapp import shapes
from collection.whatsapp.conversation.hearing import hear
from collection.whatsapp.conversation.talk import mark, read
from collection.whatsapp.models import Chat, Message
from collection.whatsapp.shapes import Content, Heard
from lexicon.corpus.models import Media
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose
from workbench.projects.roles import Permission, Role
from workbench.writing.text import storable

SHOWN = 100
QUOTED = 60
MAX_VOICE_NOTE = 16_000_000


class Bubble(NamedTuple):
    message: Message
    content: Content


def phones(by: Person) -> QuerySet[Chat]:
    """Newest first. Nobody sees another's, nor a real chat."""
    by.require(Permission.COORDINATE)
    return Chat.objects.filter(simulator=by).select_related("person").order_by("-pk")


@transaction.atomic
def start(*, by: Person) -> Chat:
    """A phone that has said nothing yet."""
    if unused := phones(by).filter(heard_at=None).first():
        return unused
    chat = Chat.objects.create(key=f"simulator {uuid4().hex}", simulator=by)
    audit.record(by, "began a simulated chat", chat)
    return chat


@transaction.atomic
def join(chat: Chat, *, by: Person) -> None:
    """Send what an invitation's link would, with a code for one use that opens every campaign in chats."""
    campaigns = Campaign.objects.filter(in_chat=True, restricted=True)
    code = invitations.make(role=Role.CONTRIBUTOR, days=1, campaigns=campaigns, most_uses=1, by=by)
    write(chat, f"{mark()}join {code}")


def write(chat: Chat, text: str, quoting: Message | None = None) -> None:
    if not (text := storable(text).strip()):
        raise Refusal("Write a message first.")
    if shapes.length(text) > shapes.TEXT:
        raise Refusal(f"A WhatsApp message holds up to {shapes.TEXT:,} characters: shorten it.")
    _send(chat, text, quoting, kind="text", text=text)


def tap(chat: Chat, message: Message, row: str) -> None:
    titles = {each.id: each.title for each in _content(message).rows}
    if row not in titles:
        raise Refusal("That message has no such button: load the page again.")
    _send(chat, titles[row], None, kind="tap", text=row)


def speak(chat: Chat, audio: bytes, quoting: Message | None = None) -> None:
    if len(audio) > MAX_VOICE_NOTE:
        raise Refusal(f"A WhatsApp voice note holds up to {MAX_VOICE_NOTE // 10**6} MB: make a shorter one.")
    sent = _send(chat, "Voice note", quoting, kind="audio", audio=audio)
    # Only one that was taken as an answer is stored, and can be played back.
    if Media.objects.filter(hash=(digest := hashlib.sha256(audio).hexdigest())).exists():
        Message.objects.filter(pk=sent.pk).update(content=sent.content | {"audio": digest})


@transaction.atomic
def _send(chat: Chat, shown: str, quoting: Message | None, **said: Any) -> Message:
    if quoting:
        shown = f"↩ {shapes.clip(' '.join(_content(quoting).text.split()), QUOTED)}\n{shown}"
    sent = Message.objects.create(
        chat=chat, content={"text": shown}, status=Message.Status.READ, incoming=True
    )
    now = timezone.now()
    hear(chat.pk, Heard(sent.token.hex, now, now, quoted=quoting.wamid if quoting else "", **said))
    return sent


def _content(message: Message) -> Content:
    return msgspec.convert(message.content, Content)


def bubbles(messages: QuerySet[Message], *, by: Person) -> list[Bubble]:
    """The latest of these, in order."""
    latest = list(messages.exclude(content={}).order_by("-pk")[:SHOWN])[::-1]
    hidden = _withheld(latest, Gate(by, Purpose.SHOW))
    gone = Content("This showed work that has since been withdrawn.")
    return [Bubble(message, gone if _task(message) in hidden else _content(message)) for message in latest]


def _task(message: Message) -> int:
    return state.task if (state := read(message)) else 0


def _withheld(messages: Sequence[Message], gate: Gate) -> set[int]:
    if not gate.withheld:
        return set()
    showing = Q(prompt__sources__overlap=gate.withheld) | Q(about__source__in=gate.withheld)
    return set(Assignment.objects.filter(showing, pk__in=map(_task, messages)).values_list("pk", flat=True))
