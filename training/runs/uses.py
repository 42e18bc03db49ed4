"""Which models learnt from a person's work."""

from django.db.models import Q
from django.utils import timezone

from training.runs.models import Run
from training.snapshots.models import Lesson
from workbench.projects.models import AuditEntry, Person


def models(person: Person) -> list[str]:
    theirs = Lesson.objects.filter(sources__overlap=list(person.sources.values_list("pk", flat=True)))
    lessons = set(theirs.values_list("snapshot", "topic"))
    runs = Run.objects.filter(Q(snapshot__in={snapshot for snapshot, _ in lessons}) | Q(parent__isnull=False))
    runs = runs.exclude(artifact="", result={}, elsewhere=False)
    downloads = AuditEntry.objects.filter(action="took out", subject=Run._meta.verbose_name)
    taken = set(downloads.values_list("subject_id", flat=True))
    return [
        f"{run}, {timezone.localdate(run.job.created_at)}: {run.get_recipe_display()}. "
        + ("It has been downloaded." if run.pk in taken else "Nobody has downloaded it.")
        for run in runs.select_related("job").defer("log", "losses", "result").order_by("pk")
        if any((each.snapshot_id, topic) in lessons for each in run.lineage for topic in each.topics)
    ]
