"""Importing a file: all of it or none, and nothing at all if the project already has it."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any, TypedDict, cast

from django.db import transaction

from lexicon.dictionary import words
from lexicon.exchange.choices import READ_AS, TERMS, Choices
from lexicon.exchange.models import Import
from lexicon.exchange.texts import Texts
from lexicon.formats import reading
from lexicon.formats.items import Item
from workbench.errors import Refusal
from workbench.projects import audit, languages
from workbench.projects.models import Change, Channel, Person, Source
from workbench.projects.roles import Permission
from workbench.projects.scoping import lock

BATCH = 5000


class Report(TypedDict):
    read: int
    added: int
    updated: int
    unchanged: int
    skipped: list[dict[str, str]]


def import_file(
    data: bytes,
    name: str,
    choices: Choices,
    *,
    by: Person,
    dry_run: bool = False,
    progress: Callable[[str, float], None] = lambda stage, fraction: None,
) -> Report:
    by.require(Permission.IMPORT)
    choices.check()
    progress("Reading the file", 0)
    options = choices.for_reader(by.project)
    found = reading.read(data, name, options)
    outcomes: Counter[words.Outcome] = Counter()
    with transaction.atomic():
        lock("corpus")
        digest = hashlib.sha256(data).hexdigest()
        repeated = _is_repeat(digest, choices)
        imported = Import.objects.create(
            name=name[:255],
            sha256=digest,
            choices=asdict(choices),
            change=Change.objects.create(by=by, action="imported"),
            source=Source.objects.create(
                channel=Channel.IMPORT,
                licence=choices.licence,
                credit=choices.credit,
                machine=choices.machine,
            ),
        )
        gloss_language = choices.gloss_language or found.gloss_language or options.gloss_languages[0]
        store = _store(imported, choices, options.language, gloss_language, by)
        for batch in _batches(found.items):
            progress("Storing", outcomes.total() / len(found.items))
            outcomes += Counter({"unchanged": len(batch)}) if repeated else store(batch)
        counts = {key: outcomes[key] for key in ("added", "updated", "unchanged")}
        imported.report = {"read": len(found.items) + len(found.skipped), **counts}
        audit.record(by, "imported", imported, kind=choices.kind, **imported.report)
        imported.report["skipped"] = [asdict(skip) for skip in found.skipped]
        imported.save(update_fields=["report"])
        transaction.set_rollback(dry_run or not (outcomes["added"] or outcomes["updated"]))
    return cast(Report, imported.report)


def _is_repeat(digest: str, choices: Choices) -> bool:
    """A file that was read the same way before must not undo what later files corrected."""
    now = asdict(choices)
    for earlier in Import.objects.filter(sha256=digest).values_list("choices", flat=True):
        if all(earlier[name] == now[name] for name in READ_AS):
            if name := next((name for name in TERMS if earlier[name] != now[name]), None):
                raise Refusal(
                    f"This file is already imported with its {name} as “{earlier[name]}”, "
                    "and importing it again cannot change that."
                )
            return True
    return False


def _store(
    imported: Import, choices: Choices, language: str, gloss_language: str, by: Person
) -> Callable[[Any], Counter[words.Outcome]]:
    system = languages.writing_system(language, by=by)
    dialect = languages.dialect(choices.dialect) if choices.dialect else None
    texts = Texts(imported, system, dialect, choices.visibility, choices.split)
    if choices.kind == "sentences":
        return texts.sentences
    if choices.kind == "labelled":
        return partial(texts.labelled, task=choices.task)
    other = languages.writing_system(gloss_language, by=by)
    if not system.own or other.own:
        raise Refusal(
            f"This kind of file pairs the project's language ({by.project.language}) with a gloss language, "
            f"not {system.tag} with {other.tag}: check the languages given."
        )
    if choices.kind == "parallel":
        return partial(texts.pairs, other_system=other)
    return partial(
        words.add,
        writing_system=system,
        gloss_language=other.tag,
        source=imported.source,
        change=imported.change,
        visibility=choices.visibility,
    )


def _batches(items: Sequence[Item]) -> Iterator[list[Item]]:
    """The items in the file's order, except that those of one headword or sentence stay together."""
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(getattr(item, "headword", "") or getattr(item, "text", ""), []).append(item)
    ordered = list(groups.values())
    for start in range(0, len(ordered), BATCH):
        yield [item for group in ordered[start : start + BATCH] for item in group]
