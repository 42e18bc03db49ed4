import uuid

import django.contrib.postgres.fields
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
            name="Entry",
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
                ("document", models.JSONField()),
                ("headword", models.TextField(db_index=True)),
                (
                    "part_sources",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), default=list, size=None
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
                "verbose_name_plural": "entries",
                "abstract": False,
                "constraints": [models.UniqueConstraint(fields=("project", "uuid"), name="entry_uuid")],
            },
        ),
    ]
