"""The project's present screen: a stored build, made again when the records have changed."""

from contextlib import suppress

from lexicon.learned import builds, stamps
from lexicon.learned import ready as ready_models
from lexicon.learned.models import Build
from lexicon.learned.samples import Samples
from lexicon.screening.identifier import Progress
from lexicon.screening.screen import FORMAT, Screen
from workbench.jobs.running import Claim
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose

KIND = "screen"


def built(gate: Gate, progress: Progress = lambda *_: None) -> Screen:
    """For a job or a command, which can wait."""
    if screen := stored(gate):
        return screen
    making = builds.Making(gate, _audience(gate))
    screen, sources = learn(making.gate, progress)
    making.keep(screen.dump(), sources)
    return screen


def stored(gate: Gate) -> Screen | None:
    """If it knows every record."""
    if (build := builds.sound(gate, _audience(gate))) and build.newest == stamps.newest_change():
        with suppress(Build.DoesNotExist):
            return builds.loaded(build, Screen)
    return None


def learn(gate: Gate, progress: Progress) -> tuple[Screen, set[int]]:
    """And the sources that taught it."""
    progress("Reading the accepted text", 0)
    samples = Samples(gate)
    own, contact = samples.of(own=True), samples.of(own=False)
    return Screen.learn(own, contact, samples.pairs, progress, ready_models.present()), samples.sources


def ready(gate: Gate) -> Screen | None:
    """For a page, which cannot. It may lack the latest records, and a job then makes it again."""
    build = builds.sound(gate, _audience(gate))
    if not build or builds.is_due(build):
        builds.job(gate, KIND, _audience(gate))
    with suppress(Build.DoesNotExist):
        return builds.loaded(build, Screen) if build else None
    return None


def work(claim: Claim) -> None:
    built(Gate(claim.job.by, Purpose(claim.job.params["purpose"])), claim.progress)
    claim.finish()


def _audience(gate: Gate) -> str:
    return f"{stamps.audience(gate)} screen {FORMAT}"
