"""A project, its writing systems and its dialects."""

from typing import ClassVar, Self

from django.db import models
from django_scopes import ScopedManager

from workbench.projects.scoping import current_project
from workbench.writing import tags, words


class Project(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    language = models.CharField(max_length=tags.MAX_TAG)
    approvals_needed = models.PositiveSmallIntegerField(default=1)
    consent_version = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/p/{self.slug}/"


class Scoped(models.Model):
    """A row of one project: readable only in that project's scope, and written into the present scope."""

    project = models.ForeignKey(
        Project, models.PROTECT, default=current_project, editable=False, related_name="+"
    )

    objects: ClassVar[models.Manager[Self]] = ScopedManager(project="project")

    class Meta:
        abstract = True


class WritingSystem(Scoped):
    """One way to write the project's own language, or a language that it is glossed and translated in."""

    tag = models.CharField(max_length=tags.MAX_TAG)
    name = models.CharField(max_length=100)
    own = models.BooleanField()
    alphabet = models.JSONField(default=list)

    class Meta:
        ordering = ["-own", "pk"]
        constraints = [models.UniqueConstraint(fields=["project", "tag"], name="one_writing_system_a_tag")]

    def __str__(self) -> str:
        return self.name

    def words(self, text: str) -> list[str]:
        return words.split(text, self.alphabet)


class Dialect(Scoped):
    name = models.CharField(max_length=100)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_dialect_a_name")]

    def __str__(self) -> str:
        return self.name
