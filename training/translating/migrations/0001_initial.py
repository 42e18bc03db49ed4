import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

import workbench.projects.scoping


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ChatModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                (
                    "address",
                    models.CharField(
                        blank=True, help_text="Empty if Kusanya runs it itself.", max_length=300
                    ),
                ),
                (
                    "model",
                    models.CharField(
                        help_text="Its name on the server, or a transformers model.", max_length=300
                    ),
                ),
                ("key", models.BinaryField(default=b"", help_text="Sealed, for this address alone.")),
                (
                    "inside",
                    models.BooleanField(
                        default=False, help_text="Whether it runs on the project's own machines."
                    ),
                ),
                ("context", models.PositiveIntegerField(help_text="Tokens of prompt and reply together.")),
                (
                    "reply",
                    models.PositiveIntegerField(
                        help_text="The most tokens of a reply, if not by its task.", null=True
                    ),
                ),
                ("is_default", models.BooleanField(default=False)),
                ("currency", models.CharField(max_length=3)),
                ("prompt_price", models.PositiveBigIntegerField(default=0, help_text="Of a million tokens.")),
                ("reply_price", models.PositiveBigIntegerField(default=0, help_text="Of a million tokens.")),
                ("cap", models.PositiveBigIntegerField(null=True)),
                ("token_cap", models.PositiveBigIntegerField(null=True)),
                (
                    "spent",
                    models.PositiveBigIntegerField(
                        default=0, help_text="With the most that open requests can cost."
                    ),
                ),
                ("tokens", models.PositiveBigIntegerField(default=0)),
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
            ],
            options={
                "ordering": ["-is_default", "name"],
            },
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "header",
                    models.JSONField(
                        help_text="A table's header, [] if it has none, or null for text.", null=True
                    ),
                ),
                ("into_own", models.BooleanField()),
                (
                    "model_name",
                    models.CharField(blank=True, help_text="It outlasts the model.", max_length=60),
                ),
                ("estimate", models.JSONField(null=True)),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("show", "Show to the project's members"),
                            ("train", "Train models inside the project"),
                            ("outside_model", "Send data to an outside model"),
                            ("take_out", "Take data or trained models out"),
                            ("publish", "Publish"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "sources",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        default=list,
                        help_text="What its translations rest on.",
                        size=None,
                    ),
                ),
                ("prompt_tokens", models.PositiveBigIntegerField(default=0)),
                ("reply_tokens", models.PositiveBigIntegerField(default=0)),
                ("cost", models.PositiveBigIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="projects.person"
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
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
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
                (
                    "chat_model",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="translating.chatmodel",
                    ),
                ),
            ],
            options={
                "verbose_name": "file to translate",
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(help_text="A hash of the model and the exact prompt.", max_length=64),
                ),
                ("text", models.TextField()),
                ("prompt_tokens", models.PositiveIntegerField()),
                ("reply_tokens", models.PositiveIntegerField()),
                (
                    "kept",
                    models.PositiveIntegerField(
                        help_text="How many pieces of evidence the server had room for."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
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
                    "chat_model",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="translating.chatmodel",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True)),
                ("cells", models.JSONField(null=True)),
                ("translation", models.TextField(blank=True)),
                ("made_by", models.CharField(blank=True, max_length=200)),
                ("error", models.TextField(blank=True)),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="translating.batch",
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
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddConstraint(
            model_name="chatmodel",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_chat_model_a_name"),
        ),
        migrations.AddConstraint(
            model_name="chatmodel",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_default", True)), fields=("project",), name="one_default_model"
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(fields=("chat_model", "key"), name="one_answer_a_prompt"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("batch", "number"), name="one_item_a_number"),
        ),
    ]
