import uuid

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
                ("body", models.TextField(blank=True)),
                ("paradigm", models.JSONField(default=list, help_text="A list of [cell, form].")),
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
                "constraints": [models.UniqueConstraint(fields=("project", "uuid"), name="note_uuid")],
            },
        ),
    ]
