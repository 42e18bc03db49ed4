"""Taking a trained adapter out of the project."""

from typing import IO

from django.core.files.storage import default_storage

from training.runs.models import Run
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose
from workbench.projects.roles import Permission


def require_usable(run: Run, *purposes: Purpose, by: Person) -> None:
    """A model holds what it learnt from, so the gate judges it by those sources."""
    by.require(Permission.TRAIN)
    if not run.artifact:
        raise Refusal(f"{run} has no adapter: the run did not finish, or it learnt from work since erased.")
    sources = run.sources
    for purpose in (Purpose.TRAIN, *purposes):
        Gate(by, purpose).require(sources)


def take(run: Run, *, by: Person) -> IO[bytes]:
    """The adapter, as a zip."""
    require_usable(run, Purpose.TAKE_OUT, by=by)
    audit.record(by, "took out", run)
    return default_storage.open(run.artifact.name)
