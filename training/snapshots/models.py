import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models

from workbench.projects.models import Scoped, Source


class Snapshot(Scoped):
    hash = models.CharField(max_length=64)
    manifest = models.JSONField()
    screened = models.TextField(blank=True, help_text="What screening left out of it, and why.")
    sources = models.ManyToManyField(Source, related_name="+")
    file = models.FileField(max_length=200, help_text="A zip of the manifest and the files that it lists.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "hash"], name="one_snapshot_a_hash")]
        triggers = [
            pgtrigger.Protect(
                name="frozen", operation=pgtrigger.Update, condition=pgtrigger.AnyChange("hash", "manifest")
            )
        ]

    def __str__(self) -> str:
        return self.hash[:12]

    @property
    def contents(self) -> str:
        parts = sorted(self.manifest["parts"].items())
        held = ", ".join(f"{part['rows']:,} {name}" for name, part in parts if part["rows"])
        return f"{held}; screening left out {self.screened}" if self.screened else held


class Lesson(Scoped):
    """What a model learns if it trains on one topic of a snapshot: a file, or one task's labels.

    It tells afterwards whose work a model holds, and whether it has seen text that was held out later.
    """

    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="lessons")
    topic = models.CharField(max_length=20)
    sources = ArrayField(models.BigIntegerField())
    fingerprints = ArrayField(models.BigIntegerField())
