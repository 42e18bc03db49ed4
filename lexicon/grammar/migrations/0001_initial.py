import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
from django.db import migrations, models

import workbench.projects.scoping


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Abbreviation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4)),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("named", "Named people"),
                            ("team", "The team"),
                            ("members", "All members"),
                            ("public", "The public"),
                        ],
                        default="members",
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("draft", "Draft"), ("accepted", "Accepted"), ("deleted", "Deleted")],
                        default="accepted",
                        max_length=10,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("short", models.TextField()),
                ("meaning", models.TextField()),
                (
                    "book",
                    models.TextField(
                        blank=True, help_text="The book that gave it, until a person changes it."
                    ),
                ),
                (
                    "change",
                    models.ForeignKey(
                        help_text="What made this version.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.change",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        default=workbench.projects.scoping.current_project,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="projects.source"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("project", "uuid"), name="abbreviation_uuid"),
                    models.UniqueConstraint(fields=("project", "short"), name="one_meaning_an_abbreviation"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4)),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("named", "Named people"),
                            ("team", "The team"),
                            ("members", "All members"),
                            ("public", "The public"),
                        ],
                        default="members",
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("draft", "Draft"), ("accepted", "Accepted"), ("deleted", "Deleted")],
                        default="accepted",
                        max_length=10,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("title", models.TextField()),
                ("body", models.TextField(blank=True, help_text="Markdown.")),
                (
                    "glosses",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        default=list,
                        help_text="Those that it is stated to be about.",
                        size=None,
                    ),
                ),
                (
                    "morphemes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, help_text="Likewise.", size=None
                    ),
                ),
                (
                    "book",
                    models.TextField(blank=True, help_text="The name of the book that it is a section of."),
                ),
                ("depth", models.PositiveSmallIntegerField(default=1)),
                (
                    "base",
                    models.JSONField(help_text="What its file last said: key, title and body.", null=True),
                ),
                (
                    "rival",
                    models.JSONField(
                        help_text="What the file says where that clashes with an edit.", null=True
                    ),
                ),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "gloss_keys",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        help_text="Those stated, then those found, commonest first.",
                        size=None,
                    ),
                ),
                (
                    "form_keys",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), help_text="Likewise.", size=None
                    ),
                ),
                ("words", django.contrib.postgres.search.SearchVectorField()),
                (
                    "change",
                    models.ForeignKey(
                        help_text="What made this version.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.change",
                    ),
                ),
                (
                    "dialect",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.dialect",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        default=workbench.projects.scoping.current_project,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="projects.source"
                    ),
                ),
                (
                    "writing_system",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.writingsystem",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["project", "book", "position"], name="note_order"),
                    django.contrib.postgres.indexes.GinIndex(fields=["gloss_keys"], name="note_glosses"),
                    django.contrib.postgres.indexes.GinIndex(fields=["form_keys"], name="note_forms"),
                    django.contrib.postgres.indexes.GinIndex(fields=["words"], name="note_words"),
                ],
                "constraints": [models.UniqueConstraint(fields=("project", "uuid"), name="note_uuid")],
            },
        ),
    ]
