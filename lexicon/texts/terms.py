"""The source and the visibility of a line that rests on several people's work."""

from collections.abc import Collection

from workbench.projects import sources
from workbench.projects.models import Source, Visibility

NARROW_TO_WIDE: list[str] = [Visibility.NAMED, Visibility.TEAM, Visibility.MEMBERS, Visibility.PUBLIC]


def narrowest(*levels: str) -> str:
    return min(levels, key=NARROW_TO_WIDE.index)


def source(given: Collection[int]) -> int:
    """The project's own editing rests on no one's consent, so it adds nothing to another source."""
    if len(others := set(given) - {sources.editorial().pk}) < 2:
        return min(others or given)
    ranked = Source.objects.filter(pk__in=others).order_by("-machine", "people", "pk")
    if not ranked.exclude(people=None).exists():  # A joint source would have no file's licence or credit.
        return ranked[0].pk
    return sources.joint(ranked[0], others).pk
