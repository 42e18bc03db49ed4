"""Whether a project pays, and what it holds to be fair."""

from collections.abc import Mapping

from django.db import transaction

from collection.pay import money
from collection.pay.models import Policy
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.models import Person
from workbench.projects.roles import Permission

DAYS_TO_REVIEW, MAX_DAYS = 14, 90


def current() -> Policy | None:
    return Policy.objects.first()


@transaction.atomic
def adopt(
    currency: str,
    *,
    days_to_review: int = DAYS_TO_REVIEW,
    floors: Mapping[str, int] | None = None,
    by: Person,
) -> Policy:
    by.require(Permission.GOVERN)
    if not 1 <= days_to_review <= MAX_DAYS:
        raise Refusal(f"Unreviewed work is paid after 1 to {MAX_DAYS} days.")
    floors = {money.currency(code): floor for code, floor in (floors or {}).items() if floor}
    if not all(0 < floor <= money.MOST for floor in floors.values()):
        raise Refusal("The least pay for an hour cannot be negative.")
    terms = {"currency": money.currency(currency), "days_to_review": days_to_review, "floors": floors}
    policy, _ = Policy.objects.update_or_create(defaults=terms)
    audit.record(by, "set pay", policy, days_to_review=days_to_review, **floors)
    return policy
