"""Making, revoking and presenting API tokens."""

import hashlib
import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_scopes import scopes_disabled

from lexicon.community.models import Token
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock
from workbench.writing.text import typed

PREFIX = "kus_"
MAX_NAME = 100
MAX_TOKENS = 10
REQUESTS_A_MINUTE = 600


class TooFast(Refusal):
    pass


def _hash(secret: str) -> str:
    """The secret is long and random, so it needs no slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()


def managed_by(person: Person) -> QuerySet[Token]:
    """A person's live tokens; for an owner, everyone's."""
    live = Token.objects.filter(revoked_at=None)
    return live if person.can(Permission.GOVERN) else live.filter(person=person)


@transaction.atomic
def make(name: str, *, writes: bool = False, by: Person) -> str:
    """Return the secret, which can never be shown again."""
    Gate(by, Purpose.TAKE_OUT).require()
    if writes:
        by.require(Permission.CURATE)
    if not 0 < len(name := typed(name)) <= MAX_NAME:
        raise Refusal(f"A token's name has 1 to {MAX_NAME} characters.")
    lock(f"tokens {by.pk}")
    if Token.objects.filter(person=by, revoked_at=None).count() >= MAX_TOKENS:
        raise Refusal(f"A person can have {MAX_TOKENS} tokens: revoke one first.")
    secret = PREFIX + secrets.token_urlsafe(32)
    token = Token.objects.create(person=by, name=name, hash=_hash(secret), writes=writes)
    audit.record(by, "made", token, access="write" if writes else "read")
    return secret


@transaction.atomic
def revoke(token: Token, *, by: Person) -> None:
    if token.person_id != by.pk:
        by.require(Permission.GOVERN)
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(by, "revoked", token)


@transaction.atomic
def present(secret: str) -> Token | None:
    """The live token with this secret, in whichever project. Its row counts the use, for all web servers."""
    with scopes_disabled():
        live = Token.objects.filter(hash=_hash(secret), revoked_at=None)
        live = live.exclude(person__user__is_active=False).select_related("person__project")
        if (token := live.select_for_update(of=["self"]).first()) is None:
            return None
        now = timezone.now()
        minute = now.replace(second=0, microsecond=0)
        token.uses = token.uses + 1 if token.used_at and token.used_at >= minute else 1
        if token.uses > REQUESTS_A_MINUTE:
            raise TooFast(
                f"A token can make {REQUESTS_A_MINUTE} requests a minute: wait for the next minute."
            )
        token.used_at = now
        token.save(update_fields=["used_at", "uses"])
        return token
