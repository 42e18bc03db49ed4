"""Erasing from exports, and from what is remembered of the files that came back with a person's words."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import Max

from lexicon.corpus.models import Sentence
from lexicon.dictionary import erasing as dictionary
from lexicon.documents import parts
from lexicon.documents.parts import Field, Part
from lexicon.exchange import exporting
from lexicon.exchange.matching import Match
from lexicon.exchange.models import Decision, Import, Link, Upload
from lexicon.grammar.models import Note
from lexicon.texts.models import Line
from workbench.jobs import erasing as jobs
from workbench.jobs.models import Job
from workbench.projects import files
from workbench.projects.models import Person, Revision
from workbench.writing.mentions import MASK, Mentions

QUOTATION = re.compile("“.*”", re.DOTALL)


def erase(person: Person, sources: frozenset[int]) -> None:
    losses = dictionary.losses(sources)
    if losses or any(model.objects.filter(source__in=sources).exists() for model in (Sentence, Note)):
        _delete_files()
    if Line.objects.filter(source__in=sources).exists():
        # These quote single words, cut short and out of their sentences, so theirs cannot be told apart.
        _clean_reports("interlinear", lambda text: QUOTATION.sub(MASK, text))
    if not losses:
        return
    lost = {loss.entry.pk: Mentions(loss.texts) for loss in losses}
    emptied = {loss.entry.pk for loss in losses if loss.emptied}
    for decision in Decision.objects.filter(entry__in=lost):
        if decision.entry_id in emptied or lost[decision.entry_id].inside(decision.conflict):
            decision.delete()
    links = list(Link.objects.filter(entry__in=lost))
    for link in links:
        mentions = lost[link.entry_id]
        link.headword, link.key = mentions.mask(link.headword), mentions.mask(link.key)
        link.base = link.base and parts.dump(_cleaned(parts.load(link.base), mentions))
    Link.objects.bulk_update(links, ["headword", "key", "base"], batch_size=200)
    _clean_reports("dictionary", Mentions({text for loss in losses for text in loss.texts}).mask)


def outdated(matches: Sequence[Match]) -> set[Match]:
    """The records that left before something in their entry was erased, and would bring it back."""
    erasures = Revision.objects.filter(replaced_by__action=dictionary.ACTION)
    last = dict(erasures.values_list("record").annotate(Max("version")))
    stamped = ((match, match.stamp) for match in matches if match.stamp and match.stamp.departure)
    return {match for match, stamp in stamped if stamp.version <= last.get(stamp.uuid, -1)}


def _delete_files() -> None:
    """All of them: each is kept only for a day, and any could be a copy of their work."""
    exports = Job.objects.filter(kind="export")
    jobs.fail(exports.filter(status=Job.Status.RUNNING))
    ready = exports.filter(result__has_key="download")
    files.discard(ready.values_list("result__download", flat=True))
    jobs.fail(ready)
    waiting = Upload.objects.filter(choices__kind__in=exporting.KINDS).exclude(file="")
    files.discard(waiting.values_list("file", flat=True))
    waiting.update(file="")


def _cleaned(base: Part, mentions: Mentions) -> Part:
    """A base names the file as the source of everything, so their words are found by their text."""
    base = dictionary.dropping(base, lambda field: mentions.inside(field.text))
    for part in base.walk():
        part.id = mentions.mask(part.id)
        items: list[Part | Field] = [part, *part.fields]
        for item in items:
            if mentions.inside([item.kept, item.details]):
                item.kept, item.details = None, []
    return base


def _clean_reports(kind: str, mask: Callable[[str], str]) -> None:
    """A report or refusal can quote a record."""

    def masked(report: Any) -> Any:
        skipped = [{name: mask(text) for name, text in skip.items()} for skip in report["skipped"]]
        return report | {"skipped": skipped, "notes": [mask(note) for note in report["notes"]]}

    for pk, report in (
        Import.objects.filter(choices__kind=kind).exclude(report={}).values_list("pk", "report")
    ):
        Import.objects.filter(pk=pk).update(report=masked(report))
    uploaded = Upload.objects.exclude(choices__kind=kind).exclude(job=None).values("job")
    for job in Job.objects.filter(kind="import").exclude(pk__in=uploaded):
        cleaned = job.result and masked(job.result), mask(job.error)
        if cleaned != (job.result, job.error):
            job.result, job.error = cleaned
            job.save(update_fields=["result", "error"])
