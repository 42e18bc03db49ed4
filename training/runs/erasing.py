"""Erasing from runs. The gate would never again let out a model that learnt from an erased person."""

from training.runs.models import Run
from training.snapshots.models import Snapshot
from workbench.jobs import erasing as jobs
from workbench.jobs.models import Job
from workbench.projects import files
from workbench.projects.models import Person

NOTICE = "The adapter and log were deleted, because someone whose work it learnt from was erased."


def erase(person: Person, sources: frozenset[int]) -> None:
    runs = Run.objects.filter(snapshot__in=Snapshot.objects.filter(sources__in=sources))
    jobs.fail(Job.objects.filter(pk__in=runs.values("job"), status=Job.Status.RUNNING))
    for run in runs.defer("log", "losses"):
        if not sources.isdisjoint(run.sources):
            files.discard([run.artifact.name])  # Its tokenizer can spell out their words.
            Run.objects.filter(pk=run.pk).update(artifact="", log=[NOTICE])
    # What people typed to try a model can be anyone's sentence, and is kept only until their next try.
    Job.objects.filter(kind="try").delete()
