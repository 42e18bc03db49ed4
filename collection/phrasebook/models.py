from django.db import models

from workbench.projects.models import Scoped
from workbench.writing.tags import MAX_TAG


class Interface(Scoped):
    """A project's own wording in one language: a new language, or corrections to one that Kusanya ships."""

    tag = models.CharField(max_length=MAX_TAG)
    name = models.CharField(max_length=100)
    fallback = models.CharField(max_length=MAX_TAG, help_text="The shipped language for what it lacks.")
    phrases = models.JSONField(default=dict, help_text="By the English phrase.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "tag"], name="one_interface_a_tag")]

    def __str__(self) -> str:
        return self.name
