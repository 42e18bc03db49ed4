"""Erasing a person's notes on grammar."""

from lexicon.corpus import erasing as corpus
from lexicon.grammar.models import Abbreviation, Note
from workbench.projects.models import Person


def erase(person: Person, sources: frozenset[int]) -> None:
    corpus.delete(Note.objects.filter(source__in=sources))
    corpus.delete(Abbreviation.objects.filter(source__in=sources))
