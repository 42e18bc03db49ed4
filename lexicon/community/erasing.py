"""Erasing a person's API tokens, which have names of their choosing."""

from lexicon.community.models import Token
from workbench.projects.models import Person


def erase(person: Person, sources: frozenset[int]) -> None:
    Token.objects.filter(person=person).delete()
