"""Bringing a file to translate, starting and stopping it, and removing it."""

from django.db import transaction

from lexicon.learned.evidence import Pair
from training.translating import reading, sending
from training.translating.models import Batch, ChatModel
from workbench.errors import Refusal
from workbench.jobs import queueing
from workbench.jobs.models import Job
from workbench.projects import audit, bulk
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose
from workbench.projects.roles import Forbidden, Permission
from workbench.writing.text import typed

KIND = "translate-file"
MOST_FILES = 20


@transaction.atomic
def receive(
    data: bytes,
    name: str,
    choices: reading.Choices,
    pair: Pair,
    *,
    into_own: bool,
    model: ChatModel | None,
    by: Person,
) -> Batch:
    """Keep its lines and estimate what they would cost. Nothing is sent until it is started."""
    by.require(Permission.IMPORT)
    gate = sending.gate_for(model, by)
    if Batch.objects.filter(by=by).count() >= MOST_FILES:
        raise Refusal(f"You have {MOST_FILES} files here already: remove one first.")
    header, items = reading.read(data, name := typed(name)[-255:], choices)
    batch = Batch.objects.create(
        by=by,
        name=name,
        header=header,
        system=pair.system,
        glossed_in=pair.glossed_in,
        into_own=into_own,
        chat_model=model,
        model_name=model.name if model else "",
        purpose=gate.purpose,
    )
    for item in items:
        item.batch = batch
    bulk.insert(items)
    if model:
        queue(batch, estimating=True)
    return batch


@transaction.atomic
def start(batch: Batch, *, retry: bool = False, by: Person) -> None:
    """Begin or go on. With `retry`, the lines that failed are tried again too."""
    batch = held(batch, by)
    sending.gate_for(model_of(batch), by)
    if batch.job and batch.job.live:
        return
    if retry:
        batch.items.exclude(text="").exclude(error="").update(error="")
    queue(batch)
    audit.record(by, "started", batch, model=batch.chat_model_id)


@transaction.atomic
def stop(batch: Batch, *, by: Person) -> None:
    if job := held(batch, by).job:
        queueing.cancel(job, by=by)


@transaction.atomic
def remove(batch: Batch, *, by: Person) -> None:
    (batch := held(batch, by)).delete()
    Job.objects.filter(pk=batch.job_id or 0).delete()


def held(batch: Batch, by: Person) -> Batch:
    """The row as it now is, locked until the transaction ends."""
    by.require(Permission.IMPORT)
    if batch.by_id != by.pk:
        raise Forbidden("This file is someone else's: bring your own copy.")
    if (now := Batch.objects.select_for_update().filter(pk=batch.pk).first()) is None:
        raise Refusal("This file has been removed: bring it again.")
    return now


def model_of(batch: Batch) -> ChatModel | None:
    if batch.model_name and batch.chat_model is None:
        raise Refusal(f"An owner has removed “{batch.model_name}”: bring the file again, for another model.")
    return batch.chat_model


def queue(batch: Batch, **params: bool) -> None:
    batch.job = queueing.enqueue(
        KIND, sending.queue_for(batch.chat_model), by=batch.by, batch=batch.pk, **params
    )
    batch.save(update_fields=["job"])


def require_usable(batch: Batch, *, by: Person) -> None:
    """Refuse if its translations rest on work that may no longer be used."""
    Gate(by, Purpose(batch.purpose)).require(batch.sources)
