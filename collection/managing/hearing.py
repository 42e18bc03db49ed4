"""Who can hear the appeals that wait."""

from collections.abc import Collection

from django.db.models import F

from collection.managing.standing import REVIEWING, Standing, Status
from collection.tasks import eligible
from collection.tasks.models import Contribution
from workbench.projects.models import Person

WAITING = {"status": Status.PENDING, "appealed_from__isnull": False}


def barred(answers: Collection[Contribution]) -> dict[int, set[int | None]]:
    """Who may not decide on each: whoever gave it and, on appeal, whoever had a part in rejecting it."""
    found = {row.pk: {row.author_id, row.scribe_id, row.appealed_from_id} for row in answers}
    votes = Contribution.objects.filter(
        assignment__about__in=[row.pk for row in answers if row.appealed_from_id],
        received_at__lte=F("assignment__about__decision__at"),
    )
    for answer, voter in votes.values_list("assignment__about", "author"):
        found[answer].add(voter)
    return found


def left_to(reader: Person) -> tuple[list[Contribution], list[Contribution]]:
    """The appeals that only this coordinator can hear, and those that nobody can."""
    appeals = list(Standing(reader).work.filter(**WAITING).order_by("pk")[: eligible.MANY])
    reviewers = set(Person.objects.filter(roles__overlap=REVIEWING).values_list("pk", flat=True))
    able = {pk: reviewers - people for pk, people in barred(appeals).items()}
    return [row for row in appeals if able[row.pk] == {reader.pk}], [
        row for row in appeals if not able[row.pk]
    ]
