"""Seeing whether a model answers, with a request that holds nothing of the project's."""

import time

from django.db import transaction

from training.prompting.evidence import Found, Languages
from training.prompting.tasks import Request, Task
from training.translating import sending
from training.translating.models import ChatModel
from workbench.errors import Refusal
from workbench.jobs import queueing
from workbench.jobs.models import Job
from workbench.jobs.running import Claim
from workbench.projects.models import Person
from workbench.projects.roles import Permission

KIND = "test-model"
TEXT = "Le chat dort."


@transaction.atomic
def ask(row: ChatModel, *, by: Person, back: str = "", queued: bool = True) -> Job:
    by.require(Permission.GOVERN)
    sending.gate_for(row, by)
    Job.objects.filter(kind=KIND, by=by).delete()
    queue = sending.queue_for(row) if queued else ""
    return queueing.enqueue(KIND, queue, by=by, model=row.pk, title=f"Testing {row}", back=back)


def work(claim: Claim) -> None:
    if (row := ChatModel.objects.filter(pk=claim.job.params["model"]).first()) is None:
        raise Refusal("An owner has removed that model.")
    claim.progress(f"Asking {row}", 0)
    with sending.opened(row, claim) as model:
        began, nothing = time.monotonic(), Found(Languages("French", "English"), [], [])
        outcome, charge = sending.Sender(row, model, claim).ask(Request(Task.FROM, TEXT), nothing)
    if outcome.failure:
        raise outcome.failure
    took = f"{time.monotonic() - began:.1f} seconds and {charge.tokens:,} tokens"
    claim.finish({"sentence": f"It works: it translated “{TEXT}” as “{outcome.answer[:200]}”, in {took}."})
