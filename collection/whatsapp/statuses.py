"""Applying delivery statuses. They come in any order and more than once, and only move a message on."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from collection.whatsapp import outbox
from collection.whatsapp.failures import Cause, Failure, back_off, coded
from collection.whatsapp.models import Message
from workbench.projects import sql

Status = Message.Status
MOST_RESENDS = 3
AT_ONCE = 2000

APPLY = """
    WITH taken AS (
        DELETE FROM whatsapp_report WHERE id = ANY(ARRAY(
            SELECT id FROM whatsapp_report WHERE project_id = %(project)s ORDER BY id LIMIT %(most)s
        )) RETURNING *
    ), matched AS (
        SELECT m.id, taken.wamid, taken.status, taken.at, taken.error
        FROM taken, LATERAL (
            SELECT id, project_id, failed_as FROM whatsapp_message WHERE token = taken.token
            UNION ALL
            SELECT id, project_id, failed_as FROM whatsapp_message WHERE wamid = taken.wamid AND wamid <> ''
            LIMIT 1
        ) m
        WHERE m.project_id = %(project)s AND taken.wamid <> ALL(m.failed_as)
    ), furthest AS (
        SELECT id, max(wamid) AS wamid, min(at) FILTER (WHERE status = 'sent') AS stamped_at,
            max(array_position(%(order)s::text[], status::text)) AS place,
            bool_or(status <> 'sent') AS arrived
        FROM matched WHERE status <> 'failed' GROUP BY id
    ), moved AS (
        UPDATE whatsapp_message m
        SET status = (%(order)s::text[])[greatest(place, array_position(%(order)s::text[], m.status::text))],
            wamid = CASE WHEN m.wamid = '' THEN furthest.wamid ELSE m.wamid END,
            stamped_at = least(m.stamped_at, furthest.stamped_at),
            sent_at = coalesce(sent_at, statement_timestamp()),
            content = CASE WHEN arrived THEN '{}' ELSE content END,
            template = CASE WHEN NOT arrived THEN template END
        FROM furthest WHERE m.id = furthest.id AND m.id = ANY(ARRAY(SELECT id FROM furthest))
    )
    SELECT DISTINCT id, wamid, error FROM matched WHERE status = 'failed'
"""


@transaction.atomic
def apply() -> list[Failure]:
    """Returns the failures that were news."""
    failed = sql.rows(APPLY, most=AT_ONCE, order=["sent", "delivered", "read"])
    return [coded(error) for message, wamid, error in failed if _fail(message, wamid, coded(error))]


def _fail(pk: int, wamid: str, failure: Failure) -> bool:
    undelivered = Message.objects.filter(pk=pk).exclude(status__in=[Status.DELIVERED, Status.READ])
    message = undelivered.select_for_update(no_key=True).first()
    if message is None or wamid in message.failed_as:
        return False
    if failure.cause == Cause.WINDOW:
        outbox.shut_window(pk)
    message.failed_as.append(wamid)
    if message.wamid in ("", wamid):
        message.wamid, message.error, message.doubts = "", failure.code, 0
        message.sent_at = message.stamped_at = None
        if _worth_resending(message, failure):
            message.status = Status.QUEUED
            message.due_at = timezone.now() + timedelta(seconds=back_off(len(message.failed_as)))
        else:
            message.status, message.content, message.template = Status.FAILED, {}, None
    message.save()
    return True


def _worth_resending(message: Message, failure: Failure) -> bool:
    if failure.cause == Cause.LASTING or message.status == Status.DROPPED or not message.content:
        return False
    if failure.cause == Cause.WINDOW and not message.template:
        return False
    return failure.cause == Cause.ACCOUNT or len(message.failed_as) <= MOST_RESENDS
