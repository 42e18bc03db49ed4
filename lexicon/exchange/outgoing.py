"""What every kind of export is given, and what it returns."""

from collections.abc import Callable, Collection
from typing import IO, NamedTuple

from workbench.projects.gate import Gate
from workbench.projects.models import Project


class Asked(NamedTuple):
    format: str
    out: IO[bytes]
    gate: Gate
    project: Project
    texts: Collection[int]
    progress: Callable[[str, float], None]


class Written(NamedTuple):
    total: int
    sources: set[int]
    suffix: str = ""
    """Of the file's name, where that is not the format's."""
