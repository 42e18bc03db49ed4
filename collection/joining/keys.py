"""The keys that phones hold: granting, presenting and revoking them."""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet
from django.utils import timezone
from django_scopes import scopes_disabled

from collection.joining.models import Invitation, Key
from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects import people, sql
from workbench.projects.models import Channel, Person
from workbench.projects.scoping import within

SHAPE = re.compile(r"[0-9a-fA-F]{64}")
IDLE = timedelta(days=180)
SEEN_EVERY = timedelta(hours=1)
PERSON = [field.attname for field in Person._meta.concrete_fields]
FIND = f"""
    SELECT key.id, key.digest, key.scribe_id, key.session, key.seen_at, key.revoked_at,
        {", ".join(f"person.{column}" for column in PERSON)}
    FROM joining_key key
    JOIN projects_person person ON person.id = key.person_id
    JOIN projects_project project ON project.id = key.project_id
    WHERE key.holder = %(holder)s AND project.slug = %(slug)s
"""


class Unknown(Refusal):
    def __init__(self) -> None:
        super().__init__(phrase("Sign in again. Your work is safe on this phone."))


@dataclass(frozen=True)
class Bearer:
    """Whoever has shown a key, live or not."""

    key: int
    holder: str
    digest: bytes
    person: Person
    scribe: Person | None
    web: bool
    live: bool
    seen_at: datetime

    @property
    def channel(self) -> Channel:
        return Channel.WEB if self.web else Channel.PHONE

    @property
    def row(self) -> QuerySet[Key]:
        return Key.objects.filter(pk=self.key)

    def note_seen(self) -> None:
        """Rarely, so that sending an answer costs no second write."""
        if self.live and (now := timezone.now()) - self.seen_at > SEEN_EVERY:
            self.row.update(seen_at=now)


def _digest(secret: str) -> bytes:
    """A key is long and random, so it needs no slow hash."""
    return hashlib.sha256(secret.encode()).digest()


def holder_of(secret: str) -> str:
    return hashlib.sha256(_digest(secret)).hexdigest()


def find(slug: str, holder: str) -> Bearer | None:
    """It needs no scope, and for a person's own phone it is one query."""
    if not (found := sql.rows(FIND, slug=slug, holder=holder)):
        return None
    key, digest, scribe_id, session, seen_at, revoked_at, *columns = found[0]
    person, scribe = Person.from_db(DEFAULT_DB_ALIAS, PERSON, columns), None
    live = bool(person.roles) and revoked_at is None and timezone.now() - seen_at < IDLE
    if scribe_id:
        with within(person.project_id):
            scribe = Person.objects.get(pk=scribe_id)
        live = live and people.has_authority(set(person.roles), scribe)
    if session:
        live = live and signed_in(session, scribe or person)
    return Bearer(key, holder, bytes(digest), person, scribe, bool(session), live, seen_at)


def signed_in(session: str, person: Person) -> bool:
    """A session outlives a change of password as a row, but no longer matches the account."""
    user = person.user
    stamp = SessionStore(session).get(HASH_SESSION_KEY)
    return user is not None and user.is_active and stamp == user.get_session_auth_hash()


def grant(
    secret: str,
    person: Person,
    *,
    scribe: Person | None = None,
    session: str = "",
    invitation: Invitation | None = None,
) -> None:
    """Make a key work, whether it is new or was this profile's before."""
    if not SHAPE.fullmatch(secret):
        raise _unfit()
    state = {"session": session, "invitation": invitation, "seen_at": timezone.now(), "revoked_at": None}
    whose = {"person": person, "scribe": scribe, "digest": _digest(secret), "project": person.project}
    with scopes_disabled():
        key, new = Key.objects.get_or_create(holder=holder_of(secret), defaults=whose | state)
    if (key.person_id, key.scribe_id, bool(key.session)) != (person.pk, scribe and scribe.pk, bool(session)):
        raise _unfit()
    if not new:
        Key.objects.filter(pk=key.pk).update(**state)


def _unfit() -> Refusal:
    return Refusal(phrase("This phone could not be signed in. Close the app and start again."))


def live() -> QuerySet[Key]:
    return Key.objects.filter(revoked_at=None, seen_at__gt=timezone.now() - IDLE)


def revoke(keys: QuerySet[Key]) -> int:
    return keys.filter(revoked_at=None).update(revoked_at=timezone.now())
