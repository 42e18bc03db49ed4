from django.db import models

from lexicon.dictionary.models.entries import Entry
from lexicon.documents import likeness
from workbench.projects.models import Change, Scoped


class Pair(Scoped):
    """Two entries that may be one word or, if `dismissed`, that someone said are not. `one` is the older."""

    one = models.ForeignKey(Entry, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    score = models.FloatField()
    spelling = models.CharField(max_length=10)
    meaning = models.CharField(max_length=10)
    dismissed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["one", "other"], name="one_pair")]

    @property
    def reason(self) -> str:
        return f"{likeness.SPELLINGS[self.spelling]}, and {likeness.MEANINGS[self.meaning]}"


class Merge(Scoped):
    change = models.OneToOneField(Change, models.PROTECT, related_name="+")
    stayed = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    went = models.ForeignKey(Entry, models.CASCADE, related_name="+")
