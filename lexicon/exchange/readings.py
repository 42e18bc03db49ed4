"""Reading a file of any kind, and how what was read is then stored."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from lexicon.documents.parts import Field
from lexicon.exchange import ancestors, dictionary_files, texts
from lexicon.exchange.choices import Choices
from lexicon.exchange.entries import Entries
from lexicon.exchange.lines import Texts
from lexicon.exchange.models import Import
from lexicon.formats import grammars, reading, workbook
from lexicon.formats.dictionaries import File
from lexicon.formats.entries import Contents
from lexicon.formats.interlinear import files
from lexicon.formats.items import Skip
from lexicon.glossing import analysers
from lexicon.grammar import books
from lexicon.learned.models import Analyser
from workbench.errors import Refusal
from workbench.projects import languages, revisions
from workbench.projects.models import Person, Split, WritingSystem
from workbench.writing import tags

Progress = Callable[[str, float], None]


@dataclass
class Found:
    records: int
    store: Callable[[Import, Progress], Counter[str]]
    skipped: list[Skip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """`store` can add to them."""
    in_part: list[Skip] = field(default_factory=list)
    """Among `records`, those of which something could not be read."""
    columns: dict[str, Any] = field(default_factory=dict)
    """Of its `Import`."""
    attached: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    """The recordings and pictures that came with it, by hash."""


def read(file: File, choices: Choices, by: Person) -> Found:
    kinds = {
        "dictionary": _dictionary,
        "interlinear": _interlinear,
        "grammar": _grammar,
        "analyser": _analyser,
    }
    return kinds.get(choices.kind, _rows)(file, choices, by)


def _rows(file: File, choices: Choices, by: Person) -> Found:
    options = choices.for_reader(by.project)
    found = reading.read(file.data, file.name, options)
    ours = WritingSystem.objects.filter(own=True, tag=options.language).exists() or tags.same_language(
        options.language, by.project.language
    )
    foreign = (
        f"{tags.name(options.language)} is not the project's language: pretraining can mix this text in."
    )
    return Found(
        len(found.items),
        lambda imported, progress: texts.store(imported, found, choices, by, progress),
        found.skipped,
        [foreign] if choices.kind == "sentences" and choices.split == Split.TRAIN and not ours else [],
    )


def _dictionary(file: File, choices: Choices, by: Person) -> Found:
    options = choices.for_reader(by.project)
    contents: Contents = file.read(options, choices.markers)

    def store(imported: Import, progress: Progress) -> Counter[str]:
        _own(choices, by, "A dictionary's headwords are in")
        if choices.dialect:
            name = languages.dialect(choices.dialect).name
            for record in contents.entries:
                if name not in (field.text for field in record.entry.named("dialect")):
                    record.entry.fields.append(Field("dialect", name))
        dictionary_files.add_writing_systems(contents, by)
        replay = ancestors.replayer(file, contents.format, options, choices.markers, by)
        lines = contents.format in ("toolbox", "sheet") and not workbook.is_workbook(file.data)
        ends_mid_line = lines and not file.text(options).endswith("\n")
        outcomes = Entries(imported, replay, ends_mid_line).store(contents, progress)
        if found.attached:
            parts = (part for record in contents.entries for part in record.entry.walk())
            named = {field.file for part in parts for field in part.fields}
            found.attached = {digest: load for digest, load in found.attached.items() if digest in named}
        return outcomes

    found = Found(
        sum(record.records for record in contents.entries),
        store,
        contents.skipped,
        contents.notes,
        columns={"format": contents.format, "header": contents.header},
        attached=dictionary_files.attach_media(contents, file),
    )
    return found


def _interlinear(file: File, choices: Choices, by: Person) -> Found:
    format_, found = files.read(file.data, file.name, choices.for_reader(by.project), choices.markers)

    def store(imported: Import, progress: Progress) -> Counter[str]:
        outcomes = (storing := Texts(imported, format_, choices, by)).store(found.stories, progress)
        found.notes.extend(storing.notes)
        return outcomes

    unaligned = [
        Skip(skip.place, f"{skip.reason}; the sentence is imported, with those lines as they came")
        for skip in found.misaligned
    ]
    sentences = sum(len(story.phrases) for story in found.stories)
    return Found(sentences, store, found.skipped, found.notes, unaligned)


def _grammar(file: File, choices: Choices, by: Person) -> Found:
    book = grammars.read(file.data, file.name, choices.for_reader(by.project))

    def store(imported: Import, progress: Progress) -> Counter[str]:
        return books.store(
            book,
            name=file.name,
            source=imported.source,
            change=imported.change,
            visibility=choices.visibility,
            writing_system=_own(choices, by, "A grammar describes"),
            dialect=languages.dialect(choices.dialect) if choices.dialect else None,
            progress=progress,
        )

    return Found(len(book.sections), store, book.skipped, book.notes)


def _analyser(file: File, choices: Choices, by: Person) -> Found:
    description = analysers.check(file.data)

    def store(imported: Import, _: Progress) -> Counter[str]:
        system = _own(choices, by, "An analyser reads")
        replaces = Analyser.objects.filter(writing_system=system, status=Analyser.Status.ACCEPTED).exists()
        terms = {"source": imported.source, "visibility": choices.visibility}
        analyser = Analyser(name=imported.name, writing_system=system, content=file.data, **terms)
        revisions.add([analyser], imported.change)
        return Counter(["updated" if replaces else "added"])

    return Found(1, store, notes=[description])


def _own(choices: Choices, by: Person, what: str) -> WritingSystem:
    system = languages.writing_system(choices.for_reader(by.project).language, by=by)
    if not system.own:
        raise Refusal(
            f"{what} the project's language ({by.project.language}), "
            f"not {system.tag}: check the language given."
        )
    return system
