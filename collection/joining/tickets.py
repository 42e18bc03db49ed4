"""Opening the app for someone who is signed in to the project's pages."""

from datetime import timedelta

from django.core import signing
from django.db import transaction
from django.utils import timezone

from collection.joining import invitations, keys
from collection.joining.models import Ticket
from workbench.phrases import phrase
from workbench.projects import audit
from workbench.projects.models import Person
from workbench.projects.roles import Forbidden
from workbench.projects.scoping import lock

LIFE = timedelta(minutes=5)
SALT = "ticket"


@transaction.atomic
def issue(person: Person, session: str, *, by: Person) -> str:
    """For oneself, or to enter another's work."""
    scribe = None if person == by else by
    if scribe:
        lock("people")
        invitations.require_say(person, scribed=True, by=scribe)
        audit.record(scribe, "began entering work for", person)
    Ticket.objects.filter(made_at__lt=timezone.now() - LIFE).delete()
    ticket = Ticket.objects.create(person=person, scribe=scribe, session=session)
    return signing.dumps(ticket.pk, salt=SALT)


@transaction.atomic
def enter(signed: str, secret: str) -> None:
    """Only the key that spent a ticket can show it again."""
    try:
        pk = signing.loads(signed, salt=SALT, max_age=LIFE)
    except signing.BadSignature:
        raise _stale() from None
    holder = keys.holder_of(secret)
    ticket = Ticket.objects.filter(pk=pk, spent_by__in=["", holder]).select_for_update().first()
    if ticket is None or not keys.signed_in(ticket.session, ticket.scribe or ticket.person):
        raise _stale()
    ticket.spent_by = holder
    ticket.save(update_fields=["spent_by"])
    keys.grant(secret, ticket.person, scribe=ticket.scribe, session=ticket.session)


def _stale() -> Forbidden:
    return Forbidden(phrase("This link is used up. Start again from the project's pages."))
