"""Development and test sets, known by the fingerprints of their text."""

import pgtrigger
from django.db import models

from workbench.projects.models.project import Scoped, WritingSystem


class Split(models.TextChoices):
    """In rising order of protection: what is in two splits belongs to the later one."""

    TRAIN = "train", "Training"
    DEV = "dev", "Development"
    TEST = "test", "Test"


class HeldOutSet(Scoped):
    TEXT = "text"
    TRANSLATION = "translation"
    GLOSS = "gloss"

    task = models.CharField(max_length=20)
    writing_system = models.ForeignKey(WritingSystem, models.PROTECT, related_name="+")
    split = models.CharField(max_length=5, choices=Split)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "held-out set"
        constraints = [
            models.UniqueConstraint(fields=["writing_system", "task", "split"], name="one_set_a_split")
        ]


class HeldOut(Scoped):
    set = models.ForeignKey(HeldOutSet, models.PROTECT, related_name="members", db_index=False)
    fingerprint = models.BigIntegerField(db_index=True)
    whole = models.BooleanField(help_text="A text of the set, rather than a sentence inside one.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["set", "fingerprint", "whole"], name="held_out_once")]
        triggers = [pgtrigger.Protect(name="frozen", operation=pgtrigger.Update)]
