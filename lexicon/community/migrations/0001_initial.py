import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import workbench.projects.scoping


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="TokenHolder",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("projects.person",),
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("closed", "Closed: only the team can look, as a preview"),
                            ("members", "Members, once they have signed in"),
                            ("public", "The public: anyone who has its address"),
                        ],
                        default="closed",
                        max_length=10,
                    ),
                ),
                ("about", models.TextField(blank=True)),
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
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("hash", models.CharField(max_length=64, unique=True)),
                ("writes", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "uses",
                    models.PositiveIntegerField(
                        default=0, help_text="Requests in the minute of its last use."
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="projects.person"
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
                "abstract": False,
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="tokenholder",
            trigger=pgtrigger.compiler.Trigger(
                name="roles_end_tokens",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition='WHEN (OLD."roles" IS DISTINCT FROM (NEW."roles"))',
                    func="UPDATE community_token SET revoked_at = now() WHERE person_id = NEW.id AND revoked_at IS NULL; RETURN NULL;",
                    hash="c984980beb51a165e2612cdc6ed63ed539a138be",
                    operation="UPDATE",
                    pgid="pgtrigger_roles_end_tokens_9ed9d",
                    table="projects_person",
                    when="AFTER",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="site",
            constraint=models.UniqueConstraint(fields=("project",), name="one_site_a_project"),
        ),
    ]
