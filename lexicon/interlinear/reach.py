"""The texts and lines that a request may open."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from lexicon.corpus.models import Document
from lexicon.learned.evidence import Pair
from lexicon.texts.models import Line
from workbench.projects.gate import Gate
from workbench.projects.models import WritingSystem


def text(gate: Gate, pk: int) -> Document:
    return get_object_or_404(
        gate.filter(Document.objects.select_related("writing_system", "gloss_language")), pk=pk
    )


def lines(gate: Gate, document: Document) -> QuerySet[Line]:
    return gate.filter(document.lines.all()).order_by("position", "pk")


def pair(document: Document) -> Pair:
    return Pair(document.writing_system, document.gloss_language)


def special_letters() -> list[str]:
    """Of all the language's writing systems."""
    systems = WritingSystem.objects.filter(own=True)
    return list(dict.fromkeys(letter for system in systems for letter in system.special_letters))
