"""Importing a file: all of it or none, and nothing at all if the project already has it."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from typing import TypedDict

from django.db import transaction

from lexicon.corpus import media
from lexicon.documents.parts import Field
from lexicon.exchange import ancestors, dictionary_files, texts
from lexicon.exchange.choices import READ_AS, TERMS, Choices
from lexicon.exchange.entries import Entries
from lexicon.exchange.models import Import
from lexicon.formats import reading, workbook
from lexicon.formats.dictionaries import File
from lexicon.formats.entries import Contents
from workbench.errors import Refusal
from workbench.projects import audit, languages
from workbench.projects.models import Change, Channel, Person, Source
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock

Progress = Callable[[str, float], None]


class Report(TypedDict):
    read: int
    added: int
    updated: int
    unchanged: int
    skipped: list[dict[str, str]]
    decisions: int
    notes: list[str]


def opened(data: bytes, name: str, choices: Choices) -> File:
    return File.of(data, name) if choices.kind == "dictionary" else File(data, name)


def import_file(
    file: File, choices: Choices, *, by: Person, dry_run: bool = False, progress: Progress = lambda *_: None
) -> Report:
    by.require(Permission.IMPORT)
    choices.check()
    progress("Reading the file", 0)
    options = choices.for_reader(by.project)
    if choices.kind == "dictionary":
        choices = dictionary_files.with_earlier_markers(file, choices, options)
    found = (
        file.read(options, choices.markers)
        if choices.kind == "dictionary"
        else reading.read(file.data, file.name, options)
    )
    records = (
        sum(record.records for record in found.entries) if isinstance(found, Contents) else len(found.items)
    )
    attached = dictionary_files.attach_media(found, file) if isinstance(found, Contents) else {}
    digest = hashlib.sha256(file.data)
    for part in sorted(attached) + [name for name in sorted(file.beside) if name.endswith(".csv")]:
        digest.update(part.encode() if part in attached else file.beside[part]())

    with transaction.atomic():
        lock("corpus")
        if _is_repeat(digest.hexdigest(), choices):
            imported, outcomes = None, Counter({"unchanged": records})
        elif isinstance(found, Contents):
            imported = _record(
                file, digest.hexdigest(), choices, by, format=found.format, header=found.header
            )
            outcomes = _entries(imported, file, found, choices, by, progress)
        else:
            imported = _record(file, digest.hexdigest(), choices, by)
            outcomes = texts.store(imported, found, choices, by, progress)
        report = Report(
            read=records + len(found.skipped),
            added=outcomes["added"],
            updated=outcomes["updated"],
            unchanged=outcomes["unchanged"],
            skipped=[asdict(skip) for skip in found.skipped],
            decisions=outcomes["decisions"],
            notes=found.notes if isinstance(found, Contents) else [],
        )
        if (
            dry_run
            or not imported
            or not any(outcomes[kind] for kind in ("added", "updated", "decisions", "noted"))
        ):
            transaction.set_rollback(True)
            return report
        if attached and isinstance(found, Contents):
            named = {f.file for record in found.entries for part in record.entry.walk() for f in part.fields}
            attached = {digest: load for digest, load in attached.items() if digest in named}
        for index, load in enumerate(attached.values()):
            progress("Storing recordings and pictures", index / len(attached))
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
        if all(earlier[name] == now[name] for name in READ_AS):
            if name := next((name for name in TERMS if earlier[name] != now[name]), None):
                raise Refusal(
                    f"This file is already imported with its {name} as “{earlier[name]}”: "
                    "undo that import first to change it."
                )
            return True
    return False


def _entries(
    imported: Import, file: File, contents: Contents, choices: Choices, by: Person, progress: Progress
) -> Counter[str]:
    options = choices.for_reader(by.project)
    if not languages.writing_system(options.language, by=by).own:
        raise Refusal(
            f"A dictionary's headwords are in the project's language ({by.project.language}), "
            f"not {options.language}: check the language given."
        )
    if choices.dialect:
        name = languages.dialect(choices.dialect).name
        for record in contents.entries:
            if name not in (field.text for field in record.entry.named("dialect")):
                record.entry.fields.append(Field("dialect", name))
    dictionary_files.add_writing_systems(contents, by)
    replay = ancestors.replayer(file, contents.format, options, choices.markers, by)
    lines = contents.format in ("toolbox", "sheet") and not workbook.is_workbook(file.data)
    ends_mid_line = lines and not file.text(options).endswith("\n")
    return Entries(imported, replay, ends_mid_line).store(contents, progress)
