from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.urls import reverse

from workbench.projects.models import Dialect, Record, WritingSystem


class Note(Record):
    """One point of grammar, or one section of a book. Write notes through `lexicon.grammar.store`.

    A speaker's answer is a draft until a linguist writes it up.
    """

    CONTENT = (
        *("title", "body", "glosses", "morphemes", "writing_system_id", "dialect_id"),
        *("book", "depth", "base", "rival"),
    )
    DERIVED = ("position", "gloss_keys", "form_keys", "words")

    title = models.TextField()
    body = models.TextField(blank=True, help_text="Markdown.")
    glosses = ArrayField(models.TextField(), default=list, help_text="Those that it is stated to be about.")
    morphemes = ArrayField(models.TextField(), default=list, help_text="Likewise.")
    writing_system = models.ForeignKey(WritingSystem, models.PROTECT, related_name="+")
    dialect = models.ForeignKey(Dialect, models.PROTECT, null=True, related_name="+")
    book = models.TextField(blank=True, help_text="The name of the book that it is a section of.")
    depth = models.PositiveSmallIntegerField(default=1)
    base = models.JSONField(null=True, help_text="What its file last said: key, title and body.")
    rival = models.JSONField(null=True, help_text="What the file says where that clashes with an edit.")

    position = models.PositiveIntegerField(default=0)
    gloss_keys = ArrayField(models.TextField(), help_text="Those stated, then those found, commonest first.")
    form_keys = ArrayField(models.TextField(), help_text="Likewise.")
    words = SearchVectorField()

    class Meta(Record.Meta):
        indexes = [
            models.Index(fields=["project", "book", "position"], name="note_order"),
            GinIndex(fields=["gloss_keys"], name="note_glosses"),
            GinIndex(fields=["form_keys"], name="note_forms"),
            GinIndex(fields=["words"], name="note_words"),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("note", args=[self.pk])


class Abbreviation(Record):
    CONTENT = ("short", "meaning", "book")

    short = models.TextField()
    meaning = models.TextField()
    book = models.TextField(blank=True, help_text="The book that gave it, until a person changes it.")

    class Meta(Record.Meta):
        constraints = [
            *Record.Meta.constraints,
            models.UniqueConstraint(fields=["project", "short"], name="one_meaning_an_abbreviation"),
        ]
