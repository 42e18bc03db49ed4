from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from collection.pay import money
from lexicon.learned.evidence import Pair
from workbench.jobs.models import Job
from workbench.projects.models import Person, Purpose, Scoped, WritingSystem


class ChatModel(Scoped):
    """A language model that answers prompts. Prices and amounts are in millionths of `currency`."""

    name = models.CharField(max_length=60)
    address = models.CharField(max_length=300, blank=True, help_text="Empty if Kusanya runs it itself.")
    model = models.CharField(max_length=300, help_text="Its name on the server, or a transformers model.")
    key = models.BinaryField(default=b"", help_text="Sealed, for this address alone.")
    inside = models.BooleanField(default=False, help_text="Whether it runs on the project's own machines.")
    context = models.PositiveIntegerField(help_text="Tokens of prompt and reply together.")
    reply = models.PositiveIntegerField(
        null=True, help_text="The most tokens of a reply, if not by its task."
    )
    is_default = models.BooleanField(default=False)

    currency = models.CharField(max_length=3)
    prompt_price = models.PositiveBigIntegerField(default=0, help_text="Of a million tokens.")
    reply_price = models.PositiveBigIntegerField(default=0, help_text="Of a million tokens.")
    cap = models.PositiveBigIntegerField(null=True)
    token_cap = models.PositiveBigIntegerField(null=True)
    spent = models.PositiveBigIntegerField(default=0, help_text="With the most that open requests can cost.")
    tokens = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["-is_default", "name"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_chat_model_a_name"),
            models.UniqueConstraint(
                fields=["project"], condition=Q(is_default=True), name="one_default_model"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def purpose(self) -> Purpose:
        """What the gate is asked, for all that this model reads."""
        return Purpose.TRAIN if self.inside else Purpose.OUTSIDE_MODEL

    @property
    def is_priced(self) -> bool:
        return bool(self.prompt_price or self.reply_price)

    @property
    def whereabouts(self) -> str:
        if not self.address:
            return "run by Kusanya"
        return f"{'on the project’s own machines' if self.inside else 'an outside model'} at {self.address}"

    @property
    def used(self) -> str:
        tokens = f"{self.tokens:,}{'' if self.token_cap is None else f' of {self.token_cap:,}'} tokens"
        cap = "" if self.cap is None else f" of {money.show(self.cap, self.currency)}"
        return f"{tokens}, {money.show(self.spent, self.currency)}{cap}" if self.is_priced else tokens

    def cost(self, prompt_tokens: int, reply_tokens: int) -> int:
        """Rounded up, so that small requests cannot creep past the cap."""
        return -(-(prompt_tokens * self.prompt_price + reply_tokens * self.reply_price) // 10**6)


class Answer(Scoped):
    """A usable reply, kept so that the same prompt is not paid for twice."""

    chat_model = models.ForeignKey(ChatModel, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=64, help_text="A hash of the model and the exact prompt.")
    text = models.TextField()
    prompt_tokens = models.PositiveIntegerField()
    reply_tokens = models.PositiveIntegerField()
    kept = models.PositiveIntegerField(help_text="How many pieces of evidence the server had room for.")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chat_model", "key"], name="one_answer_a_prompt")]


class Batch(Scoped):
    """A file to translate. Only the person who brought it sees it."""

    by = models.ForeignKey(Person, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    header = models.JSONField(null=True, help_text="A table's header, [] if it has none, or null for text.")
    system = models.ForeignKey(WritingSystem, models.PROTECT, related_name="+")
    glossed_in = models.ForeignKey(WritingSystem, models.PROTECT, related_name="+")
    into_own = models.BooleanField()
    chat_model = models.ForeignKey(ChatModel, models.SET_NULL, null=True, related_name="+")
    model_name = models.CharField(max_length=60, blank=True, help_text="It outlasts the model.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    estimate = models.JSONField(null=True)
    purpose = models.CharField(max_length=20, choices=Purpose)
    sources = ArrayField(models.BigIntegerField(), default=list, help_text="What its translations rest on.")
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    reply_tokens = models.PositiveBigIntegerField(default=0)
    cost = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "file to translate"

    @property
    def pair(self) -> Pair:
        return Pair(self.system, self.glossed_in)

    @property
    def target(self) -> WritingSystem:
        return self.system if self.into_own else self.glossed_in

    @property
    def to_do(self) -> "models.QuerySet[Item]":
        return self.items.filter(translation="", error="").exclude(text="")


class Item(Scoped):
    """A line or a row. With text and neither a translation nor an error, it is still to do."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="items", db_index=False)
    number = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    cells = models.JSONField(null=True)
    translation = models.TextField(blank=True)
    made_by = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["batch", "number"], name="one_item_a_number")]
