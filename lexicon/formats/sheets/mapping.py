"""Where in an entry each column of a sheet goes."""

from dataclasses import dataclass, field

from lexicon.documents.vocabulary import FIELDS
from lexicon.formats import languages, slots
from lexicon.formats.headers import SLOTS, column_of, is_exported
from lexicon.formats.items import Options
from lexicon.formats.kinds import PASS
from lexicon.formats.layout import Layout
from lexicon.formats.slots import SENSE_NUMBER, STAMP, SUBENTRY_NUMBER, Slot


@dataclass
class Plan:
    exported: bool
    """Whether Kusanya wrote the sheet, so that its cells are guarded and can hold several values."""
    slots: dict[int, Slot] = field(default_factory=dict)
    marks: dict[str, int] = field(default_factory=dict)
    """The positions of the id and of Kusanya's own columns."""


def plan(layout: Layout, options: Options) -> Plan:
    found = Plan(is_exported(layout.header))
    counts = {"example": 0, "variant": 0, "pronunciation": 0}
    for position, name in enumerate(layout.names):
        title = "".join(layout.header[position : position + 1]).replace("\x00", "")
        spelt = slots.parse(title) if found.exported else None
        if name == PASS:
            continue
        if name == "id":
            found.marks[name] = position
        elif name == "other" and title.casefold() in (STAMP, SENSE_NUMBER, SUBENTRY_NUMBER):
            found.marks[title.casefold()] = position
        elif spelt and name in (column_of(spelt), "other"):
            found.slots[position] = spelt._replace(lang=_spelling(spelt.lang, options))
        elif name == "other":
            found.slots[position] = Slot("sense", "other", title or f"column {position + 1}")
        else:
            slot = SLOTS[name]
            if name in counts:
                counts[name] += 1
            # A translation or a recording belongs to the example or pronunciation on its left.
            path = tuple((kind, counts[kind] or 1) for kind, _ in slot.path)
            language = _language(slot, layout.headings[position].language, options)
            found.slots[position] = slot._replace(lang=language, path=path)
    return found


def _language(slot: Slot, named: str, options: Options) -> str:
    match FIELDS[slot.name].language:
        case "own":
            return options.language
        case "gloss":
            # A header that names the language itself is wrong about a gloss, and may be right about a note.
            fits = named and (named != options.language or slot.name in ("definition", "note"))
            return named if fits else options.gloss_language
    return ""


def _spelling(tag: str, options: Options) -> str:
    """A tag as it was before someone changed the header's letter case or spacing."""
    if tag[:1].islower() and " " not in tag:
        return tag
    tag = tag.replace(" ", "-").lower()
    ours = (options.language, *options.gloss_languages)
    return next((own for own in ours if own.lower() == tag), languages.by_tag(tag) or tag)
