from django.db import models

from workbench.jobs.models import Job
from workbench.projects.models import Change, Person, Scoped, Source


class Import(Scoped):
    """A file that changed the project."""

    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    choices = models.JSONField()
    source = models.OneToOneField(Source, models.PROTECT, related_name="imported")
    change = models.OneToOneField(Change, models.PROTECT, related_name="+")
    report = models.JSONField(default=dict)


class Upload(Scoped):
    """A file between its preview and its import. The file is deleted once it is imported or abandoned."""

    by = models.ForeignKey(Person, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(max_length=200, blank=True)
    choices = models.JSONField()
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
