"""Deleting the glossers and screens that learnt from a person's work."""

from lexicon.learned.models import Build
from workbench.projects.models import Person
from workbench.projects.scoping import lock


def erase(person: Person, sources: frozenset[int]) -> None:
    lock("learned")
    Build.objects.filter(sources__overlap=list(sources)).defer("content").delete()
