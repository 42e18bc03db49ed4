"""Giving and withdrawing consent. The gate reads it whenever data is used, so withdrawal alters no record."""

from collections.abc import Iterable

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects import audit, people, sql, terms
from workbench.projects.gate import CONSENTED_APART
from workbench.projects.models import Consent, Person
from workbench.projects.scoping import lock
from workbench.writing import tags

VERSION = """
    SELECT version FROM projects_consent
    WHERE person_id = %(person)s AND withdrawn_at IS NULL AND project_id = %(project)s
"""


def current(person: Person) -> Consent | None:
    return Consent.objects.filter(person=person, withdrawn_at=None).first()


def up_to_date(person: Person) -> bool:
    """Whether they have agreed to today's terms. Work done under earlier terms is still taken."""
    return (person.project.consent_version,) in sql.often(VERSION, person=person.pk)


@transaction.atomic
def give(
    purposes: Iterable[str],
    *,
    by: Person,
    version: int | None = None,
    language: str = "",
    scribe: Person | None = None,
) -> None:
    """Replace the person's consent. It covers all their work, past and future.

    `version` is that of the terms they were shown. A `scribe` records it for someone who uses no phone.
    """
    if scribe:
        people.require_authority(set(by.roles), scribe)
    chosen = sorted({str(purpose) for purpose in purposes})
    if not set(chosen) <= set(CONSENTED_APART):
        raise Refusal(phrase("That is not one of the choices. Choose again."))
    lock(f"consent {by.pk}")
    if Person.objects.filter(pk=by.pk).exclude(erased_at=None).exists():
        raise Refusal(phrase("Your work and name were erased. Join again to take part."))
    terms.hold(by.project)
    shown = terms.shown(by.project, language and tags.clean(language))
    if version not in (None, shown.version):
        raise Refusal(phrase("The terms have changed. Read them again before you agree."))
    replaced = Consent.objects.filter(person=by, withdrawn_at=None).update(withdrawn_at=timezone.now())
    consent = Consent.objects.create(
        person=by, version=shown.version, purposes=chosen, language=shown.language, scribe=scribe
    )
    audit.record(by, "consented", consent, purposes=chosen, version=shown.version, scribe=consent.scribe_id)
    if not replaced:
        for name in settings.ON_CONSENT:
            import_string(name)(by)


@transaction.atomic
def withdraw(person: Person, *, by: Person) -> None:
    """A coordinator can record it for someone who cannot sign in."""
    if person != by:
        people.require_authority(set(person.roles), by)
    lock(f"consent {person.pk}")
    for name in settings.ON_WITHDRAWAL:
        import_string(name)(person)
    if consent := current(person):
        consent.withdrawn_at = timezone.now()
        consent.save(update_fields=["withdrawn_at"])
        audit.record(by, "withdrew", consent)
