"""Taking a run out as one file that trains elsewhere, and bringing its result back."""

from typing import IO

from training.runs.models import Run
from workbench.projects.models import Person

MAX_RESULT = 2 * 2**30


def name(run: Run) -> str:
    return f"{run.project.slug}-run-{run.pk}-bundle.zip"


def export(run: Run, *, with_model: bool = False, by: Person) -> IO[bytes]:
    """The bundle of a run that `is_away`, or that `is_stopped` with a snapshot and from now on is away."""
    raise NotImplementedError


def bring_back(run: Run, file: IO[bytes], *, by: Person) -> Run:
    """Finish a run that `is_away` with the result file that its bundle left."""
    raise NotImplementedError
