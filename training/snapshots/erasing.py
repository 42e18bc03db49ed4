"""Erasing from snapshots. Manifests and lessons stay: they hold ids and hashes, and say who learnt what."""

from training.snapshots.models import Snapshot
from workbench.projects import files
from workbench.projects.models import Person


def erase(person: Person, sources: frozenset[int]) -> None:
    holding = Snapshot.objects.filter(sources__in=sources)
    files.discard(holding.values_list("file", flat=True))
    holding.update(file="")
