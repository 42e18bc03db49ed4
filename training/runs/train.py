"""A run's job: freeze a snapshot, run the engine on it, and keep the adapter."""

import time
from contextlib import closing
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction

from training.runs.child import Child
from training.runs.models import Run
from training.snapshots.drawing import draw_pairs, draw_text
from training.snapshots.freezing import freeze
from training.spec import needs
from training.spec.events import Log, Loss, Progress, Result
from training.spec.orders import Train
from workbench.jobs.running import Claim
from workbench.projects import files

OVERHEAD_SECONDS = 4
"""Kept back from the engine, for starting the command and storing the adapter."""
PATIENCE_SECONDS = 2 * 3600
"""How long past its budget the engine may be silent: time to fetch a base model over a poor line."""
CHART_POINTS = 400


def work(claim: Claim) -> None:
    started = time.monotonic()
    run = Run.objects.get(job=claim.job)
    journal = Journal(run, claim)
    order = Train.model_validate(
        {
            "recipe": run.recipe,
            "task": run.task or None,
            "model": run.model,
            "revision": run.revision or None,
            "seed": run.seed,
            "snapshot": claim.folder / "snapshot",
            "output": claim.folder / "adapter",
            "seconds": 0,
        }
    )
    _freeze(order, journal)
    order.seconds = run.minutes * 60 - (time.monotonic() - started) - OVERHEAD_SECONDS
    try:
        with closing(Child(order, claim.folder)) as engine:
            while not isinstance(
                event := engine.event(order.seconds + PATIENCE_SECONDS, journal.tick), Result
            ):
                journal.add(event)
    finally:
        journal.save()

    artifact = files.store_folder("adapters", order.output)
    try:
        with transaction.atomic():
            claim.finish()
            seconds = time.monotonic() - started
            Run.objects.filter(pk=run.pk).update(
                result=event.model_dump(), artifact=artifact, seconds=seconds
            )
    except BaseException:
        default_storage.delete(artifact)
        raise


@transaction.atomic
def _freeze(order: Train, journal: "Journal") -> None:
    """If the recipe lacks data, neither a drawn test set nor a snapshot is left behind."""
    claim, run = journal.claim, journal.run
    claim.progress("Freezing a snapshot", 0)
    if pair := run.pair:
        drawn = draw_pairs(pair, by=claim.job.by)
    else:
        drawn = draw_text(by=claim.job.by) if order.recipe == "pretrain" else 0
    run.snapshot = freeze(
        order.snapshot, by=claim.job.by, pair=pair, check=partial(needs.check, order.recipe, order.task)
    )
    if drawn:
        journal.note(f"Held out {drawn:,} lines of the project's text, to score this run and later ones.")
    journal.note(f"Snapshot {run.snapshot} holds these rows: {run.snapshot.contents}.")
    journal.save()


class Journal:
    """Keeps the log and the losses on the run's row, writing at most once a second."""

    def __init__(self, run: Run, claim: Claim) -> None:
        self.run, self.claim = run, claim
        self.saved_at, self.unsaved = 0.0, False
        run.losses = {}
        if claim.job.attempt > 1:
            self.note("The worker stopped, so the run starts again.")

    def note(self, message: str) -> None:
        self.run.log.append(message)
        self.claim.tell(message)
        self.unsaved = True

    def add(self, event: object) -> None:
        match event:
            case Log():
                self.note(event.message)
            case Progress():
                self.claim.progress(event.stage, event.fraction)
            case Loss():
                points = self.run.losses.setdefault(event.series, [])
                points.append([event.step, round(event.loss, 4)])
                if len(points) > CHART_POINTS:
                    del points[1::2]
                self.unsaved = True
        self.tick()

    def tick(self) -> None:
        self.claim.check()
        if self.unsaved and time.monotonic() - self.saved_at >= 1:
            self.save()

    def save(self) -> None:
        # A worker that was given up for dead must not write over the next attempt's journal.
        row = Run.objects.filter(pk=self.run.pk, job__attempt=self.claim.job.attempt)
        row.update(log=self.run.log, losses=self.run.losses, snapshot=self.run.snapshot)
        self.saved_at, self.unsaved = time.monotonic(), False
