from django.db import models

from workbench.projects.models import Dialect, Record, WritingSystem


class Note(Record):
    """What is known of one point of grammar. A speaker's answer is a draft until a linguist writes it up."""

    CONTENT = ("title", "body", "paradigm", "writing_system_id", "dialect_id")

    title = models.TextField()
    body = models.TextField(blank=True)
    paradigm = models.JSONField(default=list, help_text="A list of [cell, form].")
    writing_system = models.ForeignKey(WritingSystem, models.PROTECT, related_name="+")
    dialect = models.ForeignKey(Dialect, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return self.title
