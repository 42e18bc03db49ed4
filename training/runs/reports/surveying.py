"""The tokenizer report: how well each of some base models reads the project's text."""

from collections.abc import Sequence
from contextlib import closing

from django.db import transaction

from training.runs import starting
from training.runs.child import Child
from training.runs.models import Run
from training.runs.reports import keeping
from training.runs.train import PATIENCE_SECONDS
from training.spec import bases, needs
from training.spec.events import Log, Progress, Reading, Surveyed
from training.spec.orders import Survey
from workbench.errors import Refusal
from workbench.jobs import queueing
from workbench.jobs.models import Job, Queue
from workbench.jobs.running import Claim
from workbench.projects import audit
from workbench.projects.models import Person
from workbench.projects.roles import Permission

MOST_MODELS = 8
SECONDS_A_MODEL = 45
SUGGESTED = bases.SUGGESTED | bases.SUGGESTED_WRITERS | bases.SUGGESTED_TRANSLATORS
USUAL = tuple(bases.SUGGESTED)
DOWNLOADS = (
    "Each model is downloaded from Hugging Face the first time, whole, and kept for runs. "
    "The project's text is sent nowhere."
)
BUSY = "A tokenizer report is already being made: wait for it, or cancel it on the Tokenizers page."
COLUMNS = {
    "Tokens a word": "How many pieces the model cuts a word into. With fewer, it trains faster.",
    "With new pieces": "The same, once a run has added pieces of the language to the vocabulary.",
    "Unknown": "The share of the text's letters that the model cannot read at all. A run adds those letters.",
    "Script coverage": "The share of the language's distinct letters that the vocabulary holds.",
    "Bits per byte": "How surprised the model is by the text. Lower is better, within one family of models.",
}


def figures(reading: Reading) -> dict[str, str]:
    """As people read them, by column."""
    values = (
        (reading.tokens_a_word, ".2f"),
        (reading.extended_tokens_a_word, ".2f"),
        (reading.unknown, ".1%"),
        (reading.script_coverage, ".0%"),
        (reading.bits_per_byte, ".2f"),
    )
    return dict(
        zip(COLUMNS, ("–" if value is None else f"{value:{how}}" for value, how in values), strict=True)
    )


def ask(models: Sequence[str], *, by: Person, queued: bool = True) -> Job:
    """Refuse at once a model that no run could use. The report takes the place of the project's last."""
    by.require(Permission.TRAIN)
    names = list(dict.fromkeys(filter(None, models)))
    if not 1 <= len(names) <= MOST_MODELS:
        raise Refusal(f"Choose from 1 to {MOST_MODELS} models to compare.")
    names = [starting.base(name, Run.Recipe.PRETRAIN, by)[0] for name in names]
    queueing.recover()
    with transaction.atomic():
        if (last := latest()) and last.live:
            raise Refusal(BUSY)
        job = queueing.enqueue(keeping.SURVEY, Queue.CPU if queued else "", by=by, models=names)
        audit.record(by, "compared base models", job)
    return job


def latest(**where: str) -> Job | None:
    return Job.objects.filter(kind=keeping.SURVEY, **where).order_by("pk").last()


def work(claim: Claim) -> None:
    models, snapshot = claim.job.params["models"], keeping.snapshot(claim)
    needs.texts(snapshot)
    order = Survey(models=models, snapshot=snapshot, seconds=SECONDS_A_MODEL * len(models))
    with closing(Child(order, claim.folder)) as engine:
        while not isinstance(event := engine.event(PATIENCE_SECONDS, claim.check), Surveyed):
            if isinstance(event, Progress):
                claim.progress(event.stage, event.fraction)
            elif isinstance(event, Log):
                claim.tell(event.message)
    with transaction.atomic():
        keeping.finish(claim, event, snapshot)
        Job.objects.filter(kind=keeping.SURVEY, pk__lt=claim.job.pk).delete()
