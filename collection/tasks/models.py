from django.db import models

from workbench.projects.models import Change, Person, Scoped, Source, WritingSystem


class Campaign(Scoped):
    title = models.CharField(max_length=100)
    kind = models.CharField(max_length=30)
    instructions = models.TextField(blank=True)
    prompt_language = models.ForeignKey(WritingSystem, models.PROTECT, related_name="+")
    writing_system = models.ForeignKey(WritingSystem, models.PROTECT, related_name="+")
    answers_wanted = models.PositiveSmallIntegerField(default=1)
    source = models.ForeignKey(
        Source, models.PROTECT, related_name="+", help_text="Of the prompts' own text."
    )
    open = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.title


class Prompt(Scoped):
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="prompts")
    payload = models.JSONField()
    origin = models.UUIDField(null=True, help_text="The record that it asks about, if any.")


class Assignment(Scoped):
    """One person's turn at a prompt. It holds one of the prompt's places until `holds_until`, or for good."""

    prompt = models.ForeignKey(Prompt, models.PROTECT, related_name="assignments", db_index=False)
    payee = models.ForeignKey(Person, models.PROTECT, related_name="+")
    holds_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["prompt", "payee"], name="one_turn_a_prompt")]


class Contribution(Scoped):
    class Status(models.TextChoices):
        PENDING = "pending", "Waiting for review"
        ACCEPTED = "accepted"
        REJECTED = "rejected", "Not accepted"
        SKIPPED = "skipped"

    client_id = models.UUIDField()
    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="contribution")
    answer = models.JSONField(help_text="A value for each step of the task. Empty for a skip.")
    source = models.ForeignKey(Source, models.PROTECT, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    received_at = models.DateTimeField(auto_now_add=True)
    decision = models.ForeignKey(Change, models.PROTECT, null=True, related_name="+")
    reason = models.CharField(max_length=300, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "client_id"], name="one_a_client_id")]
        indexes = [
            models.Index(fields=["project", "id"], condition=models.Q(status="pending"), name="to_review")
        ]
