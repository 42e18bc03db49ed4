"""Giving a person their next task."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, Func, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Now
from django.utils import timezone

from collection.tasks.models import Assignment, Prompt
from workbench.projects.models import Person
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock

HELD_FOR = timedelta(hours=1)


def available(person: Person) -> QuerySet[Prompt]:
    """The open prompts that this person has not answered or skipped, and for which others leave a place."""
    turns = Assignment.objects.filter(prompt=OuterRef("pk"))
    holding = turns.filter(Q(holds_until=None) | Q(holds_until__gt=Now())).exclude(payee=person)
    taken = Subquery(holding.values(count=Func(F("pk"), function="COUNT")))
    done = turns.filter(payee=person, contribution__isnull=False)
    return Prompt.objects.filter(~Exists(done), campaign__open=True, campaign__answers_wanted__gt=taken)


@transaction.atomic
def next_task(person: Person) -> Assignment | None:
    person.require(Permission.CONTRIBUTE)
    unfinished = Assignment.objects.filter(payee=person, contribution=None, prompt__campaign__open=True)
    if held := unfinished.filter(holds_until__gt=Now()).order_by("pk").first():
        return held
    lock("assigning")
    if prompt := available(person).order_by("pk").first():
        until = {"holds_until": timezone.now() + HELD_FOR}
        return Assignment.objects.update_or_create(prompt=prompt, payee=person, defaults=until)[0]
    return None
