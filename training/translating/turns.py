"""The job that translates a file. It works in short turns, so that a long file never holds up a queue."""

import time

from django.db import transaction
from django.db.models import F

from training.prompting.tasks import Task
from training.translating import answering, batches
from training.translating.answering import Answerer
from training.translating.models import Batch, Item
from training.translating.spending import Charge
from workbench.jobs.models import Job
from workbench.jobs.running import Claim, Stopped

TURN_SECONDS = 20
STRETCH = 12
SAMPLE = 100


def work(claim: Claim) -> None:
    if (batch := Batch.objects.filter(job=claim.job).first()) is None:
        return claim.finish()
    Job.objects.filter(kind=batches.KIND, params__batch=batch.pk, pk__lt=claim.job.pk).delete()
    task = Task.INTO if batch.into_own else Task.FROM
    with answering.answerer(claim, task, batch.pair, batches.model_of(batch)) as answerer:
        return (_estimate if claim.job.params.get("estimating") else _translate)(batch, answerer, claim)


def _estimate(batch: Batch, answerer: Answerer, claim: Claim) -> None:
    """From the prompts of an even sample of the lines, each with the longest reply that it allows."""
    claim.progress("Estimating", 0)
    texts = list(dict.fromkeys(batch.to_do.values_list("text", flat=True)))
    sample = texts[:: -(-len(texts) // SAMPLE) or 1]
    results, total = answerer.prompts([(text, ()) for text in sample]), Charge()
    for result in (result for result in results if not result.cached):
        total = total.plus(result.charge)
    counts = total._asdict() | {"cached": sum(result.cached for result in results)}
    estimate = {name: count * len(texts) // max(len(sample), 1) for name, count in counts.items()}
    with transaction.atomic():
        Batch.objects.filter(pk=batch.pk).update(estimate=estimate)
        claim.finish()


def _translate(batch: Batch, answerer: Answerer, claim: Claim) -> None:
    gate, sender, rows = answerer.gate, answerer.sender, Batch.objects.filter(pk=batch.pk)
    with transaction.atomic():
        _hold(batch, claim)
        if not gate.sources.issuperset(batch.sources):
            # Those whose prompts are the same come back from the cache.
            batch.items.exclude(translation="").update(translation="", made_by="")
        rows.update(purpose=gate.purpose, sources=sorted(gate.sources))
    if sender:
        sender.logged = claim.job.params.get("logged", False)
    claim.progress("Translating", 0)
    deadline = None
    while (items := list(batch.to_do[:STRETCH])) and (deadline is None or time.monotonic() < deadline):
        try:
            results = answerer.answers([(item.text, ()) for item in items])
        finally:
            if sender:
                paid, sender.total = sender.total, Charge()
                rows.update(**{name: F(name) + count for name, count in paid._asdict().items()})
        for item, result in zip(items, results, strict=True):
            if not result.halted:
                item.translation, item.error = " ".join(result.answer.split()), result.error
                item.made_by = result.made_by
        with transaction.atomic():
            _hold(batch, claim)
            Item.objects.exclude(text="").bulk_update(items, ["translation", "error", "made_by"])
        if answerer.halt:
            raise answerer.halt
        deadline = deadline or time.monotonic() + TURN_SECONDS  # Loading does not count.
    with transaction.atomic():
        _hold(batch, claim)
        claim.finish()
        if items:
            batches.queue(batch, logged=bool(sender and sender.logged))


def _hold(batch: Batch, claim: Claim) -> None:
    """Keep out a cancellation or an erasure until the transaction ends, unless one has come already."""
    if not (list(Batch.objects.filter(pk=batch.pk).select_for_update()) and claim.row.exists()):
        raise Stopped
