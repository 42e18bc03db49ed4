from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.functions import TransactionNow
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from workbench.projects.models import Person, Scoped
from workbench.writing.tags import MAX_TAG


class Line(Scoped):
    """A project's number on the Cloud API. Read and write its secrets through `lines`."""

    number_id = models.CharField(max_length=30)
    number = models.CharField(max_length=20, help_text="As people dial it, in digits alone.")
    token = models.TextField()
    app_secret = models.TextField()
    verify_token = models.CharField(max_length=64)
    monthly_cap = models.PositiveIntegerField(help_text="The most messages to send in a calendar month.")
    trouble = models.CharField(max_length=300, blank=True, help_text="Why nothing is being sent, if so.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project"], name="one_line")]


class Chat(Scoped):
    """One WhatsApp account. Each person who shares it has an `Identity` with its key."""

    key = models.CharField(max_length=200, help_text="The platform's id for the user.")
    simulator = models.ForeignKey(
        Person, models.PROTECT, null=True, related_name="+", help_text="Whose browser it is in, if it is."
    )
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", help_text="Who is there.")
    language = models.CharField(max_length=MAX_TAG, blank=True)
    question = models.ForeignKey(
        "Message", models.SET_NULL, null=True, related_name="+", help_text="What it was last asked."
    )
    hand = ArrayField(models.BigIntegerField(), default=list, help_text="The assignments to ask next.")
    hand_until = models.DateTimeField(null=True, help_text="When the gate must look at them again.")
    heard_at = models.DateTimeField(null=True, help_text="Its latest message, by the platform's clock.")
    shut = models.BooleanField(default=False, help_text="The platform has refused free text since then.")
    stopped = models.BooleanField(default=False)
    notified = models.ManyToManyField(Person, related_name="+", help_text="Who asked for notices.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_chat_a_key")]


class Message(Scoped):
    """One message in the outbox. Its `state` says what an answer to it means, however late that comes."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        SENT = "sent"
        DELIVERED = "delivered"
        READ = "read"
        FAILED = "failed"
        DROPPED = "dropped"

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="messages")
    token = models.UUIDField(default=uuid4, unique=True, help_text="Names it in its buttons and statuses.")
    content = models.JSONField(help_text="A `shapes.Content`.")
    state = models.JSONField(null=True, help_text="A `conversation.state.State`.")
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    wamid = models.CharField(max_length=200, blank=True, help_text="The platform's id, which replies quote.")
    template = models.JSONField(null=True, help_text="A notice's `graph.Template`, for outside the window.")
    failed_as = ArrayField(models.TextField(), default=list, help_text="Its earlier ids, which failed.")
    tries = models.PositiveIntegerField(default=0)
    doubts = models.PositiveSmallIntegerField(default=0, help_text="The tries whose outcome is unknown.")
    error = models.IntegerField(null=True, help_text="The platform's code for its latest failure.")
    created_at = models.DateTimeField(db_default=TransactionNow(), help_text="The same for a reply's parts.")
    due_at = models.DateTimeField(db_default=Now())
    sent_at = models.DateTimeField(null=True, help_text="Set before it is sent, unless that surely failed.")
    stamped_at = models.DateTimeField(null=True, help_text="When it was sent, by the platform's clock.")
    incoming = models.BooleanField(default=False, help_text="Typed into the simulator, which shows it.")
    answered_at = models.DateTimeField(null=True, help_text="Its latest answer, by the platform's clock.")

    class Meta:
        indexes = [
            models.Index(fields=["wamid"], condition=~Q(wamid=""), name="quoted"),
            models.Index(fields=["chat", "id"], condition=Q(status="queued"), name="to_send"),
            models.Index(fields=["project", "sent_at"], name="sent_by_time"),
            models.Index(
                fields=["project", "created_at"], condition=Q(status="failed"), name="failed_lately"
            ),
        ]


class Tally(Scoped):
    """How many sent messages of a month have been deleted."""

    month = models.DateField()
    sent = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "month"], name="one_tally_a_month")]


class Update(Scoped):
    """One message in the inbox. Once it is handled, only enough is left to know a repeat."""

    digest = models.UUIDField(help_text="Of the platform's id, which can spell out a phone number.")
    key = models.CharField(max_length=200, help_text="Its chat's.")
    payload = models.JSONField(null=True, help_text="An `updates.Said`. One that is set aside keeps it.")
    at = models.DateTimeField(help_text="By the platform's clock.")
    received_at = models.DateTimeField(db_default=Now())
    due_at = models.DateTimeField(db_default=Now())
    tries = models.PositiveSmallIntegerField(db_default=0)
    handled_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "project"], name="one_update_an_id")]
        indexes = [
            models.Index(fields=["key", "at", "id"], condition=Q(handled_at=None), name="to_hear_in_order"),
            models.Index(fields=["project", "due_at"], condition=Q(handled_at=None), name="to_hear"),
        ]


class Report(Scoped):
    """A delivery status, until it is applied to its message."""

    wamid = models.CharField(max_length=200)
    token = models.UUIDField(null=True)
    status = models.CharField(max_length=10, choices=Message.Status)
    at = models.DateTimeField(help_text="By the platform's clock.")
    error = models.IntegerField(null=True)


class Notice(Scoped):
    """That a chat was told of a payout or, if there is none, of work."""

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="+")
    payout = models.OneToOneField("payouts.Payout", models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
