"""A note's versions, each with what it changed."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from lexicon.grammar import merging
from lexicon.grammar.models import Note
from workbench.errors import Refusal
from workbench.projects.models import Change, Dialect, Revision, Visibility, WritingSystem

EDITED = ("title", "body", "glosses", "morphemes", "status", "visibility", "writing_system_id", "dialect_id")
PAGE = 20


class Difference(NamedTuple):
    where: str
    runs: list[tuple[str, str]]


class Version(NamedTuple):
    number: int
    change: Change
    differences: list[Difference]
    restorable: bool


def state(note: Note) -> dict[str, Any]:
    return {column: getattr(note, column) for column in EDITED}


def at(note: Note, version: int) -> dict[str, Any]:
    if version == note.version:
        return state(note)
    if (
        past := Revision.objects.filter(record=note.uuid, version=min(version, note.version)).first()
    ) is None:
        raise Refusal("This note has no such version: open it again.")
    return past.document


def versions(note: Note, latest: int) -> list[Version]:
    """A page of them, from `latest` back."""
    past = Revision.objects.filter(record=note.uuid, version__range=(latest - PAGE, latest))
    states = [
        (row.version, row.change, row.document)
        for row in past.select_related("change__by").order_by("version")
    ]
    states += [(note.version, note.change, state(note))] if latest == note.version else []
    if latest <= PAGE:
        states.insert(
            0, (0, note.change, {**states[0][2], "title": "", "body": "", "glosses": [], "morphemes": []})
        )
    return [
        Version(
            number, change, between(before, after), number != note.version and after["status"] != "deleted"
        )
        for (_, _, before), (number, change, after) in pairwise(states)
    ][::-1]


def between(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[Difference]:
    changed = [column for column in EDITED if column in after and before[column] != after[column]]
    return [
        difference for column in changed for difference in _differences(column, before[column], after[column])
    ]


def _differences(column: str, *values: Any) -> Iterator[Difference]:
    where = {"body": "Text", "visibility": "Who sees it"}.get(
        column, column.removesuffix("_id").replace("_", " ")
    )
    for runs in merging.differences(*(_in_words(column, value) for value in values)):
        yield Difference(where.capitalize(), runs)


def _in_words(column: str, value: Any) -> str:
    match column:
        case "glosses" | "morphemes":
            return " ".join(value)
        case "visibility":
            return str(Visibility(value).label)
        case "writing_system_id":
            return str(WritingSystem.objects.filter(pk=value).first() or "")
        case "dialect_id":
            return str(Dialect.objects.filter(pk=value).first() or "")
    return str(value)
