from django.contrib.postgres.fields import ArrayField
from django.db import models

from workbench.projects.models import Record, Scoped, WritingSystem


class Analyser(Record):
    """A finite-state analyser of one writing system. The newest one counts."""

    CONTENT = ("name",)

    name = models.CharField(max_length=255)
    writing_system = models.ForeignKey(WritingSystem, models.PROTECT, related_name="+")
    content = models.BinaryField()


class Build(Scoped):
    """A trained glosser or screen, for all who may see the same records and use them for the same purpose."""

    audience = models.CharField(max_length=100)
    content = models.BinaryField()
    newest = models.BigIntegerField(help_text="The last change that it knows.")
    conditions = models.CharField(max_length=64, help_text="A hash of what else it rests on.")
    sources = ArrayField(models.BigIntegerField())
    withheld = ArrayField(models.BigIntegerField(), help_text="The sources that it could not learn from.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "audience"], name="one_build_an_audience")]
