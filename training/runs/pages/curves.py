"""Runs' losses, as `losses.js` draws them."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from training.runs.models import Run

DEVELOPMENT = " (development)"
STAGES = {
    "baseline": "Baseline, without the project's data",
    "language": "Learning the language",
    "task": "Learning the task",
}


class Curve(TypedDict):
    label: str
    style: int
    """A stage's or a run's line and its development points share one."""
    development: bool
    points: list[list[float]]


def of_run(run: Run) -> list[Curve]:
    return [
        curve for style, stage in enumerate(_stages([run])) for curve in _of(run, stage, _name(stage), style)
    ]


def overlaid(runs: Sequence[Run]) -> dict[str, list[Curve]]:
    """A chart for each stage, since their losses are of different things."""
    return {
        _name(stage): [curve for style, run in enumerate(runs) for curve in _of(run, stage, str(run), style)]
        for stage in _stages(runs)
    }


def _stages(runs: Sequence[Run]) -> list[str]:
    """The baseline comes last, so that the model itself has the first colour."""
    found = {series.removesuffix(DEVELOPMENT) for run in runs for series in run.losses}
    return sorted(found, key=lambda stage: (stage == "baseline", stage))


def _name(stage: str) -> str:
    return STAGES.get(stage, stage.capitalize())


def _of(run: Run, stage: str, label: str, style: int) -> Iterator[Curve]:
    for suffix in ("", DEVELOPMENT):
        if points := run.losses.get(stage + suffix):
            yield Curve(label=label + suffix, style=style, development=bool(suffix), points=points)
