"""The project's present screen: a stored build, made again when the records have changed."""

from lexicon.learned import builds, stamps
from lexicon.learned.models import Build
from lexicon.learned.samples import Samples
from lexicon.screening.identifier import Progress
from lexicon.screening.screen import FORMAT, Screen
from workbench.projects.gate import Gate


def built(gate: Gate, progress: Progress = lambda *_: None) -> Screen:
    """For a job or a command, which can wait."""
    audience, newest = f"{stamps.audience(gate)} screen {FORMAT}", stamps.newest_change()
    if (build := builds.sound(gate, audience)) and build.newest == newest:
        for content in Build.objects.filter(pk=build.pk).values_list("content", flat=True):
            return Screen.load(bytes(content))
    progress("Reading the accepted text", 0)
    making = builds.Making(gate, audience)
    samples = Samples(making.gate)
    screen = Screen.learn(samples.of(own=True), samples.of(own=False), samples.pairs, progress)
    making.keep(screen.dump(), samples.sources)
    return screen
