"""Taking in a person's recording, ahead of the answer that names it."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Now

from collection.tasks import locks
from collection.tasks.flags import Flag
from collection.tasks.models import Attachment
from lexicon.corpus import media
from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects import consents
from workbench.projects.models import Person
from workbench.projects.roles import Permission

MAX_BYTES = 20_000_000
MAX_SECONDS = 600
MAX_BYTES_A_DAY = 1_000_000_000


class NotNow(Refusal):
    """The same thing may be taken later, so its sender should keep it."""


class NoConsent(NotNow):
    def __init__(self) -> None:
        super().__init__(phrase("Your work can be taken only with your consent."))


def require_consent(person: Person) -> None:
    if consents.current(person) is None:
        raise NoConsent


def require_room(size: int, *, by: Person) -> None:
    """Refuse a recording by its size or its sender, before it is sent."""
    by.require(Permission.CONTRIBUTE)
    require_consent(by)
    if size > MAX_BYTES:
        raise Refusal(
            phrase("A recording can be up to {size} MB: make a shorter one."), size=MAX_BYTES // 10**6
        )
    today = Attachment.objects.filter(person=by, received_at__gt=Now() - timedelta(days=1))
    if today.aggregate(sent=Sum("media__size", default=0))["sent"] + size > MAX_BYTES_A_DAY:
        raise NotNow(phrase("You have sent as many recordings as one day allows. The rest will go tomorrow."))


def receive(content: bytes, *, by: Person) -> Attachment:
    from lexicon.formats import sound  # FFmpeg takes a while to load.

    require_room(len(content), by=by)
    heard = sound.listen(content, most_seconds=MAX_SECONDS)
    flags = [flag for flag, found in ((Flag.SILENT, heard.silent), (Flag.CLIPPED, heard.clipped)) if found]
    measures = {"seconds": heard.seconds, "flags": flags}
    with transaction.atomic():
        locks.person(by)
        require_consent(by)  # They may have withdrawn, or been erased, while it was decoded.
        return Attachment.objects.get_or_create(
            person=by, media=media.store(content, seconds=heard.seconds), defaults=measures
        )[0]
