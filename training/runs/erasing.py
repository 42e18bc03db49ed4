"""Erasing from runs. The gate would never again let out a model that learnt from an erased person."""

import shutil
from functools import partial

from django.db import transaction
from django.db.models import Q

from training.runs import checkpoints, taking
from training.runs.models import Run
from training.snapshots.models import Snapshot
from workbench.jobs import erasing as jobs
from workbench.jobs import queueing
from workbench.jobs.models import Job
from workbench.projects import files
from workbench.projects.models import Person

NOTICE = "The adapter and log were deleted, because someone whose work it learnt from was erased."


def erase(person: Person, sources: frozenset[int]) -> None:
    holding = Run.objects.filter(snapshot__in=Snapshot.objects.filter(sources__in=sources))
    derived = Run.objects.filter(parent__isnull=False).defer("log", "losses")
    heirs = [run.pk for run in derived if run.parent and not sources.isdisjoint(run.parent.sources)]
    runs = Run.objects.filter(Q(pk__in=holding) | Q(pk__in=heirs))
    unended = [Job.Status.QUEUED, Job.Status.RUNNING, Job.Status.ELSEWHERE]
    jobs.fail(Job.objects.filter(pk__in=runs.values("job"), status__in=unended))
    for run in runs.select_related("job").defer("log", "losses"):
        checkpoints.drop(run)
        # A process that was killed has left a copy of the snapshot and the checkpoint there.
        transaction.on_commit(partial(queueing.tidy, run.job))
        if not sources.isdisjoint(run.sources):
            files.discard([run.artifact.name])  # Its tokenizer can spell out their words.
            transaction.on_commit(partial(shutil.rmtree, taking.usual_folder(run), ignore_errors=True))
            Run.objects.filter(pk=run.pk).update(artifact="", log=[NOTICE], choices=[])
    # What people typed to try a model can be anyone's sentence, and is kept only until their next try.
    Job.objects.filter(kind="try").delete()
