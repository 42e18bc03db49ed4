"""Starting a run."""

from pathlib import Path

from django.db import transaction

from lexicon.corpus.models import Annotation
from lexicon.learned.evidence import pair_of
from training.runs.models import Run
from training.spec import bases
from workbench.errors import Refusal
from workbench.jobs import queueing
from workbench.jobs.models import Queue, Worker
from workbench.projects import audit
from workbench.projects.models import Person
from workbench.projects.roles import Forbidden, Permission

DEFAULT_MINUTES = 5
SHORTEST, LONGEST = 0.25, 7 * 24 * 60
MAX_SEED = 2**31 - 1


def start(
    *,
    recipe: str,
    task: str,
    model: str,
    minutes: float,
    seed: int = 0,
    language: str = "",
    gloss_language: str = "",
    by: Person,
    queued: bool = True,
) -> Run:
    """Check what can be checked at once, and make the run. Unless it is `queued`, the caller runs its job."""
    by.require(Permission.TRAIN)
    if recipe == Run.Recipe.DICTIONARY and task not in Annotation.Task.values:
        raise Refusal(f"The dictionary recipe needs a task (--task): {', '.join(Annotation.Task.values)}.")
    if recipe == Run.Recipe.PRETRAIN and task:
        raise Refusal("Pretraining has no task: leave it out.")
    if recipe == Run.Recipe.TRANSLATOR:
        if task:
            raise Refusal("A translator has no task: leave it out.")
        language, gloss_language = (system.tag for system in pair_of(by.project, language, gloss_language))
    elif language or gloss_language:
        raise Refusal("Only a translator is for one pair of languages: leave them out.")
    if not SHORTEST <= minutes <= LONGEST:
        raise Refusal(f"The time budget must be from {SHORTEST} to {LONGEST:,} minutes.")
    if not 0 <= seed <= MAX_SEED:
        raise Refusal(f"The seed must be from 0 to {MAX_SEED:,}.")
    if bases.is_folder(model := model or bases.default(recipe)):
        if not by.runs_server:
            raise Forbidden(
                "Only whoever runs the server can train from a folder on it: name a published model."
            )
        model = str(Path(model).resolve())
    revision = bases.resolve(model, recipe) or ""
    queue = (Queue.GPU if Worker.serves(Queue.GPU) else Queue.CPU) if queued else ""
    with transaction.atomic():
        job = queueing.enqueue("train", queue, by=by)
        run = Run.objects.create(
            job=job,
            recipe=recipe,
            task=task,
            language=language,
            gloss_language=gloss_language,
            model=model,
            revision=revision,
            minutes=minutes,
            seed=seed,
        )
        audit.record(by, "started", run, recipe=recipe)
    return run
