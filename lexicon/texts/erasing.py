"""Erasing the lines that a person spoke or wrote."""

from lexicon.corpus import erasing as corpus
from lexicon.texts.models import Line
from workbench.projects.models import Person


def erase(person: Person, sources: frozenset[int]) -> None:
    corpus.delete(Line.objects.filter(source__in=sources))
