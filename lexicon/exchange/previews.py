"""The start of a file, for a person to check before it is imported."""

from dataclasses import dataclass, field

from lexicon.documents.reading import glosses, headword, senses
from lexicon.exchange.choices import Choices
from lexicon.exchange.dictionary_files import with_earlier_markers
from lexicon.formats import reading
from lexicon.formats.dictionaries import File
from lexicon.formats.items import Preview
from lexicon.formats.toolbox import mapping
from workbench.projects.models import Project

NAMES = {"lift": "LIFT", "toolbox": "Toolbox", "cldf": "CLDF"}


@dataclass(frozen=True)
class Shown:
    table: Preview
    notes: list[str] = field(default_factory=list)
    markers: list[mapping.Marker] = field(default_factory=list)


def of(file: File, choices: Choices, project: Project) -> Shown:
    options = choices.for_reader(project)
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
    )
