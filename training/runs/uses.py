"""Which models learnt from a person's work, and which bundles took it out."""

from collections.abc import Iterator

from django.db.models import Q
from django.utils import timezone

from training.runs import taking
from training.runs.models import Run
from training.snapshots.models import Lesson, Snapshot
from workbench.projects.models import Person

BUNDLED = "A copy of the work itself has been downloaded, to train it on another machine."


def models(person: Person) -> list[str]:
    return [
        f"{run}, {timezone.localdate(run.job.created_at)}: {run.get_recipe_display()}. {fate}"
        for run, fate in _fates(list(person.sources.values_list("pk", flat=True)))
    ]


def _fates(sources: list[int]) -> Iterator[tuple[Run, str]]:
    """A bundle holds the whole snapshot, with rows that its model never learns from."""
    lessons = set(Lesson.objects.filter(sources__overlap=sources).values_list("snapshot", "topic"))
    holding = set(Snapshot.objects.filter(sources__in=sources).values_list("pk", flat=True))
    taken, bundled = (
        set(entries.values_list("subject_id", flat=True))
        for entries in (taking.takings(), taking.bundles_taken())
    )
    runs = Run.objects.filter(Q(snapshot__in=holding) | Q(parent__isnull=False))
    runs = runs.filter(~Q(artifact="", result={}) | Q(pk__in=bundled))
    for run in runs.select_related("job").defer("log", "losses", "result").order_by("pk"):
        if run.pk in bundled and run.snapshot_id in holding:
            yield run, BUNDLED
        elif any((each.snapshot_id, topic) in lessons for each in run.lineage for topic in each.topics):
            yield run, "It has been downloaded." if run.pk in taken else "Nobody has downloaded it."
