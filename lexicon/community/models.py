import pgtrigger
from django.db import models

from workbench.projects.models import Person, Scoped


class Site(Scoped):
    """Whom the owners want the dictionary's site open to. A project without a row has it closed."""

    class Audience(models.TextChoices):
        CLOSED = "closed", "Closed: only the team can look, as a preview"
        MEMBERS = "members", "Members, once they have signed in"
        PUBLIC = "public", "The public: anyone who has its address"

    audience = models.CharField(max_length=10, choices=Audience, default=Audience.CLOSED)
    about = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project"], name="one_site_a_project")]


class Token(Scoped):
    """Lets a script act as its person. Only a hash of the secret is kept."""

    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    name = models.CharField(max_length=100)
    hash = models.CharField(max_length=64, unique=True)
    writes = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)
    uses = models.PositiveIntegerField(default=0, help_text="Requests in the minute of its last use.")


class TokenHolder(Person):
    """Any change of roles ends a person's tokens: whoever made their sign-in link may have made one too."""

    class Meta:
        proxy = True
        triggers = [
            pgtrigger.Trigger(
                name="roles_end_tokens",
                when=pgtrigger.After,
                operation=pgtrigger.Update,
                condition=pgtrigger.AnyChange("roles"),
                func="UPDATE community_token SET revoked_at = now() "
                "WHERE person_id = NEW.id AND revoked_at IS NULL; RETURN NULL;",
            )
        ]
