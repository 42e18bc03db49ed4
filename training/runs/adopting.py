"""Which run is the project's model for a recipe and a task."""

from collections.abc import Iterable
from operator import itemgetter

from lexicon.learned.evidence import Pair
from training.metrics.rungs import Standing
from training.runs.models import Run
from workbench.projects.gate import Gate


def current(
    gate: Gate, recipe: str, task: str = "", *, pair: Pair | None = None, score: str = "", model: str = ""
) -> Run | None:
    """The best of the runs that the gate allows and that made nothing worse, or else an unscored one.

    Scores on different test sets are never weighed against each other: the set of the latest run decides.
    `score` names a further score to go by, which must have risen. A run learns from what the team sees, so
    it serves nobody else.
    """
    if not (gate.reader and gate.reader.on_team):
        return None
    runs = Run.objects.filter(recipe=recipe, task=task).exclude(artifact="")
    if pair:
        runs = runs.filter(language=pair.system.tag, gloss_language=pair.glossed_in.tag)
    if model:
        runs = runs.filter(model=model)
    scored: dict[tuple[str, ...], list[tuple[Standing, Run]]] = {}
    unscored = []
    for run in runs.defer("log", "losses", "choices").order_by("-pk"):
        if _is_no_use(run, score):
            continue
        merit = run.standing(score)
        # A parent that learnt the test text flatters the score.
        if merit is None or (run.parent and run.parent.saw_held_out):
            unscored.append(run)
        else:
            scored.setdefault(run.yardstick, []).append((merit, run))
    ranked = [run for rivals in scored.values() for _, run in sorted(rivals, key=itemgetter(0), reverse=True)]
    return next((run for run in (*ranked, *unscored) if gate.sources >= run.sources), None)


def in_place_of(gate: Gate, run: Run) -> Run | None:
    """The project's model for what this run was trained to do, which may be the run itself."""
    return current(gate, run.recipe, run.task, pair=run.pair, model=run.own_base)


def among(gate: Gate, runs: Iterable[Run]) -> set[Run]:
    """The project's models for all that these runs were trained to do."""
    uses = {(run.recipe, run.task, run.language, run.gloss_language, run.own_base): run for run in runs}
    return {found for run in uses.values() if (found := in_place_of(gate, run))}


def _is_no_use(run: Run, name: str) -> bool:
    named = run.further_score(name)
    return named["after"] <= named["before"] if named else run.is_worse
