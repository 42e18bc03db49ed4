from django.db import models

from collection.joining.models import Key
from workbench.projects.models import Person, Scoped


class Upload(Scoped):
    """A recording on its way. It is in the database, so that any web server can take the next piece."""

    person = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    hash = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    received = models.PositiveIntegerField(default=0)
    room = models.PositiveIntegerField(default=0, help_text="What its pieces count against the person's cap.")
    touched_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "hash"], name="one_upload_a_hash")]


class Piece(Scoped):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="pieces")
    offset = models.PositiveIntegerField()
    content = models.BinaryField()


class Delivery(Scoped):
    """An outbox file that was brought in. Neither it nor its reply is kept: they hold people's words."""

    by = models.ForeignKey(Person, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    unreadable = models.PositiveIntegerField(help_text="Lines that were cut off or damaged.")
    unsealed = models.PositiveIntegerField(help_text="People's lines with an unknown key or a wrong seal.")

    class Meta:
        verbose_name_plural = "deliveries"


class Parcel(Scoped):
    """One person's part of a delivery, and what the reply needs of it."""

    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="parcels")
    key = models.ForeignKey(Key, models.CASCADE, related_name="+")
    seal = models.CharField(max_length=64)
    asked = models.JSONField(help_text="A `state.Asked`.")
    receipts = models.JSONField()
    new = models.PositiveIntegerField(help_text="How many of the stored had not come before.")
    recordings = models.PositiveIntegerField()
