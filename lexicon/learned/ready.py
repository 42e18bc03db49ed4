"""The ready identifier that a project has plugged in, such as GlotLID."""

import shutil
from functools import lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction

from lexicon.learned.models import ReadyModel
from lexicon.screening.ready import Ready
from workbench.errors import Refusal
from workbench.projects import audit, files
from workbench.projects.models import Change, Person
from workbench.projects.roles import Permission

MAX_BYTES = 4 * 10**9


def present() -> Ready | None:
    """For a job or a command: it can take gigabytes."""
    row = ReadyModel.objects.first()
    return _loaded(row.file.name) if row else None


@transaction.atomic
def plug(path: Path | None, *, by: Person) -> None:
    """It replaces the last one. Only a command offers this, since fastText trusts the files it reads."""
    by.require(Permission.GOVERN)
    files.discard(ReadyModel.objects.values_list("file", flat=True))
    ReadyModel.objects.all().delete()
    if path:
        if path.stat().st_size > MAX_BYTES:
            raise Refusal(f"The model is over {MAX_BYTES // 10**9} GB: give a quantised one (.ftz).")
        labels = len(Ready(path).labels)
        with path.open("rb") as file:
            ReadyModel.objects.create(
                name=path.name[:255], labels=labels, file=files.store("identifiers", file)
            )
    Change.objects.create(by=by, action="changed the identifier")
    audit.record(by, "plugged in an identifier" if path else "unplugged the identifier", by.project)
    transaction.on_commit(files.sweep)


@lru_cache(maxsize=1)
def _loaded(name: str) -> Ready:
    settings.SCRATCH.mkdir(mode=0o700, parents=True, exist_ok=True)
    with default_storage.open(name) as stored, NamedTemporaryFile(dir=settings.SCRATCH) as copy:
        shutil.copyfileobj(stored, copy)
        copy.flush()
        return Ready(Path(copy.name))
