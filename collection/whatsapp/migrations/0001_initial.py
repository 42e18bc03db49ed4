import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.functions
import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models

import workbench.projects.scoping


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("payouts", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Chat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(help_text="The platform's id for the user.", max_length=200)),
                ("language", models.CharField(blank=True, max_length=64)),
                (
                    "hand",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        default=list,
                        help_text="The assignments to ask next.",
                        size=None,
                    ),
                ),
                (
                    "hand_until",
                    models.DateTimeField(help_text="When the gate must look at them again.", null=True),
                ),
                (
                    "heard_at",
                    models.DateTimeField(help_text="Its latest message, by the platform's clock.", null=True),
                ),
                (
                    "shut",
                    models.BooleanField(
                        default=False, help_text="The platform has refused free text since then."
                    ),
                ),
                ("stopped", models.BooleanField(default=False)),
                (
                    "notified",
                    models.ManyToManyField(
                        help_text="Who asked for notices.", related_name="+", to="projects.person"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        help_text="Who is there.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.person",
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
                    "simulator",
                    models.ForeignKey(
                        help_text="Whose browser it is in, if it is.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.person",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.UUIDField(
                        default=uuid.uuid4, help_text="Names it in its buttons and statuses.", unique=True
                    ),
                ),
                ("content", models.JSONField(help_text="A `shapes.Content`.")),
                ("state", models.JSONField(help_text="A `conversation.state.State`.", null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("sent", "Sent"),
                            ("delivered", "Delivered"),
                            ("read", "Read"),
                            ("failed", "Failed"),
                            ("dropped", "Dropped"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                (
                    "wamid",
                    models.CharField(
                        blank=True, help_text="The platform's id, which replies quote.", max_length=200
                    ),
                ),
                (
                    "template",
                    models.JSONField(
                        help_text="A notice's `graph.Template`, for outside the window.", null=True
                    ),
                ),
                (
                    "failed_as",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        default=list,
                        help_text="Its earlier ids, which failed.",
                        size=None,
                    ),
                ),
                ("tries", models.PositiveIntegerField(default=0)),
                (
                    "doubts",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="The tries whose outcome is unknown."
                    ),
                ),
                (
                    "error",
                    models.IntegerField(help_text="The platform's code for its latest failure.", null=True),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_default=django.contrib.postgres.functions.TransactionNow(),
                        help_text="The same for a reply's parts.",
                    ),
                ),
                ("due_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                (
                    "sent_at",
                    models.DateTimeField(
                        help_text="Set before it is sent, unless that surely failed.", null=True
                    ),
                ),
                (
                    "stamped_at",
                    models.DateTimeField(help_text="When it was sent, by the platform's clock.", null=True),
                ),
                (
                    "incoming",
                    models.BooleanField(default=False, help_text="Typed into the simulator, which shows it."),
                ),
                (
                    "answered_at",
                    models.DateTimeField(help_text="Its latest answer, by the platform's clock.", null=True),
                ),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="whatsapp.chat",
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
        ),
        migrations.AddField(
            model_name="chat",
            name="question",
            field=models.ForeignKey(
                help_text="What it was last asked.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="whatsapp.message",
            ),
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="whatsapp.chat"
                    ),
                ),
                (
                    "payout",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="payouts.payout",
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
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("wamid", models.CharField(max_length=200)),
                ("token", models.UUIDField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("sent", "Sent"),
                            ("delivered", "Delivered"),
                            ("read", "Read"),
                            ("failed", "Failed"),
                            ("dropped", "Dropped"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(help_text="By the platform's clock.")),
                ("error", models.IntegerField(null=True)),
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
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("month", models.DateField()),
                ("sent", models.PositiveIntegerField()),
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
            name="Update",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "digest",
                    models.UUIDField(help_text="Of the platform's id, which can spell out a phone number."),
                ),
                ("key", models.CharField(help_text="Its chat's.", max_length=200)),
                (
                    "payload",
                    models.JSONField(
                        help_text="An `updates.Said`. One that is set aside keeps it.", null=True
                    ),
                ),
                ("at", models.DateTimeField(help_text="By the platform's clock.")),
                ("received_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("due_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("tries", models.PositiveSmallIntegerField(db_default=0)),
                ("handled_at", models.DateTimeField(null=True)),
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
            name="Line",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number_id", models.CharField(max_length=30)),
                ("number", models.CharField(help_text="As people dial it, in digits alone.", max_length=20)),
                ("token", models.TextField()),
                ("app_secret", models.TextField()),
                ("verify_token", models.CharField(max_length=64)),
                (
                    "monthly_cap",
                    models.PositiveIntegerField(help_text="The most messages to send in a calendar month."),
                ),
                (
                    "trouble",
                    models.CharField(
                        blank=True, help_text="Why nothing is being sent, if so.", max_length=300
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
                "constraints": [models.UniqueConstraint(fields=("project",), name="one_line")],
            },
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("wamid", ""), _negated=True), fields=["wamid"], name="quoted"
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("status", "queued")), fields=["chat", "id"], name="to_send"
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["project", "sent_at"], name="sent_by_time"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("status", "failed")),
                fields=["project", "created_at"],
                name="failed_lately",
            ),
        ),
        migrations.AddConstraint(
            model_name="chat",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="one_chat_a_key"),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(fields=("project", "month"), name="one_tally_a_month"),
        ),
        migrations.AddIndex(
            model_name="update",
            index=models.Index(
                condition=models.Q(("handled_at", None)), fields=["key", "at", "id"], name="to_hear_in_order"
            ),
        ),
        migrations.AddIndex(
            model_name="update",
            index=models.Index(
                condition=models.Q(("handled_at", None)), fields=["project", "due_at"], name="to_hear"
            ),
        ),
        migrations.AddConstraint(
            model_name="update",
            constraint=models.UniqueConstraint(fields=("digest", "project"), name="one_update_an_id"),
        ),
    ]
