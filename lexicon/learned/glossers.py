"""The project's present glosser: a stored build, with the corrections that came after it on top."""

from collections.abc import Callable
from typing import NamedTuple

from lexicon.dictionary.models import Entry
from lexicon.glossing.glosser import Glosser
from lexicon.learned import builds, evidence, stamps
from lexicon.learned.evidence import Pair
from lexicon.learned.models import Analyser, Build
from lexicon.texts.models import Line
from workbench.jobs.models import Job
from workbench.jobs.running import Claim
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose, Record, Revision, WritingSystem

KIND = "glosser"
ON_TOP = 300
"""With more changed records than this, it is rebuilt before it is used."""
WORTH_REBUILDING = 25
TRAINED_IN_A_REQUEST = 200
"""Up to so many records, training is quicker than asking a worker."""

Progress = Callable[[str, float], None]


class Present(NamedTuple):
    glosser: Glosser
    is_due: bool
    """Whether a new build would be the better for what lies on top."""


def ready(gate: Gate, pair: Pair) -> Glosser | Job:
    """For a page: the glosser, or else the job that is building it."""
    if present := _present(gate, pair):
        if present.is_due:
            _job(gate, pair)
        return present.glosser
    records = (Entry.objects.all(), Line.objects.filter(confirmed__gt=0))
    small = sum(rows[: TRAINED_IN_A_REQUEST + 1].count() for rows in records) <= TRAINED_IN_A_REQUEST
    return _build(gate, pair) if small and not Analyser.objects.exists() else _job(gate, pair)


def built(gate: Gate, pair: Pair, progress: Progress = lambda *_: None) -> Glosser:
    """For a job or a command, which can wait."""
    present = _present(gate, pair)
    return present.glosser if present else _build(gate, pair, progress)


def refresh(gate: Gate, pair: Pair) -> None:
    """After an import: start on a glosser that people use, so that it is ready when they next do."""
    if Build.objects.filter(audience=_audience(gate, pair)).exists() and not _present(gate, pair):
        _job(gate, pair)


def work(claim: Claim) -> None:
    asked = claim.job.params
    gate = Gate(claim.job.by, Purpose(asked["purpose"]))
    pair = Pair(*(WritingSystem.objects.get(pk=pk) for pk in asked["pair"]))
    if not (present := _present(gate, pair)) or present.is_due:
        _build(gate, pair, claim.progress)
    claim.finish()


def _audience(gate: Gate, pair: Pair) -> str:
    return f"{stamps.audience(gate)} {pair.system.pk} {pair.glossed_in.pk}"


def _present(gate: Gate, pair: Pair) -> Present | None:
    if not (build := builds.sound(gate, _audience(gate, pair))):
        return None
    since = {"change__gt": build.newest}
    lines, entries = (
        list(model.objects.filter(**since).values_list("uuid", "visibility", "status")[: ON_TOP + 1])
        for model in (Line, Entry)
    )
    if len(lines) + len(entries) > ON_TOP or Analyser.objects.filter(**since).exists():
        return None
    if (lines or entries) and (builds.imported_since(build) or _taken_back(build, lines, entries)):
        return None
    try:
        glosser = builds.loaded(build, Glosser)
    except Build.DoesNotExist:  # A newer build has just taken its place.
        return _present(gate, pair)
    if not (lines or entries):
        return Present(glosser, is_due=False)
    corrected = evidence.lines(gate, pair).filter(**since).order_by("change", "pk")
    revised = evidence.entries(gate).filter(**since)
    lexemes = [lexeme for entry in revised for lexeme in evidence.lexemes(entry, gate, pair)]
    due = len(lines) + len(entries) >= WORTH_REBUILDING or builds.is_old(build)
    return Present(glosser.updated([line.phrase for line in corrected], lexemes), due)


def _taken_back(build: Build, lines: list[tuple], entries: list[tuple]) -> bool:
    """Whether something that it learnt is now for other readers, or is an entry that no longer stands."""
    now = {uuid: (visibility, True) for uuid, visibility, _ in lines}
    now |= {uuid: (visibility, status == Record.Status.ACCEPTED) for uuid, visibility, status in entries}
    learnt = Revision.objects.filter(
        record__in=now,
        change__lte=build.newest,
        replaced_by__gt=build.newest,
        document__status=Record.Status.ACCEPTED,
    )
    return any(
        now[uuid] != (then, True) for uuid, then in learnt.values_list("record", "document__visibility")
    )


def _build(gate: Gate, pair: Pair, progress: Progress = lambda *_: None) -> Glosser:
    progress("Reading the dictionary and the texts", 0)
    making = builds.Making(gate, _audience(gate, pair))
    found, sources = evidence.gather_with_sources(making.gate, pair)
    glosser = Glosser.train(found, progress)
    making.keep(glosser.dump(), sources)
    return glosser


def _job(gate: Gate, pair: Pair) -> Job:
    return builds.job(gate, KIND, _audience(gate, pair), pair=[pair.system.pk, pair.glossed_in.pk])
