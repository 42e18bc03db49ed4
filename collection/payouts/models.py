import hashlib
from uuid import UUID

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models

from collection.pay import money
from workbench.projects.models import Person, Scoped


class Method(Scoped):
    """A way to hand money over, and the layout of the file that its provider takes."""

    class Kind(models.TextChoices):
        CASH = "cash"
        MOBILE = "mobile", "Mobile money"
        BANK = "bank"
        PAYPAL = "paypal", "PayPal"

    class Format(models.TextChoices):
        COMMAS = "commas", "CSV with commas"
        SEMICOLONS = "semicolons", "CSV with semicolons"
        TABS = "tabs", "Text with tabs"
        BARS = "bars", "Text with bars (|)"
        XLSX = "xlsx", "Excel workbook"

    class Phones(models.TextChoices):
        PLUS = "plus", "+254712345678"
        DIGITS = "digits", "254712345678"
        NATIONAL = "national", "0712345678, as dialled in the country"

    name = models.CharField(max_length=60)
    kind = models.CharField(max_length=10, choices=Kind)
    currency = models.CharField(max_length=3)
    whole = models.BooleanField(help_text="Whether it hands over only whole units.")
    country = models.CharField(max_length=2, blank=True)
    format = models.CharField(max_length=10, choices=Format)
    phones = models.CharField(max_length=10, choices=Phones)
    header = models.BooleanField()
    decimal_comma = models.BooleanField()
    columns = models.JSONField(help_text="Each is a heading, what it holds, and its fixed text.")
    offered = models.BooleanField()

    class Meta:
        verbose_name = "payout method"
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_method_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def coin(self) -> int:
        return money.UNIT if self.whole else money.coin(self.currency)

    @property
    def is_cash(self) -> bool:
        return self.kind == self.Kind.CASH


class Details(Scoped):
    """Where a person wants their money. The audit log says who changed it and when."""

    person = models.OneToOneField(Person, models.PROTECT, related_name="payout_details")
    method = models.ForeignKey(Method, models.PROTECT, related_name="+")
    values = models.JSONField()
    changed_at = models.DateTimeField()

    class Meta:
        verbose_name = verbose_name_plural = "payout details"


class Batch(Scoped):
    class State(models.TextChoices):
        DRAFT = "draft", "Waiting for approval"
        APPROVED = "approved", "Ready to send"
        EXPORTED = "exported", "Waiting for results"
        SETTLED = "settled"
        CANCELLED = "cancelled"

    method = models.ForeignKey(Method, models.PROTECT, related_name="batches")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    version = models.PositiveIntegerField(default=1, help_text="Rises when a payout is taken out.")
    minimum = models.BigIntegerField()
    drafted_by = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    drafted_at = models.DateTimeField()
    approved_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", db_index=False)
    approved_at = models.DateTimeField(null=True)
    passed_over = ArrayField(
        models.BigIntegerField(), default=list, help_text="Who could lately pay, if its drafter approved it."
    )

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return f"Batch {self.pk}"


class Export(Scoped):
    class Purpose(models.TextChoices):
        FIRST = "first", "To send it"
        LOST = "lost", "The first was lost, and nothing was paid from it"
        REFUSED = "refused", "The provider refused all of the first, and paid nothing"

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="exports")
    purpose = models.CharField(max_length=10, choices=Purpose)
    rows = models.PositiveIntegerField()
    by = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField()


class Payout(Scoped):
    class State(models.TextChoices):
        HELD = "held", "Not sent yet"
        UNKNOWN = "unknown", "Outcome unknown"
        PAID = "paid"
        FAILED = "failed"
        RETURNED = "returned"
        CANCELLED = "cancelled", "Taken out"

    class Change(models.TextChoices):
        NEW = "new", "First payout to these details"
        CHANGED = "changed", "Details changed since their last payout"

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="payouts")
    person = models.ForeignKey(Person, models.PROTECT, related_name="payouts")
    amount = models.BigIntegerField()
    reference = models.CharField(max_length=12, unique=True)
    state = models.CharField(max_length=10, choices=State, default=State.HELD)
    destination = models.JSONField(help_text="Their name and details at drafting. Erasure empties it.")
    change = models.CharField(max_length=10, choices=Change, blank=True)
    changed_by = ArrayField(models.BigIntegerField(), default=list)
    sharers = models.PositiveIntegerField(default=0, help_text="How many others gave the same number.")
    settled_by = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", db_index=False)
    settled_at = models.DateTimeField(null=True)
    reason = models.CharField(max_length=300, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(amount__gt=0), name="payout_moves_money"),
            models.UniqueConstraint(fields=["batch", "person"], name="one_payout_each"),
        ]
        triggers = [
            pgtrigger.ReadOnly(name="as_drafted", fields=["batch", "person", "amount", "reference"]),
            pgtrigger.Protect(
                name="settled_once",
                operation=pgtrigger.Update,
                condition=pgtrigger.Condition(
                    "OLD.state <> NEW.state AND OLD.state || '>' || NEW.state NOT IN "
                    "('held>unknown', 'held>cancelled', 'unknown>paid', 'unknown>failed', 'paid>returned')"
                ),
            ),
        ]

    @property
    def uuid(self) -> str:
        """The reference, for a provider that takes only a version 4 UUID."""
        return str(UUID(bytes=hashlib.sha256(self.reference.encode()).digest()[:16], version=4))


class Omission(Scoped):
    """Someone with a balance whom a batch left out."""

    class Reason(models.TextChoices):
        ADVANCE = "advance", "Their advance is not yet earned"
        COIN = "coin", "Less than this method can hand over"
        MINIMUM = "minimum", "Less than the batch's minimum"
        ELSEWHERE = "elsewhere", "They chose another method"
        NO_DETAILS = "no details", "They have given no details"
        INCOMPLETE = "incomplete", "Their details lack something that the file needs"
        FULL = "full", "The batch was full: draft another"

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="omissions")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    owed = models.BigIntegerField()
    reason = models.CharField(max_length=10, choices=Reason)


class Upload(Scoped):
    """A provider's result file, kept for a few days so that it can be previewed and gone over."""

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="uploads")
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    at = models.DateTimeField(auto_now_add=True)
