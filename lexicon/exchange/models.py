from django.contrib.postgres.fields import ArrayField
from django.db import models

from lexicon.dictionary.models import Entry
from workbench.jobs.models import Job
from workbench.projects.models import Change, Person, Scoped, Source
from workbench.writing import tags


class Departure(Scoped):
    """The entries that left in an export, and the sources that were withheld from them."""

    key = models.CharField(max_length=10)
    entries = ArrayField(models.BigIntegerField())
    withheld = ArrayField(models.BigIntegerField())

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_departure_a_key")]


class Import(Scoped):
    """A file that changed the project."""

    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    choices = models.JSONField()
    source = models.OneToOneField(Source, models.PROTECT, related_name="imported")
    change = models.OneToOneField(Change, models.PROTECT, related_name="+")
    report = models.JSONField(default=dict)
    format = models.CharField(max_length=20, blank=True, help_text="Of a dictionary.")
    header = models.JSONField(null=True, help_text="What belongs to a dictionary's file and not to an entry.")
    departure = models.ForeignKey(
        Departure, models.PROTECT, null=True, related_name="+", help_text="If it is an export."
    )
    decided = models.ManyToManyField(Change, related_name="+", help_text="Where its side was taken later.")


class Link(Scoped):
    """What a file said of an entry, to merge a changed copy with. The latest of a lineage counts."""

    # Imports and entries are never deleted, so these need no constraints, which would slow each import.
    imported = models.ForeignKey(Import, models.PROTECT, related_name="+", db_constraint=False)
    lineage = models.ForeignKey(
        Import,
        models.PROTECT,
        related_name="+",
        db_constraint=False,
        db_index=False,
        help_text="The first copy.",
    )
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="+", db_constraint=False)
    key = models.TextField()
    headword = models.TextField()
    digest = models.CharField(max_length=32, help_text="Of the record as read. Empty once the file lacks it.")
    stamp = models.TextField()
    version = models.PositiveIntegerField(help_text="The entry's, after the import.")
    base = models.JSONField(null=True, help_text="The record, unless it is that version of the entry.")


class Decision(Scoped):
    """A change in a file that waits for a linguist. It is deleted once decided."""

    class Kind(models.TextChoices):
        CLASH = "clash", "Changed on both sides"
        DELETION = "deletion", "Deleted in the file"

    imported = models.ForeignKey(Import, models.PROTECT, related_name="+")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    conflict = models.JSONField(null=True, help_text="Null if it is about whether the whole entry stays.")


class Upload(Scoped):
    """A file between its preview and its import. The file is deleted once it is imported or abandoned."""

    by = models.ForeignKey(Person, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(max_length=200, blank=True)
    choices = models.JSONField()
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def language(self) -> str:
        return tags.name(self.choices["language"] or self.project.language)

    @property
    def is_imported(self) -> bool:
        return self.job is not None and self.job.status == Job.Status.DONE and not self.job.params["dry_run"]
