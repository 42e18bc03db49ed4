from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status

from lexicon.community import files
from lexicon.community.api import schemas
from lexicon.community.api.access import Call, gated
from lexicon.dictionary import display, editing
from lexicon.dictionary.browsing import FILTERS
from lexicon.dictionary.models import Entry
from lexicon.dictionary.search.finding import find
from lexicon.documents import parts
from workbench.projects.gate import Gate

MAX_PAGE = 200
MAX_FOUND = 50
MAX_QUERY = 200

Filter = StrEnum("Filter", {name: name for name in FILTERS})  # type: ignore[misc]
router = Router(exclude_defaults=True)


def _answers(status: int, schema: Any) -> dict[Any, Any]:
    return {status: schema, frozenset({400, 401, 403, 404, 409, 413, 422, 429}): schemas.Error}


def _entries(request: Call) -> QuerySet[Entry]:
    return request.gate.filter(Entry.objects.all())


def _shown(request: Call, entries: Iterable[Entry]) -> list[schemas.Entry]:
    machine = display.machine_sources()
    return [schemas.Entry.of(entry, request.gate, machine) for entry in entries]


def _save(request: Call, entry: Entry | None, body: schemas.NewEntry) -> schemas.Entry:
    document = parts.load(body.document.model_dump())
    saved = editing.save(entry, document, **body.model_dump(exclude={"document"}), by=request.by)
    # A new gate, since the edit may have made the project's editorial source.
    request.gate = Gate(request.by, request.gate.purpose)
    return _shown(request, _entries(request).filter(pk=saved.pk))[0]


@router.get("/entries", response=_answers(200, schemas.Page))
@gated
def list_entries(
    request: Call,
    cursor: Annotated[int, Query(ge=0, lt=2**63)] = 0,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 50,
    only: Annotated[list[Filter], Query(alias="filter")] = [],  # noqa: B006
) -> schemas.Page:
    """Oldest first, so that an edit never moves an entry from one page to another."""
    wanted = _entries(request).filter(*(FILTERS[name][1] for name in only), pk__gt=cursor)
    rows = list(wanted.order_by("pk")[: limit + 1])
    return schemas.Page(
        entries=_shown(request, rows[:limit]), next=rows[-2].pk if len(rows) > limit else None
    )


@router.get("/search", response=_answers(200, schemas.Found))
@gated
def search(
    request: Call,
    q: Annotated[str, Query(min_length=1, max_length=MAX_QUERY)],
    limit: Annotated[int, Query(ge=1, le=MAX_FOUND)] = 20,
) -> schemas.Found:
    """By form or by meaning, the best match first."""
    return schemas.Found(entries=_shown(request, find(q, request.gate, limit=limit)))


@router.post("/entries", response=_answers(201, schemas.Entry))
@gated
def create_entry(request: Call, body: schemas.NewEntry) -> Status[schemas.Entry]:
    return Status(201, _save(request, None, body))


@router.get("/entries/{uuid}", response=_answers(200, schemas.Entry))
@gated
def get_entry(request: Call, uuid: UUID) -> schemas.Entry:
    return _shown(request, [get_object_or_404(_entries(request), uuid=uuid)])[0]


@router.put("/entries/{uuid}", response=_answers(200, schemas.Entry))
@gated
def update_entry(request: Call, uuid: UUID, body: schemas.EditedEntry) -> schemas.Entry:
    """Merged with what others saved since `version`. If they changed the same value, nothing is stored."""
    return _save(request, get_object_or_404(_entries(request), uuid=uuid), body)


@router.delete("/entries/{uuid}", response=_answers(204, None))
@gated
def delete_entry(request: Call, uuid: UUID, version: int) -> Status[None]:
    """It can be restored from its history."""
    editing.delete(get_object_or_404(_entries(request), uuid=uuid), version=version, by=request.by)
    return Status(204, None)


@router.get("/entries/{uuid}/media/{file}", response=_answers(200, None))
@gated
def get_media(request: Call, uuid: UUID, file: str) -> HttpResponseBase:
    """The bytes of the recording or picture that a field of the entry names as its `file`."""
    return files.serve(request, get_object_or_404(_entries(request), uuid=uuid), request.gate, file)
