"""The job that answers the Translate page's one request, or a stretch of a command's lines."""

from collections.abc import Callable

import msgspec
from django.db import transaction
from msgspec import Struct

from lexicon.learned.evidence import Pair
from training.prompting.tasks import Task, checked
from training.translating import answering, sending
from training.translating.answering import Question
from training.translating.models import ChatModel
from training.translating.results import Result
from training.translating.spending import Charge
from workbench.errors import Refusal
from workbench.jobs import queueing, running
from workbench.jobs.models import Job
from workbench.jobs.running import Claim
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose, WritingSystem

KIND = "translate"


class Asked(Struct):
    task: Task
    system: int
    glossed_in: int
    model: int | None
    questions: list[tuple[str, list[str]]] = []
    prompt_only: bool = False

    @classmethod
    def new(cls, task: Task, pair: Pair, model: ChatModel | None) -> "Asked":
        return cls(task, pair.system.pk, pair.glossed_in.pk, model.pk if model else None)

    @classmethod
    def of(cls, job: Job) -> "Asked":
        return msgspec.convert(job.params, cls)

    @property
    def pair(self) -> Pair:
        return Pair(*(WritingSystem.objects.get(pk=pk) for pk in (self.system, self.glossed_in)))


class Answered(Struct):
    results: list[Result]
    halt: str
    paid: Charge
    purpose: Purpose
    sources: list[int]
    currency: str
    """Empty unless the model has prices."""


@transaction.atomic
def ask(task: Task, question: Question, pair: Pair, model: ChatModel | None, *, by: Person) -> Job:
    """Queue a request. It takes the place of the person's last one, so that none piles up."""
    sending.gate_for(model, by)
    answering.require_able(task, model)
    request = checked(task, question[0], list(question[1]))
    asked = Asked.new(task, pair, model)
    asked.questions = [(request.text, [*request.choices])]
    Job.objects.filter(kind=KIND, by=by).exclude(queue="").delete()
    return queueing.enqueue(KIND, sending.queue_for(model), by=by, **msgspec.to_builtins(asked))


def ask_now(asked: Asked, tell: Callable[[str], None], *, by: Person) -> Answered:
    """For a command, which runs the job itself. Nothing of it is kept but cached answers."""
    job = queueing.enqueue(KIND, "", by=by, **msgspec.to_builtins(asked))
    row = Job.objects.filter(pk=job.pk)
    try:
        running.run(job.pk, tell)
        if (ended := row.first()) is None or ended.status != Job.Status.DONE:
            raise Refusal((ended and ended.error) or "This was cancelled: start it again.")
        return answered(ended, by=by)
    finally:
        row.delete()


def answered(job: Job, *, by: Person) -> Answered:
    """A finished job's results, for as long as all that they rest on may be used."""
    done = msgspec.convert(job.result, Answered)
    Gate(by, done.purpose).require(done.sources)
    return done


def work(claim: Claim) -> None:
    asked = Asked.of(claim.job)
    row = ChatModel.objects.filter(pk=asked.model or 0).first()
    if asked.model and row is None:
        raise Refusal("An owner has removed that model: choose another.")
    with answering.answerer(claim, asked.task, asked.pair, row) as answerer:
        claim.progress(
            "Writing prompts" if asked.prompt_only else f"Asking {row}" if row else "Translating", 0
        )
        if asked.prompt_only:
            results = answerer.prompts(asked.questions)
        else:
            results = answerer.answers(asked.questions, explain=bool(claim.job.queue))
    gate, currency = answerer.gate, row.currency if row and row.is_priced else ""
    paid = answerer.sender.total if answerer.sender else Charge()
    done = Answered(results, str(answerer.halt or ""), paid, gate.purpose, sorted(gate.sources), currency)
    claim.finish(msgspec.to_builtins(done))
