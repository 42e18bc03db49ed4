"""Importing a file: all of it or none, and nothing at all if the project already has it."""

import hashlib
from collections import Counter
from dataclasses import asdict
from typing import NotRequired, TypedDict

from django.db import transaction

from lexicon.corpus import media
from lexicon.corpus.models import Sentence
from lexicon.exchange import dictionary_files, readings
from lexicon.exchange.choices import READ_AS, TERMS, Choices
from lexicon.exchange.models import Import
from lexicon.exchange.readings import Progress
from lexicon.formats.dictionaries import File
from lexicon.learned import drops, sifting
from workbench.errors import Refusal
from workbench.projects import audit
from workbench.projects.models import Change, Channel, Person, Source, Split
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock


class Report(TypedDict):
    read: int
    added: int
    updated: int
    unchanged: int
    skipped: list[dict[str, str]]
    decisions: int
    notes: list[str]
    screened: NotRequired[drops.Tally]


def opened(data: bytes, name: str, choices: Choices) -> File:
    return File.of(data, name) if choices.kind == "dictionary" else File(data, name)


def import_file(
    file: File, choices: Choices, *, by: Person, dry_run: bool = False, progress: Progress = lambda *_: None
) -> Report:
    by.require(Permission.IMPORT)
    choices.check()
    progress("Reading the file", 0)
    if choices.kind == "dictionary":
        choices = dictionary_files.with_earlier_markers(file, choices, choices.for_reader(by.project))
    found = readings.read(file, choices, by)
    digest = hashlib.sha256(file.data)
    for part in sorted(found.attached) + [name for name in sorted(file.beside) if name.endswith(".csv")]:
        digest.update(part.encode() if part in found.attached else file.beside[part]())

    with transaction.atomic():
        lock("corpus")
        if _is_repeat(digest.hexdigest(), choices):
            imported, outcomes = None, Counter({"unchanged": found.records})
        else:
            imported = _record(file, digest.hexdigest(), choices, by, **found.columns)
            outcomes = found.store(imported, progress)
        report = Report(
            read=found.records + len(found.skipped),
            added=outcomes["added"],
            updated=outcomes["updated"],
            unchanged=outcomes["unchanged"],
            skipped=[asdict(skip) for skip in found.skipped + found.in_part],
            decisions=outcomes["decisions"],
            notes=found.notes,
        )
        if imported and outcomes["added"] and _is_screened(imported, choices):
            report["notes"] = found.notes + sifting.admit(imported.source, by=by, progress=progress)
            report["screened"] = drops.tally(drops.find(by, source=imported.source_id))
        if (
            dry_run
            or not imported
            or not any(outcomes[kind] for kind in ("added", "updated", "decisions", "noted"))
        ):
            transaction.set_rollback(True)
            return report
        for index, load in enumerate(found.attached.values()):
            progress("Storing recordings and pictures", index / len(found.attached))
            media.store(load())
        Import.objects.filter(pk=imported.pk).update(report=report)
        audit.record(
            by,
            "imported",
            imported,
            kind=choices.kind,
            read=report["read"],
            added=report["added"],
            updated=report["updated"],
        )
    return report


def _is_screened(imported: Import, choices: Choices) -> bool:
    """Interlinear texts and labelled data have had a person's eye on every line."""
    own = Sentence.objects.filter(source=imported.source_id, writing_system__own=True)
    return (
        choices.kind in ("sentences", "parallel")
        and choices.split == Split.TRAIN
        and not choices.trusted
        and (choices.kind == "parallel" or own.exists())
    )


def _record(file: File, digest: str, choices: Choices, by: Person, **columns: object) -> Import:
    terms = {name: getattr(choices, name) for name in ("licence", "credit", "machine")}
    return Import.objects.create(
        name=file.name[:255],
        sha256=digest,
        choices=asdict(choices),
        change=Change.objects.create(by=by, action="imported"),
        source=Source.objects.create(channel=Channel.IMPORT, **terms),
        **columns,
    )


def _is_repeat(digest: str, choices: Choices) -> bool:
    """A file that was read the same way before must not undo what later files corrected."""
    now = asdict(choices)
    for earlier in Import.objects.filter(sha256=digest, change__undone_by=None).values_list(
        "choices", flat=True
    ):
        if all(earlier[name] == now[name] for name in READ_AS) and earlier["trusted"] >= now["trusted"]:
            if name := next((name for name in TERMS if earlier[name] != now[name]), None):
                raise Refusal(
                    f"This file is already imported with its {name} as “{earlier[name]}”: "
                    "undo that import first to change it."
                )
            return True
    return False
