"""The keys that the index and a query share."""

from zlib import crc32

from workbench.projects.models import WritingSystem
from workbench.writing.words import UNSPACED, split

MAX_KEY = 100
MAX_NEAR = 40


def systems() -> dict[str, WritingSystem]:
    """By lower-case tag. Text in a language that the project does not list is folded by the one under ""."""
    listed = {system.tag.lower(): system for system in WritingSystem.objects.defer("ldml")}
    return listed | {"": WritingSystem(tag="und")}


def words(key: str) -> list[str]:
    return split(key) if not key.isascii() and UNSPACED.search(key) else key.split()


def neighbours(key: str, project: int) -> list[int]:
    """Two keys that are one typo apart have one of these in common, if they are of one project."""
    spellings = {key, *(key[:at] + key[at + 1 :] for at in range(len(key)))} - {""}
    return [crc32(spelling.encode(), project) - 2**31 for spelling in spellings]
