"""Trying a trained model on one text. The `predict` worker keeps the last model warm."""

import threading
from typing import ClassVar

from django.db import transaction

from training.runs.child import Child
from training.runs.models import Run
from training.runs.taking import require_usable
from training.spec.events import Answer
from training.spec.orders import Question, Serve
from workbench.errors import Refusal
from workbench.jobs import queueing
from workbench.jobs.models import Job, Queue
from workbench.jobs.running import Claim
from workbench.projects import files
from workbench.projects.models import Person, WritingSystem
from workbench.writing.text import typed

MAX_TEXT = 1000
IDLE_SECONDS = 300
PATIENCE_SECONDS = 600


@transaction.atomic
def ask(run: Run, text: str, *, by: Person) -> Job:
    """Queue a question. It takes the place of the person's last one, so that none piles up or is kept."""
    require_usable(run, by=by)
    if not 0 < len(text := typed(text)) <= MAX_TEXT:
        raise Refusal(f"Type a text of 1 to {MAX_TEXT:,} characters.")
    Job.objects.filter(kind="try", by=by).delete()
    return queueing.enqueue("try", Queue.PREDICT, by=by, run=run.pk, text=text)


class Warm:
    """The one child that holds a model, until another model is asked for or it has been idle."""

    lock = threading.RLock()
    artifact = ""
    child: ClassVar[Child | None] = None
    timer: ClassVar[threading.Timer | None] = None

    @classmethod
    def answer(cls, run: Run, question: Question, claim: Claim) -> Answer:
        with cls.lock:
            if cls.timer:
                cls.timer.cancel()
            if cls.child is None or cls.artifact != run.artifact.name or cls.child.process.poll() is not None:
                cls.cool()
                claim.progress("Loading the model", 0)
                files.unpack(run.artifact.open("rb"), adapter := claim.folder / "adapter")
                cls.child, cls.artifact = Child(Serve(adapter=adapter), claim.folder), run.artifact.name
            try:
                cls.child.ask(question)
                # Not stopped half-way even if cancelled: the next question would get this one's answer.
                while not isinstance(event := cls.child.event(PATIENCE_SECONDS), Answer):
                    pass
                return event
            finally:
                cls.timer = threading.Timer(IDLE_SECONDS, cls.cool)
                cls.timer.daemon = True
                cls.timer.start()

    @classmethod
    def cool(cls) -> None:
        with cls.lock:
            if cls.child:
                cls.child.close()
            cls.child = None


def work(claim: Claim) -> None:
    run, text = Run.objects.get(pk=claim.job.params["run"]), claim.job.params["text"]
    system = WritingSystem.objects.get(tag=run.project.language)
    claim.finish(Warm.answer(run, Question(text=text, words=system.words(text)), claim).model_dump())
