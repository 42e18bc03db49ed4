"""Keeping what a run made, here or elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files.storage import default_storage
from django.db import transaction

from training.runs import checkpoints
from training.runs.models import Run
from training.spec.events import Result
from workbench.projects import files


@contextmanager
def finishing(run: Run, adapter: Path, result: Result, seconds: float) -> Iterator[None]:
    """Keep the adapter and drop the checkpoint, in one transaction with the block that ends the job."""
    artifact = files.store_folder("adapters", adapter)
    try:
        with transaction.atomic():
            yield
            Run.objects.filter(pk=run.pk).update(
                result=result.model_dump(), artifact=artifact, seconds=seconds
            )
            checkpoints.drop(run)
    except BaseException:
        default_storage.delete(artifact)
        raise
    files.sweep()
