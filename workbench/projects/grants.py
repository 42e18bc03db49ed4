"""The owners' decisions on use beyond the defaults."""

from django.db import transaction
from django.utils import timezone

from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.gate import granted
from workbench.projects.models import Grant, Person
from workbench.projects.roles import Forbidden, Permission


@transaction.atomic
def approve(purpose: str, person: Person | None, *, by: Person) -> Grant:
    """Add an owner's approval. The grant is in force once it has as many as the project needs."""
    by.require(Permission.GOVERN)
    if purpose == Grant.WHATSAPP and person:
        raise Refusal("That grant is about the work, whoever uses it: choose the whole team.")
    terms = {"purpose": purpose, "person": person, "revoked_at": None}
    grant = Grant.objects.filter(**terms).first() or Grant.objects.create(**terms)
    grant.approvers.add(by)
    audit.record(by, "approved", grant, purpose=purpose, person=grant.person_id)
    return grant


@transaction.atomic
def revoke(grant: Grant, *, by: Person) -> None:
    """Any one owner can say no."""
    by.require(Permission.GOVERN)
    if Grant.objects.filter(pk=grant.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(by, "revoked", grant)


def spend_owners_agreement(by: Person) -> None:
    """Keep one owner from getting round the others by changing who approves, or how many must.

    Their approval is for one change.
    """
    by.require(Permission.GOVERN)
    if not granted(by, Grant.CHANGE_OWNERS):
        raise Forbidden(
            f"Changing the owners or the number of approvals needs {by.project.approvals_needed} owners "
            "to approve it on the Grants page."
        )
    Grant.objects.filter(purpose=Grant.CHANGE_OWNERS, revoked_at=None).update(revoked_at=timezone.now())
