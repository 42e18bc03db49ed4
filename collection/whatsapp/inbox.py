"""The inbox's table. A worker claims the earliest update of a chat, and the chat's others wait for it."""

from collections.abc import Collection, Sequence
from datetime import datetime

import msgspec
from django.db import transaction
from msgspec import Struct

from collection.whatsapp.conversation.hearing import hear
from collection.whatsapp.conversation.talk import Talk
from collection.whatsapp.models import Chat, Message, Update
from collection.whatsapp.shapes import Content, Heard
from collection.whatsapp.updates import Arrival, Said, Status
from workbench.phrases import phrase
from workbench.projects import sql
from workbench.projects.models import Identity

LEASE_SECONDS = 5
QUOTE_SECONDS = 5

STORE_ARRIVALS = """
    INSERT INTO whatsapp_update (project_id, id, digest, key, at, payload)
    SELECT %(project)s, id, digest, key, at, payload FROM (
        SELECT nextval('whatsapp_update_id_seq') AS id, *
        FROM jsonb_to_recordset(%(items)s) AS item (digest uuid, key text, at timestamptz, payload jsonb)
    ) numbered
    ORDER BY digest, id  -- Batches that overlap must not wait for each other in a ring.
    ON CONFLICT DO NOTHING
"""
STORE_STATUSES = """
    INSERT INTO whatsapp_report (project_id, wamid, token, status, at, error)
    SELECT %(project)s, * FROM jsonb_to_recordset(%(items)s)
    AS item (wamid text, token uuid, status text, at timestamptz, error int)
"""
# Leases end at odd times, so that an update that kills its worker does not take the same others each time.
CLAIM = """
    UPDATE whatsapp_update
    SET tries = tries + 1, due_at = statement_timestamp() + (%(lease)s + random() * tries) * interval '1s'
    WHERE id = ANY(ARRAY(
        SELECT id FROM whatsapp_update u
        WHERE project_id = %(project)s AND handled_at IS NULL AND due_at <= statement_timestamp()
        AND id = (
            SELECT id FROM whatsapp_update WHERE project_id = u.project_id AND key = u.key
            AND handled_at IS NULL ORDER BY at, id LIMIT 1
        )
        AND (
            NOT payload ? 'quoted' OR received_at < statement_timestamp() - %(quote)s * interval '1s'
            OR (SELECT true FROM whatsapp_message WHERE wamid = payload->>'quoted' AND wamid <> '' LIMIT 1)
        )
        ORDER BY due_at LIMIT %(most)s FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING id, at, received_at, tries, payload
"""
RENEW = """
    UPDATE whatsapp_update SET due_at = greatest(due_at, statement_timestamp() + %(lease)s * interval '1s')
    WHERE id = ANY(ARRAY(
        SELECT id FROM whatsapp_update WHERE project_id = %(project)s AND id = ANY(%(ids)s::bigint[])
        AND handled_at IS NULL FOR NO KEY UPDATE SKIP LOCKED
    ))
"""
PUT_OFF = """
    UPDATE whatsapp_update
    SET due_at = statement_timestamp() + %(seconds)s * interval '1s', tries = greatest(0, tries - %(spared)s)
    WHERE project_id = %(project)s AND id = %(id)s
"""
SET_ASIDE = """
    UPDATE whatsapp_update SET handled_at = statement_timestamp()
    WHERE project_id = %(project)s AND id = %(id)s AND handled_at IS NULL RETURNING key
"""
# The key is read afresh, since its chat may have been given another since the claim.
FINISH = """
    WITH taken AS (
        SELECT id, key FROM whatsapp_update
        WHERE project_id = %(project)s AND id = %(id)s AND handled_at IS NULL FOR NO KEY UPDATE
    ), cleared AS (
        UPDATE whatsapp_update SET handled_at = statement_timestamp(), payload = NULL, key = ''
        WHERE id = (SELECT id FROM taken)
    )
    SELECT taken.key, chat.id, chat.shut, chat.simulator_id
    FROM taken LEFT JOIN whatsapp_chat chat ON chat.project_id = %(project)s AND chat.key = taken.key
"""


class Claimed(Struct, frozen=True):
    id: int
    at: datetime
    received_at: datetime
    tries: int
    said: Said


def store(arrivals: Sequence[Arrival], statuses: Sequence[Status]) -> None:
    for statement, items in ((STORE_ARRIVALS, arrivals), (STORE_STATUSES, statuses)):
        if items:
            sql.often(statement, items=msgspec.json.encode(items).decode())


def claim(most: int) -> list[Claimed]:
    """The try is counted first, in case it kills the worker. A quote waits a little for what it quotes."""
    found = sql.rows(CLAIM, most=most, lease=LEASE_SECONDS, quote=QUOTE_SECONDS)
    return [
        Claimed(pk, at, received_at, tries, msgspec.json.decode(payload, type=Said))
        for pk, at, received_at, tries, payload in found
    ]


def renew(ids: Collection[int]) -> None:
    sql.rows(RENEW, ids=list(ids), lease=LEASE_SECONDS)


def put_off(update: Claimed, seconds: float, *, spared: bool = False) -> None:
    """If it is `spared`, the fault was not its own and the try does not count."""
    sql.rows(PUT_OFF, id=update.id, seconds=seconds, spared=int(spared))


def set_aside(update: Claimed) -> None:
    """It is marked first and apart, so that the chat goes on even if it cannot be told."""
    for (key,) in sql.rows(SET_ASIDE, id=update.id):
        with transaction.atomic():
            found = Chat.objects.filter(pk=_chat(key, update.said.phone), stopped=False, simulator=None)
            if chat := found.select_for_update(no_key=True).first():
                _ask_to_resend(chat, update.at)


def _ask_to_resend(chat: Chat, at: datetime) -> None:
    """The question stands, and a reply to this answers it."""
    chat.heard_at, chat.shut = max(at, chat.heard_at or at), False
    chat.save(update_fields=["heard_at", "shut"])
    text = Talk(chat).words(phrase("One of your messages could not be read. Please send it again."))
    state = chat.question.state if chat.question else None
    Message.objects.create(chat=chat, content=msgspec.to_builtins(Content(text)), state=state)


def count_set_aside() -> int:
    return Update.objects.filter(handled_at__isnull=False, payload__isnull=False).count()


def _chat(key: str, phone: str) -> int:
    """A chat that was known by its number alone takes the id that now comes beside it."""
    if phone and not Chat.objects.filter(key=key).exists():
        # Updates are locked before their chat, as a worker that is hearing one does.
        Update.objects.filter(key=phone, handled_at=None).update(key=key)
        if Chat.objects.filter(key=phone, simulator=None).update(key=key):
            Identity.objects.filter(kind=Identity.Kind.WHATSAPP, key=phone).update(key=key)
            Update.objects.filter(key=phone).exclude(handled_at=None).update(key=key)
    return Chat.objects.get_or_create(key=key)[0].pk


@transaction.atomic
def handle(update: Claimed, audio: bytes | None = None) -> None:
    """It does nothing if another worker was first."""
    said = update.said
    for key, chat, shut, simulator in sql.often(FINISH, id=update.id):
        if simulator:
            return
        if shut or not chat:
            chat = chat or _chat(key, said.phone)
            Chat.objects.filter(pk=chat).update(shut=False)
        heard = Heard(
            said.id,
            update.at,
            update.received_at,
            "lost audio" if said.kind == "audio" and not audio else said.kind,
            said.text,
            audio or b"",
            said.quoted,
        )
        hear(chat, heard)
