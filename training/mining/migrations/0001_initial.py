import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

import workbench.projects.scoping


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("jobs", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Search",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("propose-words", "words"),
                            ("mine-pairs", "pairs"),
                            ("align", "alignments"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "helped_by",
                    models.CharField(blank=True, help_text="Its encoder or file of vectors.", max_length=500),
                ),
                (
                    "upload",
                    models.CharField(
                        blank=True, help_text="That file, until it has been read.", max_length=200
                    ),
                ),
                (
                    "figures",
                    models.JSONField(
                        default=dict, help_text="How much it read, and how well its trial went."
                    ),
                ),
                (
                    "sources",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        default=list,
                        help_text="Of all that it learnt from.",
                        size=None,
                    ),
                ),
                (
                    "glossed_in",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.writingsystem",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="jobs.job"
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
                    "system",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.writingsystem",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "searches",
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("translation", models.TextField()),
                ("score", models.FloatField()),
                ("count", models.PositiveIntegerField(default=1, help_text="How often the word occurs.")),
                (
                    "rivals",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        default=list,
                        help_text="The word's next best glosses.",
                        size=None,
                    ),
                ),
                ("set_aside", models.BooleanField(default=False)),
                (
                    "other",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.sentence",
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
                    "sentence",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.sentence",
                    ),
                ),
                (
                    "search",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="mining.search"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Alignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("translation", models.TextField()),
                ("data", models.JSONField(help_text="A `aligning.Aligned`.")),
                (
                    "other",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.sentence",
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
                    "sentence",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.sentence",
                    ),
                ),
                (
                    "search",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="mining.search"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
