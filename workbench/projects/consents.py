"""Giving and withdrawing consent. Neither touches a record: the gate reads consent whenever data is used."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from workbench.projects import audit
from workbench.projects.models import Consent, Person, Purpose
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock


def current(person: Person) -> Consent | None:
    return Consent.objects.filter(person=person, withdrawn_at=None).first()


def up_to_date(person: Person) -> bool:
    """Whether they have agreed to today's terms. Work done under earlier terms is still taken."""
    consent = current(person)
    return consent is not None and consent.version == person.project.consent_version


@transaction.atomic
def give(purposes: Iterable[str], *, by: Person) -> None:
    """Replace the person's consent. It covers all their work, past and future."""
    lock(f"consent {by.pk}")
    Consent.objects.filter(person=by, withdrawn_at=None).update(withdrawn_at=timezone.now())
    chosen = sorted(Purpose(purpose).value for purpose in purposes)
    consent = Consent.objects.create(person=by, version=by.project.consent_version, purposes=chosen)
    audit.record(by, "consented", consent, purposes=chosen)


@transaction.atomic
def withdraw(person: Person, *, by: Person) -> None:
    """A coordinator can record it for someone who cannot sign in."""
    if person != by:
        by.require(Permission.COORDINATE)
    lock(f"consent {person.pk}")
    if consent := current(person):
        consent.withdrawn_at = timezone.now()
        consent.save(update_fields=["withdrawn_at"])
        audit.record(by, "withdrew", consent)
