"""The inbox's table. A worker claims the earliest update of a chat, and the chat's others wait for it."""

from collections.abc import Collection, Sequence
from datetime import datetime

import msgspec
from django.db import transaction
from msgspec import Struct

from collection.whatsapp.conversation.hearing import hear
from collection.whatsapp.models import Chat
from collection.whatsapp.shapes import Heard
from collection.whatsapp.updates import Arrival, Said, Status
from workbench.projects import sql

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
    RETURNING id, key, at, received_at, tries, payload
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
    WHERE project_id = %(project)s AND id = %(id)s AND handled_at IS NULL
"""
FINISH = """
    WITH taken AS (
        UPDATE whatsapp_update SET handled_at = statement_timestamp(), payload = NULL, key = ''
        WHERE project_id = %(project)s AND id = %(id)s AND handled_at IS NULL RETURNING id
    )
    SELECT chat.id, chat.shut, chat.simulator_id
    FROM taken LEFT JOIN whatsapp_chat chat ON chat.project_id = %(project)s AND chat.key = %(key)s
"""


class Claimed(Struct, frozen=True):
    id: int
    key: str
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
        Claimed(pk, key, at, received_at, tries, msgspec.json.decode(payload, type=Said))
        for pk, key, at, received_at, tries, payload in found
    ]


def renew(ids: Collection[int]) -> None:
    sql.rows(RENEW, ids=list(ids), lease=LEASE_SECONDS)


def put_off(update: Claimed, seconds: float, *, spared: bool = False) -> None:
    """If it is `spared`, the fault was not its own and the try does not count."""
    sql.rows(PUT_OFF, id=update.id, seconds=seconds, spared=int(spared))


def set_aside(update: Claimed) -> None:
    sql.rows(SET_ASIDE, id=update.id)


@transaction.atomic
def handle(update: Claimed, audio: bytes | None = None) -> None:
    """It does nothing if another worker was first."""
    said = update.said
    for chat, shut, simulator in sql.often(FINISH, id=update.id, key=update.key):
        if simulator:
            return
        if shut:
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
        hear(chat or Chat.objects.get_or_create(key=update.key)[0].pk, heard)
