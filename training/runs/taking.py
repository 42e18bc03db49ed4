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


def require_snapshot(run: Run, *purposes: Purpose, by: Person) -> None:
    """Refuse unless the run's snapshot, and the adapter that it starts from, may still train."""
    by.require(Permission.TRAIN)
    if run.snapshot is None:
        raise Refusal(f"{run} has no snapshot of the project's data yet.")
    if not run.snapshot.file:
        raise Refusal(f"The snapshot of {run} held work that has since been erased: start another run.")
    for purpose in (Purpose.TRAIN, *purposes):
        Gate(by, purpose).require(run.snapshot.manifest["sources"])
    if run.parent:
        require_usable(run.parent, *purposes, by=by)
    if run.holds_held_out:
        raise Refusal(
            f"The snapshot of {run} trains on text that has since been put in a development or test set: "
            "start another run."
        )


def take(run: Run, *, by: Person) -> IO[bytes]:
    """The adapter, as a zip."""
    require_usable(run, Purpose.TAKE_OUT, by=by)
    audit.record(by, "took out", run)
    return default_storage.open(run.artifact.name)
