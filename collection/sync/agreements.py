"""Consent as a phone sends it: at once, or later in an outbox file."""

from contextlib import suppress

from django.db import transaction
from msgspec import Struct

from collection.joining import phones
from collection.joining.keys import Bearer
from collection.sync import state
from workbench.errors import Refusal
from workbench.projects import consents
from workbench.projects.scoping import lock


class Agreement(Struct):
    version: int
    language: str | None = None
    purposes: list[str] = []
    changes: int = 0
    """In a file: `state.consent_changes` as the phone last heard it."""


def give(given: Agreement, bearer: Bearer) -> None:
    phones.require_own_say(bearer)
    reads = state.language(given.language)
    consents.give(
        given.purposes, by=bearer.person, version=given.version, language=reads, scribe=bearer.scribe
    )


def give_late(given: Agreement, bearer: Bearer) -> None:
    """An old file must not undo a later choice. If this is not taken, the reply asks for consent again."""
    with suppress(Refusal), transaction.atomic():
        lock(f"consent {bearer.person.pk}")
        if bearer.live and given.changes == state.consent_changes(bearer.person):
            give(given, bearer)
