"""Bringing in an outbox that travelled as a file, and writing the reply that travels back."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from typing import IO

import msgspec
from django.db import transaction
from django.utils import timezone
from msgspec import Raw

from collection.joining import keys
from collection.joining.keys import Bearer
from collection.sync import agreements, batches, lines, state, uploads, wire
from collection.sync.batches import Receipt
from collection.sync.models import Delivery, Parcel
from collection.sync.state import Asked
from collection.tasks import attachments
from collection.tasks.attachments import NotNow
from collection.tasks.flags import Flag
from collection.tasks.models import Contribution
from collection.tasks.steps import AUDIO
from collection.tasks.submitting import MAX_BATCH, Submission
from lexicon.corpus.models import Media
from workbench.errors import Refusal
from workbench.phrases import Said, phrase
from workbench.projects import audit
from workbench.projects.models import Person
from workbench.projects.roles import Forbidden, Permission

KEPT = timedelta(days=90)
SHUT_OUT = Said(phrase("This work needs a role that has been taken away. Ask your coordinator."))


class Contents(msgspec.Struct):
    submissions: list[Raw] = []
    consent: agreements.Agreement | None = None


@dataclass
class Part:
    """One person's line, once its seal is checked."""

    bearer: Bearer
    seal: str
    asked: Asked
    items: list[Submission | Receipt]
    consent: agreements.Agreement | None
    recordings: int = 0
    refused: dict[str, Said] = field(default_factory=dict)
    """Recordings that will never be taken, by hash."""


def bring_in(file: IO[bytes], *, by: Person) -> Delivery:
    """Each step is harmless to repeat, so a file that was cut short or interrupted can come again."""
    by.require(Permission.COORDINATE)
    slug = by.project.slug
    parts: dict[str, Part] = {}
    unreadable = unsealed = 0
    for line in lines.read(file, slug):
        if line is None:
            unreadable += 1
        elif line.holder and (part := _open(line, slug)):
            parts[part.seal] = part
        elif line.holder:
            unsealed += 1
    if not parts:
        raise _nothing_in_it(unreadable, unsealed)
    for part in parts.values():
        if part.consent:
            agreements.give_late(part.consent, part.bearer)
    unreadable += _take_recordings(file, slug, list(parts.values()))
    Delivery.objects.filter(at__lt=timezone.now() - KEPT).delete()
    delivery = Delivery.objects.create(by=by, unreadable=unreadable, unsealed=unsealed)
    audit.record(by, "brought in an outbox", delivery, people=len(parts))
    for part in parts.values():
        _take(part, delivery)
    return delivery


def _nothing_in_it(unreadable: int, unsealed: int) -> Refusal:
    if unreadable:
        return Refusal("The file was cut short or damaged on its way: copy it from the phone again.")
    if unsealed:
        return Refusal("The file was altered, or its people are unknown here: save it on the phone again.")
    return Refusal("The file holds nobody's work: save it on the phone again.")


def _open(line: lines.Line, slug: str) -> Part | None:
    bearer = keys.find(slug, line.holder)
    if bearer is None or not lines.is_sealed(line, bearer.digest):
        return None
    text = line.body.encode()
    try:
        asked, contents = wire.decode(text, Asked), wire.decode(text, Contents)
    except Refusal:
        return None
    asked = msgspec.structs.replace(asked, language=state.language(asked.language))
    items = [batches.read(item) for item in contents.submissions]
    return Part(bearer, line.seal, asked, items, contents.consent)


def _recording(item: Submission | Receipt) -> str:
    return str(item.answer.get(AUDIO, "")) if isinstance(item, Submission) else ""


def _take_recordings(file: IO[bytes], slug: str, parts: list[Part]) -> int:
    """A recording is taken only for someone whose sealed answer names it. Returns how many were damaged."""
    named_by = defaultdict(list)
    for part in parts:
        for digest in set(map(_recording, part.items)) - {""}:
            named_by[digest].append(part)
    damaged = 0
    for line in lines.read(file, slug):
        if line is None or line.media not in named_by:
            continue
        if hashlib.sha256(line.data).hexdigest() != line.media:
            damaged += 1
            continue
        for part in named_by.pop(line.media):
            if not uploads.progress(line.media, by=part.bearer.person).done:
                _attach(line, part)
    return damaged


def _attach(line: lines.Line, part: Part) -> None:
    try:
        attachments.receive(line.data, by=part.bearer.person)
        part.recordings += 1
    except (NotNow, Forbidden):
        pass  # The answer that names it waits.
    except Refusal as refusal:
        part.refused[line.media] = refusal.said


def _arrived(person: Person) -> int:
    theirs = Contribution.objects.filter(author=person)
    return theirs.count() + theirs.filter(flags__contains=[Flag.APPEALED]).count()


def _take(part: Part, delivery: Delivery) -> None:
    bearer = part.bearer
    before = _arrived(bearer.person)
    receipts = [
        receipt
        for start in range(0, len(part.items), MAX_BATCH)
        for receipt in _submit(part.items[start : start + MAX_BATCH], part)
    ]
    new = _arrived(bearer.person) - before
    with transaction.atomic():
        if bearer.live:
            bearer.note_seen()
            again = Parcel.objects.filter(key=bearer.key, seal=part.seal).exists()
            state.top_up(bearer, msgspec.structs.replace(part.asked, more=part.asked.more and not again))
        Parcel.objects.create(
            delivery=delivery,
            key_id=bearer.key,
            seal=part.seal,
            asked=msgspec.to_builtins(part.asked),
            receipts=msgspec.to_builtins(receipts),
            new=new,
            recordings=part.recordings,
        )


def _submit(items: list[Submission | Receipt], part: Part) -> list[Receipt]:
    try:
        receipts = batches.submit(items, part.bearer)
    except Forbidden:
        return [Receipt("waiting", str(item.id), SHUT_OUT) for item in items]
    for item, receipt in zip(items, receipts, strict=True):
        if receipt.outcome == "waiting" and (reason := part.refused.get(_recording(item))):
            receipt.outcome, receipt.error = "invalid", reason
    return receipts


def write_reply(delivery: Delivery, file: IO[bytes], *, by: Person) -> None:
    """It is made when it is fetched, so it shows nothing that has been withdrawn since."""
    by.require(Permission.COORDINATE)
    slug = by.project.slug
    sealed: list[lines.Line] = []
    wanted: set[str] = set()
    for parcel in delivery.parcels.select_related("key").order_by("pk"):
        body = {"receipts": parcel.receipts}
        if (bearer := keys.find(slug, parcel.key.holder)) and bearer.live:
            body["state"] = described = state.describe(bearer, msgspec.convert(parcel.asked, Asked))
            wanted |= described.media
        sealed.append(lines.sealed(body, parcel.key.holder, bytes(parcel.key.digest)))
    lines.write(file, slug, Media.objects.filter(hash__in=wanted).order_by("pk"), sealed)
    audit.record(by, "took a reply file", delivery)
