from django.db import models

from collection.tasks.models import Campaign
from workbench.projects.models import Dialect, Person, Scoped
from workbench.projects.roles import Role


class Invitation(Scoped):
    """A code that lets new people join or, if it names a `person`, lets one phone in as them."""

    code = models.CharField(max_length=9, unique=True)
    made_by = models.ForeignKey(Person, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    most_uses = models.PositiveIntegerField(null=True)
    uses = models.PositiveIntegerField(default=0)

    role = models.CharField(max_length=20, choices=Role, blank=True)
    dialect = models.ForeignKey(Dialect, models.PROTECT, null=True, related_name="+")
    campaigns = models.ManyToManyField(Campaign, related_name="+")

    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    scribed = models.BooleanField(default=False, help_text="Its maker enters the person's work.")

    def __str__(self) -> str:
        return "-".join(self.code[start : start + 3] for start in range(0, len(self.code), 3))

    @property
    def spent(self) -> bool:
        return self.most_uses is not None and self.uses >= self.most_uses

    @property
    def scribe(self) -> Person | None:
        return self.made_by if self.scribed else None


class Key(Scoped):
    """What a phone holds for one person. A dead key is kept, since the work sealed with it still counts."""

    holder = models.CharField(
        max_length=64, unique=True, help_text="The SHA-256 of `digest`: its public name."
    )
    digest = models.BinaryField(help_text="The SHA-256 of the key. It seals files, and signs nobody in.")
    person = models.ForeignKey(Person, models.PROTECT, related_name="keys")
    scribe = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    invitation = models.ForeignKey(Invitation, models.SET_NULL, null=True, related_name="+")
    session = models.CharField(max_length=40, blank=True, help_text="The web session that it ends with.")
    seen_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)


class Ticket(Scoped):
    """Carries someone who is signed in from the project's pages into the app."""

    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    scribe = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    session = models.CharField(max_length=40)
    made_at = models.DateTimeField(auto_now_add=True)
    spent_by = models.CharField(max_length=64, blank=True, help_text="A key's `holder`.")


class Guesses(models.Model):
    """A count of wrong guesses. It belongs to no project, so that a limit tells nobody which ones exist."""

    subject = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash.")
    wrong = models.PositiveIntegerField()
    last_at = models.DateTimeField()
    forget_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.subject
