"""Erasing a person: their name and account, and all the text and audio that rests on their sources."""

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects import audit, consents, people
from workbench.projects.models import Person
from workbench.projects.models.people import owners
from workbench.projects.roles import Role
from workbench.projects.scoping import lock


@transaction.atomic
def request(person: Person, *, by: Person) -> None:
    """Withdraw their consent and shut them out now, and queue the job that deletes their work."""
    lock("people")
    person.refresh_from_db()
    if person != by:
        people.require_authority(set(person.roles), by)
    if Role.OWNER in person.roles and owners().count() <= person.project.approvals_needed:
        raise Refusal(phrase("The project needs this owner. Make someone else an owner first."))
    consents.withdraw(person, by=by)
    person.name, person.roles, person.erased_at = "Erased person", [], timezone.now()
    person.save()
    audit.record(by, "asked for erasure", person)
    import_string(settings.QUEUE_ERASURE)(person, by=by)


@transaction.atomic
def apply(person: Person) -> None:
    sources = frozenset(person.sources.values_list("pk", flat=True))
    for name in settings.ERASERS:
        import_string(name)(person, sources)
