"""The terms that people consent to. Whatever someone has agreed to is kept as they saw it."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.models import Consent, Person, Project, Wording
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock
from workbench.writing import tags
from workbench.writing.text import normalise

MAX_TEXT = 10_000


class Shown(NamedTuple):
    """With no `text`, the built-in wording is shown. `audio` is the hash of a `Media`, or empty."""

    version: int
    language: str
    text: str
    audio: str


def present(project: Project) -> QuerySet[Wording]:
    return Wording.objects.filter(version=project.consent_version).order_by("pk")


def shown(project: Project, language: str) -> Shown:
    """The terms in this language or a variety of it, else in the project's own, else as first written."""
    if not (wordings := list(present(project))):
        return Shown(project.consent_version, language, "", "")

    def distance(wording: Wording) -> list[bool]:
        return [
            differs
            for wanted in (language, project.language)
            for differs in (wording.language != wanted, _base(wording.language) != _base(wanted))
        ]

    nearest = min(wordings, key=distance)
    return Shown(nearest.version, nearest.language, nearest.text, nearest.audio)


def _base(tag: str) -> str:
    return tag.partition("-")[0]


def recordings() -> set[str]:
    """The hashes of the recordings of every version."""
    return set(Wording.objects.exclude(audio="").values_list("audio", flat=True))


def hold(project: Project) -> None:
    """Bring the project's version up to date, and keep the terms as they are until the transaction ends."""
    lock("terms")
    project.refresh_from_db(fields=["consent_version"])


@transaction.atomic
def write(language: str, text: str, audio: str = "", *, new_meaning: bool, by: Person) -> Wording:
    """Put the terms into one language. A new meaning starts a version, in this language alone."""
    by.require(Permission.GOVERN)
    language, text = tags.clean(language), normalise(text).replace("\r\n", "\n").strip()
    if not text and not audio:
        raise Refusal("The terms are empty: write them, attach a recording, or both.")
    if len(text) > MAX_TEXT:
        raise Refusal(f"The terms can be up to {MAX_TEXT:,} characters: shorten them.")
    hold(project := by.project)
    if new_meaning or not present(project).exists():
        project.consent_version += 1
        project.save(update_fields=["consent_version"])
    wording, _ = Wording.objects.get_or_create(version=project.consent_version, language=language)
    replaces = wording.text not in ("", text) or wording.audio not in ("", audio)
    if replaces and Consent.objects.filter(version=wording.version, language=language).exists():
        raise Refusal("Someone has agreed to this wording, so it is kept: save yours as a new version.")
    wording.text, wording.audio = text, audio
    wording.save()
    audit.record(by, "wrote the terms", wording, version=wording.version)
    return wording
