"""The routes for a person's work. docs/sync.md is their reference."""

from typing import Annotated

from django.http import HttpRequest
from msgspec import Meta, Struct

from collection.joining import phones
from collection.joining.keys import Bearer
from collection.sync import agreements, batches, earnings, files, state, uploads, wire
from collection.sync.wire import body, keyed, route
from collection.tasks.steps import HASH
from collection.tasks.submitting import MAX_BATCH
from lexicon.corpus import media
from lexicon.corpus.models import Media
from workbench.phrases import phrase
from workbench.projects import consents, erasure, uses
from workbench.projects.pages import number

Id = Annotated[int, Meta(ge=0, le=2**62)]


class Older(Struct):
    before: Id = 0


class PayTo(Struct):
    method: Id
    values: dict[str, str] = {}
    pin: Annotated[str, Meta(max_length=1000)] = ""


class Withdrawal(Struct):
    erase: bool = False


@route("POST")
@keyed
def tasks(request: HttpRequest, bearer: Bearer) -> object:
    asked = body(request, state.Asked)
    state.top_up(bearer, asked)
    return state.describe(bearer, asked)


@route("POST")
@keyed
def submit(request: HttpRequest, bearer: Bearer) -> object:
    items = body(request, batches.Batch, batches.MAX_BODY).submissions
    if len(items) > MAX_BATCH:
        raise wire.TooLarge(
            phrase("Too many answers were sent at once: the most is {limit}."), limit=MAX_BATCH
        )
    return {"receipts": batches.submit([batches.read(item) for item in items], bearer)}


@route("GET", "PUT")
@keyed
def upload(request: HttpRequest, bearer: Bearer, digest: str) -> object:
    if not HASH.fullmatch(digest):
        raise wire.garbled()
    if request.method == "GET":
        return uploads.progress(digest, by=bearer.person)
    offset, size = number(request.GET.get("offset")), number(request.GET.get("size"))
    piece = wire.content(request, uploads.MAX_PIECE)
    return uploads.put(digest, piece, offset=offset, size=size, by=bearer.person)


@route("GET")
@keyed
def file(request: HttpRequest, bearer: Bearer, digest: str) -> object:
    task = number(request.GET.get("task"))
    allowed = (task and files.in_task(digest, task, bearer)) or files.for_person(digest, bearer.person)
    if not (allowed and (found := Media.objects.filter(hash=digest).first())):
        raise wire.Missing
    return media.serve(request, found, found.name)


@route("POST")
@keyed
def pay(request: HttpRequest, bearer: Bearer) -> object:
    return earnings.page(bearer.person, body(request, Older).before)


@route("POST")
@keyed
def pay_to(request: HttpRequest, bearer: Bearer) -> object:
    given = body(request, PayTo)
    earnings.direct(bearer, given.method, given.values, pin=given.pin)
    return {}


@route("POST")
@keyed
def consent(request: HttpRequest, bearer: Bearer) -> object:
    agreements.give(body(request, agreements.Agreement), bearer)
    return {}


@route("POST")
@keyed
def withdraw(request: HttpRequest, bearer: Bearer) -> object:
    person, by = bearer.person, bearer.scribe or bearer.person
    models = uses.models(person)
    if body(request, Withdrawal).erase:
        phones.require_own_say(bearer)
        erasure.request(person, by=by)
    else:
        consents.withdraw(person, by=by)
    return {"models": models}
