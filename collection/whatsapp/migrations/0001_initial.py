import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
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
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
        migrations.AddConstraint(
            model_name="chat",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="one_chat_a_key"),
        ),
    ]
