"""Writing records so that no version is lost."""

from collections.abc import Sequence
from typing import TypeVar

from django.db import transaction

from workbench.errors import Refusal
from workbench.projects import bulk
from workbench.projects.models import Change, Record, Revision

R = TypeVar("R", bound=Record)

BATCH = 2000


class EditConflict(Refusal):
    pass


def add(records: Sequence[R], change: Change) -> None:
    """Store new records of one table."""
    for record in records:
        record.change_id = change.pk
    bulk.insert(records)


@transaction.atomic
def revise(records: Sequence[R], change: Change) -> None:
    """Store edits to records of one table, keeping what they replace.

    Each record's `version` is the one that its editor saw. If any has moved on since, nothing is stored.
    """
    if not records:
        return
    model = type(records[0])
    kept = ["source_id", "visibility", "status", *model.CONTENT]
    rows = model.objects.filter(pk__in=[record.pk for record in records]).order_by("pk").select_for_update()
    stored = {row.pk: row for row in rows}
    past = []
    for record in records:
        old = stored.get(record.pk)
        if old is None or old.version != record.version:
            raise EditConflict(
                "Someone else changed this while you were working on it: look again, then save."
            )
        document = {column: getattr(old, column) for column in kept}
        past.append(
            Revision(
                record=old.uuid,
                version=old.version,
                document=document,
                change_id=old.change_id,
                replaced_by=change,
            )
        )
    for record in records:
        record.version += 1
        record.change = change
    bulk.insert(past)
    # An upsert writes a batch in one pass, where bulk_update builds a CASE with a branch for every row.
    model.objects.bulk_create(
        records,
        batch_size=BATCH,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*kept, *model.DERIVED, "version", "change"],
    )
