"""Samples of what a recipe would learn from, before any training."""

from collections.abc import Mapping

from django.db import transaction
from pydantic import BaseModel

from training.runs import options, starting
from training.runs.models import Run
from training.runs.reports import keeping
from training.spec import needs
from training.spec.events import Choice
from training.spec.options import Options
from training.synthesis.blend import Blend, Source
from training.synthesis.preview import SAMPLES, Preview, preview
from workbench.errors import Refusal
from workbench.jobs import queueing
from workbench.jobs.models import Job, Queue
from workbench.jobs.running import Claim
from workbench.projects.models import Person
from workbench.projects.roles import Permission

RECIPES = (Run.Recipe.DICTIONARY.value, Run.Recipe.PRETRAIN.value)
LONGEST_SAMPLE = 160


class Text(BaseModel):
    kind: str
    name: str
    share: float
    """Of what is drawn for training, from 0 to 1."""
    words: int
    samples: list[str]


class Texts(BaseModel):
    """What the `pretrain` recipe would mix."""

    choices: list[Choice]
    notes: list[str]
    texts: list[Text]


@transaction.atomic
def ask(
    recipe: str, task: str, given: Mapping[str, object], *, form: str = "", by: Person, queued: bool = True
) -> Job:
    """It takes the place of the person's last one. `form` is the query that fills the start page again."""
    by.require(Permission.TRAIN)
    if recipe not in RECIPES:
        raise Refusal(f"There is a preview only of the recipes {' and '.join(RECIPES)}.")
    starting.require_task(recipe, task)
    settings = options.checked(given, recipe)
    if queued:
        Job.objects.filter(kind=keeping.PREVIEW, by=by).exclude(queue="").delete()
    queue = Queue.QUICK if queued else ""
    return queueing.enqueue(
        keeping.PREVIEW, queue, by=by, recipe=recipe, task=task, options=settings, form=form
    )


def latest(by: Person) -> Job | None:
    return Job.objects.filter(kind=keeping.PREVIEW, by=by).exclude(queue="").order_by("pk").last()


def shape(job: Job) -> type[Preview] | type[Texts]:
    return Preview if job.params["task"] else Texts


def work(claim: Claim) -> None:
    params, snapshot = claim.job.params, keeping.snapshot(claim)
    claim.progress("Making samples", 0.5)
    settings = Options.model_validate(params["options"])
    if params["task"]:
        keeping.finish(claim, preview(needs.labelled(params["task"], snapshot), settings), snapshot)
    else:
        blend = Blend(needs.texts(snapshot), settings, seed=0)
        texts = Texts(choices=blend.choices, notes=blend.notes, texts=list(map(_text, blend.sources)))
        keeping.finish(claim, texts, snapshot)


def _text(source: Source) -> Text:
    texts = source.documents or [" — ".join(pair) for pair in source.pairs]
    return Text(
        kind=source.kind,
        name=source.name,
        share=source.share,
        words=sum(len(text.split()) for text in texts),
        samples=[
            text[:LONGEST_SAMPLE] + "…" * (len(text) > LONGEST_SAMPLE)
            for text in texts[:: 1 + len(texts) // SAMPLES]
        ],
    )
