"""Telling, without reading the records, whether what was made from them still holds."""

import hashlib

from django.db.models import Max

from lexicon.glossing.glosser import FORMAT
from workbench.projects.gate import Gate
from workbench.projects.models import Change, HeldOut, WritingSystem
from workbench.projects.scoping import current_project


def audience(gate: Gate) -> str:
    """Equal for gates that see the same levels of visibility."""
    return f"{gate.purpose} {'team' if gate.reader and gate.reader.on_team else 'members'}"


def newest_change() -> int:
    return Change.objects.aggregate(newest=Max("pk"))["newest"] or 0


def conditions(newest: int) -> str:
    """The changes up to `newest` are counted, since a long one can commit after a later one has."""
    alphabets = WritingSystem.objects.filter(own=True).values_list("tag", "alphabet", "confusables")
    return _digest(
        FORMAT, Change.objects.filter(pk__lte=newest).count(), HeldOut.objects.count(), list(alphabets)
    )


def stamp(gate: Gate) -> str:
    """Changes whenever what the gate lets through may have. Take it before reading the records."""
    newest = newest_change()
    return _digest(current_project(), audience(gate), sorted(gate.sources), newest, conditions(newest))


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()
