"""Submissions as a phone sends them. Each is read on its own, so that a malformed one spoils no other."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Raw, Struct

from collection.joining.keys import Bearer
from collection.sync import wire
from collection.tasks import submitting
from collection.tasks.submitting import Submission
from workbench.errors import Refusal
from workbench.phrases import Said

MAX_BODY = 16_000_000


class Batch(Struct):
    submissions: list[Raw]


class Named(Struct):
    id: Annotated[str, Meta(pattern=r"^[ -~]{1,100}$")]


class Receipt(Struct, omit_defaults=True):
    outcome: str
    id: str = ""
    error: Said | None = None


def read(item: Raw) -> Submission | Receipt:
    """The submission, or the receipt that refuses it."""
    try:
        return wire.decode(item, Submission)
    except Refusal as refusal:
        receipt = Receipt("invalid", error=refusal.said)
    with suppress(Refusal):
        receipt.id = wire.decode(item, Named).id
    return receipt


def submit(items: Sequence[Submission | Receipt], bearer: Bearer) -> list[Receipt]:
    sound = [item for item in items if isinstance(item, Submission)]
    given = submitting.submit(sound, by=bearer.person, channel=bearer.channel, scribe=bearer.scribe)
    receipts = (Receipt(receipt.outcome, str(receipt.id), receipt.error) for receipt in given)
    return [next(receipts) if isinstance(item, Submission) else item for item in items]
