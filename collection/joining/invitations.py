"""Making, finding and spending codes. Nothing here knows of PINs or phones, so any channel can use it."""

import secrets
import unicodedata
from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from collection.joining import names
from collection.joining.guessing import Wrong
from collection.joining.models import Invitation
from collection.tasks.models import Campaign
from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects import audit, people
from workbench.projects.models import Dialect, Person
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock

# No O or 0, I or 1, S or 5, Z or 2, B or 8. Nine of these hold 40 bits.
LETTERS = "ACDEFHJKMNPRTVWXY34679"
LENGTH = 9
MAX_DAYS = 365
PERSONAL_DAYS = 7


@transaction.atomic
def make(
    *,
    role: str,
    days: int,
    dialect: Dialect | None = None,
    campaigns: Iterable[Campaign] = (),
    most_uses: int | None = None,
    by: Person,
) -> Invitation:
    by.require(Permission.COORDINATE)
    if role not in people.COORDINATORS_MANAGE:
        raise Refusal("A code makes contributors or reviewers: give other roles on a person's page.")
    if not 0 < days <= MAX_DAYS:
        raise Refusal(f"An invitation lasts 1 to {MAX_DAYS} days.")
    invitation = _new(days, role=role, dialect=dialect, most_uses=most_uses, made_by=by)
    invitation.campaigns.set(campaigns)
    audit.record(by, "made", invitation, role=str(role), most_uses=most_uses)
    return invitation


@transaction.atomic
def make_personal(person: Person, *, scribed: bool = False, by: Person) -> Invitation:
    """A code for one use, which replaces any like it. With `scribed`, `by` will enter the person's work."""
    lock("people")
    require_say(person, scribed=scribed, by=by)
    earlier = live().filter(person=person, scribed=scribed, uses=0)
    (earlier.filter(made_by=by) if scribed else earlier).update(revoked_at=timezone.now())
    invitation = _new(PERSONAL_DAYS, person=person, scribed=scribed, most_uses=1, made_by=by)
    audit.record(by, "made a scribe's code" if scribed else "made a personal code", person)
    return invitation


def require_say(person: Person, *, scribed: bool, by: Person) -> None:
    """Refuse unless `by` may let a phone in as this person."""
    if person != by:
        people.require_may_let_in(person, by)
    elif scribed:
        raise Refusal("To enter your own work, choose Contribute.")


def _new(days: int, **columns: object) -> Invitation:
    code = "".join(secrets.choice(LETTERS) for _ in range(LENGTH))
    return Invitation.objects.create(code=code, expires_at=timezone.now() + timedelta(days=days), **columns)


@transaction.atomic
def revoke(invitation: Invitation, *, by: Person) -> None:
    """Those who have joined by it stay."""
    if invitation.made_by != by:
        by.require(Permission.COORDINATE)
    if Invitation.objects.filter(pk=invitation.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(by, "revoked", invitation)


def live() -> QuerySet[Invitation]:
    """Those neither revoked nor expired. One whose uses are spent still lets people return."""
    return Invitation.objects.filter(revoked_at=None, expires_at__gt=timezone.now())


def clean(typed: str) -> str:
    """A code without its case, spaces and dashes, and with the digits of any script."""
    signs = unicodedata.normalize("NFKC", typed).upper()
    return "".join(str(unicodedata.decimal(sign, sign)) for sign in signs if sign.isalnum())


def find(typed: str) -> Invitation:
    """Call it within a `guessing.guess`."""
    if invitation := live().filter(code=clean(typed)).first():
        return invitation
    raise Wrong(phrase("That code is wrong or too old. Check it, or ask for a new one."))


def used_up() -> Refusal:
    return Refusal(phrase("That code is used up. Ask for a new one."))


@transaction.atomic
def redeem(invitation: Invitation, *, name: str = "", dialect: int = 0, language: str = "") -> Person:
    """Spend one use, and return the code's own person or a new one."""
    lock("people")
    invitation.refresh_from_db()
    if invitation.spent or invitation.revoked_at:
        raise used_up()
    if person := invitation.person:
        try:
            require_say(person, scribed=invitation.scribed, by=invitation.made_by)
        except Refusal:
            raise used_up() from None
    else:
        person = _admit(invitation, name, dialect, language)
    invitation.uses += 1
    invitation.save(update_fields=["uses"])
    audit.record(person, "joined by a code", invitation)
    return person


def _admit(invitation: Invitation, name: str, dialect: int, language: str) -> Person:
    if names.bearers(name := names.clean(name)):
        raise Refusal(
            phrase("Someone has that name already. Add something to it, such as your family or village.")
        )
    spoken = invitation.dialect or Dialect.objects.filter(pk=dialect).first()
    person = Person.objects.create(name=name, roles=[invitation.role], dialect=spoken, language=language)
    taking_part = Campaign.people.through
    taking_part.objects.bulk_create(
        taking_part(campaign=campaign, person=person) for campaign in invitation.campaigns.all()
    )
    return person
