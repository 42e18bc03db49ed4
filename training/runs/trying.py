"""Trying a trained model on one text. The `predict` worker keeps the last model warm."""

from django.db import transaction

from lexicon.learned import glossers
from training.runs import translators
from training.runs.models import Run
from training.runs.taking import require_usable
from training.runs.warm import Warm
from training.spec.events import Answer
from training.spec.orders import Question
from workbench.errors import Refusal
from workbench.jobs import queueing
from workbench.jobs.models import Job, Queue
from workbench.jobs.running import Claim
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose, WritingSystem
from workbench.writing.text import typed

MAX_TEXT = 1000


@transaction.atomic
def ask(run: Run, text: str, *, into_own: bool = False, by: Person) -> Job:
    """Queue a question. It takes the place of the person's last one, so that none piles up or is kept."""
    require_usable(run, by=by)
    if not 0 < len(text := typed(text)) <= MAX_TEXT:
        raise Refusal(f"Type a text of 1 to {MAX_TEXT:,} characters.")
    Job.objects.filter(kind="try", by=by).delete()
    return queueing.enqueue("try", Queue.PREDICT, by=by, run=run.pk, text=text, into_own=into_own)


def work(claim: Claim) -> None:
    run, text = Run.objects.get(pk=claim.job.params["run"]), claim.job.params["text"]
    if run.recipe == Run.Recipe.TRANSLATOR and (pair := run.pair):
        into_own = claim.job.params["into_own"]
        glosser = glossers.built(Gate(claim.job.by, Purpose.TRAIN), pair, claim.progress)
        (translation,) = translators.translate(run, glosser, [text], into_own, claim)
        if not translation:
            raise Refusal("The translator gave nothing sound for this text: try a shorter sentence.")
        claim.finish(
            {"translation": translation, "language": run.language if into_own else run.gloss_language}
        )
        return
    system = WritingSystem.objects.get(tag=run.project.language)
    question = Question(text=text, words=system.words(text))
    answer = Warm.ask_run(run, question, Answer, claim)
    if not run.writes:
        claim.finish(answer.model_dump())
    elif written := "".join(guess.label for guess in answer.guesses).strip():
        claim.finish({"written": written})
    else:
        raise Refusal("The model wrote nothing for this text: try another.")
