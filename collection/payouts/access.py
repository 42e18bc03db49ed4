"""Who may pay."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from collection.pay import policies
from collection.pay.models import Policy
from workbench.errors import Refusal
from workbench.projects.models import AuditEntry, Person
from workbench.projects.roles import PERMISSIONS, Permission

PAYING = [str(role) for role, permissions in PERMISSIONS.items() if Permission.PAY in permissions]
LATELY = timedelta(days=90)


def require(by: Person) -> Policy:
    by.require(Permission.PAY)
    if (policy := policies.current()) is None:
        raise Refusal("This project does not pay: an owner must turn pay on first.")
    return policy


def payers() -> QuerySet[Person]:
    return Person.objects.filter(roles__overlap=PAYING).order_by("pk")


def may_owe_again(person: int, by: Person) -> bool:
    """Whoever says that their own payout never came is paid again, so any other payer must say it."""
    return person != by.pk or not payers().exclude(pk=by.pk).exists()


def ways_in(people: Collection[int], before: datetime) -> QuerySet[AuditEntry]:
    """Each maker's latest code or link that signs in as one of these people: its maker could have used it."""
    made = AuditEntry.objects.filter(
        subject="person",
        subject_id__in=people,
        action__in=["made a personal code", "made a sign-in link"],
        at__lte=before,
    )
    by_others = made.exclude(person=F("subject_id")).select_related("person")
    return by_others.order_by("subject_id", "person_id", "-at").distinct("subject_id", "person_id")


def former_payers() -> QuerySet[Person]:
    """Those who once could pay and now cannot, and whose roles were changed lately."""
    changes = AuditEntry.objects.filter(subject="person", action__in=["set roles", "asked for erasure"])
    # The founder's first role is in no entry.
    founder = Person.objects.order_by("pk").values("pk")[:1]
    could = Q(pk__in=changes.filter(details__roles__has_any_keys=PAYING).values("subject_id"))
    lately = changes.filter(at__gt=Now() - LATELY).values("subject_id")
    return Person.objects.filter(could | Q(pk__in=founder), pk__in=lately).exclude(roles__overlap=PAYING)
