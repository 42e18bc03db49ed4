"""The start of a file, for a person to check before it is imported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lexicon.documents.reading import glosses, headword, senses
from lexicon.exchange.choices import Choices
from lexicon.exchange.dictionary_files import with_earlier_markers
from lexicon.formats import grammars, reading
from lexicon.formats.dictionaries import File
from lexicon.formats.interlinear import files
from lexicon.formats.interlinear.stories import ROLES, Tier
from lexicon.formats.items import Options, Preview
from lexicon.formats.toolbox import mapping
from lexicon.glossing import analysers
from workbench.projects.models import Project
from workbench.writing import tags

NAMES = {"lift": "LIFT", "toolbox": "Toolbox", "cldf": "CLDF"}


@dataclass(frozen=True)
class Shown:
    table: Preview
    notes: list[str] = field(default_factory=list)
    markers: Sequence[mapping.Marker | Tier] = ()
    targets: Mapping[str, str] = field(default_factory=dict)
    """What a marker can hold."""


def of(file: File, choices: Choices, project: Project) -> Shown:
    options = choices.for_reader(project)
    if choices.kind == "interlinear":
        return _interlinear(file, choices, options)
    if choices.kind == "grammar":
        book = grammars.read(file.data, file.name, options)
        starts = [[section.title, section.body[:200]] for section in book.sections[: reading.PREVIEW_ROWS]]
        sections = f"This grammar has {len(book.sections):,} sections."
        return Shown(Preview(starts, ["Section", "Start"], [], [], ""), [sections, *book.notes])
    if choices.kind == "analyser":
        return Shown(Preview([[analysers.check(file.data)]], ["Analyser"], [], [], ""))
    if choices.kind != "dictionary" or file.format(options) == "sheet":
        return Shown(reading.preview(file.data, file.name, options))
    choices = with_earlier_markers(file, choices, options)
    contents = file.read(options, choices.markers)
    rows = [
        [headword(entry).text, next((s.text("pos") for s in senses(entry)), ""), "; ".join(glosses(entry))]
        for entry in (record.entry for record in contents.entries[: reading.PREVIEW_ROWS])
    ]
    skipped = f", and {len(contents.skipped):,} records that will be skipped" if contents.skipped else ""
    return Shown(
        Preview(rows, ["Headword", "Part of speech", "Meaning"], [], [], ""),
        [
            f"This is a {NAMES[contents.format]} dictionary with {len(contents.entries):,} entries{skipped}.",
            *contents.notes,
        ],
        mapping.propose(file.text(options), options, choices.markers) if contents.format == "toolbox" else [],
        mapping.TARGETS,
    )


def _interlinear(file: File, choices: Choices, options: Options) -> Shown:
    format_, found = files.read(file.data, file.name, options, choices.markers)
    phrases = [phrase for story in found.stories for phrase in story.phrases]
    rows = [
        [
            phrase.text,
            " ".join(word.segments for word in phrase.words if word.morphs),
            " ".join(word.glosses for word in phrase.words),
            " / ".join(phrase.translations.values()),
        ]
        for phrase in phrases[: reading.PREVIEW_ROWS]
    ]
    glossed_in = ", ".join(sorted({tags.name(story.gloss_language) for story in found.stories}))
    notes = [
        f"{files.FORMATS[format_].label}, glossed in {glossed_in}. "
        f"Texts: {len(found.stories):,}. Sentences: {len(phrases):,}.",
        *found.notes,
    ]
    if found.misaligned:
        notes.append(
            f"Lines that cannot be aligned, and will be kept as they are: {len(found.misaligned):,}."
        )
    table = Preview(rows, ["Sentence", "Morphemes", "Glosses", "Translation"], [], [], "")
    return Shown(table, notes, found.tiers, ROLES)
