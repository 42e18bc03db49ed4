"""The search index. It is derived from the entries, and written only by `lexicon.dictionary.search.index`."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models.functions import Length

from lexicon.dictionary.models.entries import Entry
from workbench.projects.models import Project, Scoped, WritingSystem


class Derived(Scoped):
    """The database does not check these rows' references, which would take longer than indexing does."""

    project = models.ForeignKey(
        Project, models.DO_NOTHING, db_constraint=False, db_index=False, editable=False, related_name="+"
    )

    class Meta:
        abstract = True


class Form(Derived):
    """One text that finds an entry, or one word of such a text."""

    entry = models.ForeignKey(Entry, models.CASCADE, db_constraint=False, related_name="+")
    sense = models.TextField(help_text="The id of the sense that it is the meaning of; empty for a form.")
    writing_system = models.ForeignKey(
        WritingSystem, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )
    key = models.TextField(db_collation="C")
    text = models.TextField(help_text="As it is written; empty for a word of a longer text.")
    word = models.BooleanField()
    weight = models.SmallIntegerField(help_text="Of the matches for one key, the lightest comes first.")
    sources = ArrayField(models.BigIntegerField())

    class Meta:
        # Length comes before the key, so that the completions of a prefix are read shortest first.
        indexes = [models.Index("project", "word", Length("key"), "key", "weight", name="form_key")]


class Key(Derived):
    """Each distinct key once, to be found by a query with a typo."""

    key = models.TextField(db_collation="C")
    neighbours = ArrayField(models.IntegerField(), help_text="Hashes of it and of its one-letter deletions.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_key")]
        indexes = [GinIndex(fields=["neighbours"], name="key_neighbours")]
