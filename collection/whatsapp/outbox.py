"""The outbox's table: queueing notices, counting, and taking each chat's next message."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from uuid import UUID

import msgspec
from django.db.models import Sum
from django.db.models.functions import Now
from django.utils import timezone
from msgspec import Struct

from collection.phrasebook import catalogue
from collection.whatsapp import shapes
from collection.whatsapp.graph import Template
from collection.whatsapp.models import Chat, Message, Tally
from collection.whatsapp.shapes import Content
from workbench.projects import sql

WINDOW = timedelta(hours=24) - timedelta(minutes=2)
DOUBT = timedelta(seconds=20)
"""How long a message whose reply was lost waits for a status to say that it went."""
STALE = timedelta(minutes=1)

# Replies go before notices, since someone is waiting for them.
CLAIM = """
    UPDATE whatsapp_message m
    SET sent_at = coalesce(sent_at, statement_timestamp()), due_at = statement_timestamp() + %(doubt)s,
        tries = tries + 1, doubts = doubts + 1
    FROM whatsapp_chat chat
    WHERE chat.id = m.chat_id AND status = 'queued' AND m.id = ANY(ARRAY(
        SELECT id FROM (
            SELECT DISTINCT ON (chat_id) id, chat_id, due_at, template IS NOT NULL AS notice
            FROM whatsapp_message WHERE project_id = %(project)s AND status = 'queued' ORDER BY chat_id, id
        ) earliest
        WHERE due_at <= statement_timestamp() AND chat_id <> ALL(%(busy)s::bigint[])
        AND (SELECT simulator_id IS NULL FROM whatsapp_chat WHERE id = chat_id)
        ORDER BY notice, id LIMIT %(most)s
    ))
    RETURNING json_build_object(
        'id', m.id, 'chat', chat.id, 'key', chat.key, 'token', token, 'content', content,
        'template', template, 'tries', tries, 'doubts', doubts - 1,
        'in_window', coalesce(heard_at > statement_timestamp() - %(window)s AND NOT shut, false),
        'wanted', NOT stopped OR question_id IS NOT DISTINCT FROM m.id
    )::text
"""
SENT = """
    UPDATE whatsapp_message m
    SET wamid = sent.wamid, doubts = greatest(0, doubts - 1),
        status = CASE WHEN status IN ('queued', 'dropped') THEN 'sent' ELSE status END
    FROM unnest(%(ids)s::bigint[], %(wamids)s::text[]) AS sent (id, wamid)
    WHERE project_id = %(project)s AND m.id = sent.id AND m.id = ANY(%(ids)s::bigint[])
    AND sent.wamid <> ALL(failed_as)
"""
UNSENT = """
    UPDATE whatsapp_message
    SET sent_at = CASE WHEN doubts > 1 THEN sent_at END, doubts = greatest(0, doubts - 1),
        error = %(error)s, due_at = statement_timestamp() + %(seconds)s * interval '1s',
        status = CASE WHEN status = 'queued' THEN %(status)s ELSE status END,
        content = CASE WHEN %(status)s = 'queued' THEN content ELSE '{}' END,
        template = CASE WHEN %(status)s = 'queued' THEN template END
    WHERE project_id = %(project)s AND id = %(id)s AND status IN ('queued', 'dropped')
"""
# A question that is asked again comes without its recording or picture, so those stay.
DROP_STALE = """
    UPDATE whatsapp_message m SET status = 'dropped', content = '{}'
    FROM whatsapp_chat chat JOIN whatsapp_message question ON question.id = chat.question_id
    WHERE m.project_id = %(project)s AND m.status = 'queued' AND m.sent_at IS NULL AND chat.id = m.chat_id
    AND chat.simulator_id IS NULL AND m.created_at <= statement_timestamp() - %(age)s
    AND m.id < question.id AND m.created_at <> question.created_at AND m.template IS NULL
    AND m.state IS NOT NULL AND (m.state <> question.state OR m.content ? 'text')
"""


class Outgoing(Struct, frozen=True):
    id: int
    chat: int
    key: str
    token: UUID
    content: Content
    template: Template | None
    tries: int
    doubts: int
    """Among its earlier tries."""
    in_window: bool
    wanted: bool


def notify(chat: Chat, text: str, template: str, params: Sequence[str]) -> Message | None:
    """Queue a notice. It goes as this text if the window is open when its turn comes, or as the template."""
    if chat.stopped:
        return None
    message = Message(chat=chat, content=msgspec.to_builtins(Content(shapes.clip(text, shapes.TEXT))))
    if chat.simulator_id:
        message.status, message.sent_at = Message.Status.READ, timezone.now()
    else:
        read = catalogue.interfaces().get(chat.language)
        language = read.fallback if read else catalogue.ENGLISH
        message.template = msgspec.to_builtins(Template(template, tuple(map(str, params)), language))
    message.save()
    return message


def sent_this_month() -> int:
    """Those that went or may have, by the server's time zone."""
    start = timezone.localtime().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    deleted = Tally.objects.filter(month=start.date()).aggregate(all=Sum("sent", default=0))["all"]
    return deleted + Message.objects.filter(sent_at__gte=start, chat__simulator=None).count()


def is_empty() -> bool:
    return not Message.objects.filter(status=Message.Status.QUEUED).exists()


def claim(most: int, busy: Collection[int]) -> list[Outgoing]:
    """The next message of chats that are not `busy`. Each is in doubt until its outcome is recorded."""
    found = sql.rows(CLAIM, most=most, busy=list(busy), doubt=DOUBT, window=WINDOW)
    return [msgspec.json.decode(row, type=Outgoing) for (row,) in found]


def sent(wamids: Mapping[int, str]) -> None:
    if wamids:
        sql.rows(SENT, ids=list(wamids), wamids=list(wamids.values()))


def put_off(message: Outgoing, seconds: float, error: int | None) -> None:
    sql.rows(UNSENT, id=message.id, status="queued", seconds=seconds, error=error)


def give_up(message: Outgoing, status: Message.Status, error: int | None = None) -> None:
    sql.rows(UNSENT, id=message.id, status=status.value, seconds=0, error=error)


def doubt(message: Outgoing) -> None:
    Message.objects.filter(pk=message.id).update(due_at=Now() + DOUBT)


def shut_window(message: int) -> None:
    """The platform has the last word on the window, unless the person has written since."""
    for chat, sent_at in (
        Message.objects.filter(pk=message).exclude(sent_at=None).values_list("chat", "sent_at")
    ):
        Chat.objects.filter(pk=chat, heard_at__lte=sent_at).update(shut=True)


def drop_stale(*, held: bool) -> None:
    """A chat whose replies have had to wait gets only the latest."""
    sql.rows(DROP_STALE, age=timedelta(0) if held else STALE)
