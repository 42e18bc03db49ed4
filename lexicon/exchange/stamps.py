"""The mark on an exported entry that says which version left, so that it can be merged when it returns."""

import hashlib
import re
from uuid import UUID

from lexicon.dictionary.models import Entry
from workbench.projects.models import Project

STAMP = re.compile(r"([0-9a-f]{32})/(\d{1,9})/([0-9a-f]{6})")


def seal(project: Project) -> str:
    """Tells this project's stamps from those of another that has the same entries at other versions."""
    return hashlib.sha256(f"{project.pk} {project.created_at.timestamp()}".encode()).hexdigest()[:6]


def make(entry: Entry, sealed: str) -> str:
    return f"{entry.uuid.hex}/{entry.version}/{sealed}"


def read(stamp: str, sealed: str) -> tuple[UUID | None, int]:
    """The entry, and its version if this project made the stamp."""
    if match := STAMP.fullmatch(stamp):
        return UUID(match[1]), int(match[2]) if match[3] == sealed else 0
    return None, 0
