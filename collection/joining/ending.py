"""What becomes of a person's ways in when their roles change, or they are erased."""

from django.db.models import Q
from django.utils import timezone

from collection.joining import keys, pins
from collection.joining.models import Invitation, Key, Ticket
from workbench.projects.models import Identity, Person
from workbench.projects.roles import Permission


def roles_changed(person: Person, *, shut_out: bool) -> None:
    now = timezone.now()
    if shut_out:
        keys.revoke(Key.objects.filter(person=person))
        pins.disable(person)
        Ticket.objects.filter(person=person).delete()
        Invitation.objects.filter(person=person, revoked_at=None).update(revoked_at=now)
    if not person.can(Permission.COORDINATE):
        keys.revoke(Key.objects.filter(scribe=person))
        for_others = Invitation.objects.filter(made_by=person, revoked_at=None).exclude(person=None)
        for_others.exclude(person=person).update(revoked_at=now)


def erase(person: Person, sources: frozenset[int]) -> None:
    """The keys that they held as a scribe stay, dead: work sealed with them is someone else's."""
    roles_changed(person, shut_out=True)
    Key.objects.filter(person=person).delete()
    Ticket.objects.filter(Q(person=person) | Q(scribe=person)).delete()
    Invitation.objects.filter(person=person).delete()
    Identity.objects.filter(person=person).delete()
