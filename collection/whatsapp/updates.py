"""Reading a webhook's batch. Each item stands alone, and only what a conversation needs is kept."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal
from uuid import NAMESPACE_URL, UUID, uuid5

from msgspec import Struct
from msgspec.structs import replace

MAX_ID = 200
UNANSWERED = ("reaction", "revoke", "system")
STATUSES = {"sent": "sent", "delivered": "delivered", "read": "read", "played": "read", "failed": "failed"}


class Said(Struct, omit_defaults=True, frozen=True):
    id: str
    kind: Literal["text", "audio", "tap", "other"]
    text: str = ""
    quoted: str = ""
    media: str = ""
    phone: str = ""
    """The sender's number, if it came beside their id."""


class Arrival(Struct, frozen=True):
    digest: UUID
    key: str
    at: datetime
    payload: Said


class Status(Struct, frozen=True):
    wamid: str
    token: UUID | None
    status: str
    at: datetime
    error: int | None


def read(batch: object, number_id: str) -> tuple[list[Arrival], list[Status]]:
    arrivals: list[Arrival] = []
    statuses: list[Status] = []
    for entry in _each(batch, "entry"):
        for change in _each(entry, "changes"):
            value = change.get("value")
            if _text(value, "metadata", "phone_number_id") != number_id:
                continue
            contacts = list(_each(value, "contacts"))
            users = {_id(each, "wa_id"): _id(each, "user_id") for each in contacts}
            if len(contacts) > 1:
                users.pop("", None)  # A message with no number could be from any of them.
            arrivals += filter(None, (_arrival(each, users) for each in _each(value, "messages")))
            statuses += filter(None, map(_status, _each(value, "statuses")))
    return arrivals, statuses


def _arrival(message: dict[str, Any], users: dict[str, str]) -> Arrival | None:
    wamid, phone = _id(message, "id"), _id(message, "from")
    key = _id(message, "from_user_id") or users.get(phone) or phone
    kinds = (_text(message, "type"), _text(message, "unsupported", "type"))
    if not (wamid and key) or message.get("group_id") or any(kind in UNANSWERED for kind in kinds):
        return None
    said = replace(_said(wamid, message), phone=phone if phone != key else "")
    return Arrival(uuid5(NAMESPACE_URL, wamid), key, _time(message), said)


def _said(wamid: str, message: dict[str, Any]) -> Said:
    kind, quoted = _text(message, "type"), _id(message, "context", "id")
    if kind == "text" and (text := _text(message, "text", "body")):
        return Said(wamid, "text", text, quoted)
    if kind == "audio" or (kind == "document" and _text(message, kind, "mime_type").startswith("audio/")):
        return Said(wamid, "audio", quoted=quoted, media=_id(message, kind, "id"))
    tapped = (
        _text(message, "interactive", "button_reply", "id")
        or _text(message, "interactive", "list_reply", "id")
        or _text(message, "button", "payload")
    )
    return Said(wamid, "tap", tapped) if tapped else Said(wamid, "other")


def _status(status: dict[str, Any]) -> Status | None:
    wamid, name = _id(status, "id"), STATUSES.get(_text(status, "status"))
    token = error = None
    with suppress(ValueError):
        token = UUID(_text(status, "biz_opaque_callback_data"))
    with suppress(ValueError):
        error = int(_text(next(_each(status, "errors"), None), "code")[:9])
    return Status(wamid, token, name, _time(status), error) if wamid and name else None


def _time(item: dict[str, Any]) -> datetime:
    """One far ahead would make all of its chat's later answers look early."""
    now = datetime.now(UTC).replace(microsecond=0)
    with suppress(ValueError, OverflowError, OSError):
        if ((at := datetime.fromtimestamp(int(_text(item, "timestamp")), UTC)) - now).days < 1:
            return at
    return now


def _each(holder: object, name: str) -> Iterator[dict[str, Any]]:
    found = holder.get(name) if isinstance(holder, dict) else None
    return (item for item in (found if isinstance(found, list) else ()) if isinstance(item, dict))


def _text(found: object, *path: str) -> str:
    """Without NULs and lone surrogates, which PostgreSQL refuses."""
    for name in path:
        found = found.get(name) if isinstance(found, dict) else None
    return str(found).replace("\0", "").encode(errors="replace").decode() if type(found) in (str, int) else ""


def _id(holder: object, *path: str) -> str:
    return text if len(text := _text(holder, *path)) <= MAX_ID else ""
