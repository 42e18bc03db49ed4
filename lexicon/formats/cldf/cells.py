"""What each cell of a data set's row says about an entry."""

import re
from collections import Counter
from collections.abc import Iterator

from lexicon.formats import flat, languages
from lexicon.formats.cldf import terms
from lexicon.formats.cldf.dataset import Column, Dataset, Record
from lexicon.formats.cldf.media import media_of
from lexicon.formats.cldf.terms import ENTRIES, EXAMPLE, EXAMPLES, FORMS, MEDIA, PARAMETERS, SENSES
from lexicon.formats.cldf.varieties import tag_of
from lexicon.formats.flat import Cells
from lexicon.formats.items import Options
from lexicon.formats.slots import ID, REF, STAMP, Slot

_TEXTS = {
    "headword": Slot("entry", "lexeme"),
    "form": Slot("entry", "lexeme"),
    "partOfSpeech": Slot("sense", "pos"),
    "primaryText": Slot("sense", "form", path=EXAMPLE),
    "translatedText": Slot("sense", "translation", path=EXAMPLE),
}
_STRUCTURE = (terms.MAIN_ENTRY, terms.SUBENTRY, terms.SENSE, terms.STAND_IN, STAMP)
_TRANSLATION = re.compile("translat|gloss|meaning", re.IGNORECASE)


class Reader:
    def __init__(self, dataset: Dataset, options: Options) -> None:
        self.dataset, self.options = dataset, options
        self.media = media_of(dataset)
        self.dangling: Counter[str] = Counter()
        """For each table, how many references to it lead to no row."""
        self.used: set[tuple[str, str]] = set()
        """The component and ID of each row that another has referred to."""
        self._owned: dict[tuple[str, str, str], list[str]] = {}
        for component in (EXAMPLES, MEDIA):
            for record in dataset[component].records:
                for owner in {ENTRIES, FORMS, SENSES, EXAMPLES} - {component}:
                    for key in record.refers_to(owner):
                        self._owned.setdefault((owner, key, component), []).append(record.get("id"))

    def cells(self, record: Record, component: str) -> Cells:
        """All that a row says, apart from its examples."""
        here = Slot("entry" if component == ENTRIES else "sense", "other")
        here = here._replace(path=EXAMPLE if component == EXAMPLES else ())
        cells: Cells = {}
        for column, cell in record.cells.items():
            for slot, value in self._said(record, component, column, cell, here):
                cells.setdefault(slot, []).append(value)
        media = self.linked(record, component, MEDIA)
        if self.dataset.exported:
            return cells
        for key in media:
            cells.setdefault(_medium_slot(self.media[key].field, here), []).append(self.media[key].name)
        if component in (SENSES, EXAMPLES) and (key := record.get("id")):
            cells[here._replace(name=ID)] = [key]
        return cells

    def linked(self, record: Record, component: str, target: str) -> list[str]:
        """The IDs of a row's examples or media, whichever side makes the link."""
        keys = record.refers_to(target) + self._owned.get((component, record.get("id"), target), [])
        return [key for key in dict.fromkeys(keys) if self._follow(target, key)]

    def _follow(self, target: str, key: str) -> Record | None:
        if found := self.dataset[target].by_id.get(key):
            self.used.add((target, key))
        else:
            self.dangling[self.dataset[target].url] += 1
        return found

    def _said(
        self, record: Record, component: str, column: Column, cell: str, here: Slot
    ) -> Iterator[tuple[Slot, str]]:
        if column.slot and not column.term:
            yield from ((column.slot, value) for value in flat.split(cell))
        elif column.slot:
            if column.term == "translatedText" or cell != record.named(terms.STAND_IN):
                yield column.slot, cell
        elif self.dataset.exported and (column.term or column.target or column.name in _STRUCTURE):
            return  # For other programs, it repeats what the columns with slots hold.
        elif column.term == "parameterReference" and component == FORMS:
            yield from self._meanings(column, cell)
        elif _is_link(column, component):
            return
        elif column.target in (ENTRIES, SENSES, FORMS):
            for key in column.values(cell):
                found = self._follow(column.target, key)
                text = found and (found.get("headword") or found.get("form") or found.get("description"))
                yield here._replace(name="relation", type=column.name), text or key
                yield here._replace(name=REF, type=column.name), key if found else ""
        else:
            slot = self._slot(record, component, column, here)
            listed = slot.name in ("gloss", "pos")
            yield from ((slot, value) for value in (column.values(cell) if listed else [cell]))

    def _slot(self, record: Record, component: str, column: Column, here: Slot) -> Slot:
        slot, glossed_in = _TEXTS.get(column.term), self._tag(column.lang) or self.options.gloss_language
        if slot and (slot.path == EXAMPLE) == (component == EXAMPLES):
            if slot.name == "translation":
                meta = tag_of(self.dataset, record.get("metaLanguageReference"))
                return slot._replace(lang=self._tag(meta) or glossed_in)
            return slot if slot.name == "pos" else slot._replace(lang=self.options.language)
        if column.term == "comment":
            return here._replace(name="note", lang=glossed_in)
        translates = not column.term and column.lang and _TRANSLATION.search(column.name)
        if component in (SENSES, FORMS) and (column.term == "description" or translates):
            return Slot("sense", "gloss", lang=glossed_in)
        if component == EXAMPLES and translates:
            return here._replace(name="translation", lang=glossed_in)
        return here._replace(type=column.name, lang=self._tag(column.lang))

    def _meanings(self, column: Column, cell: str) -> Iterator[tuple[Slot, str]]:
        """A Wordlist's gloss is the name of its parameter."""
        for key in column.values(cell):
            found = self._follow(PARAMETERS, key) if column.target else None
            if not (found and found.get("name")):
                yield Slot("sense", "gloss", lang=self.options.gloss_language), key
            for own, text in found.cells.items() if found else ():
                name = {"name": "gloss", "description": "definition"}.get(own.term)
                if name:
                    yield Slot("sense", name, lang=self._tag(own.lang) or self.options.gloss_language), text
                else:
                    label = column.name if own.term == "id" else own.name
                    yield Slot("sense", "other", label, self._tag(own.lang)), text

    def _tag(self, tag: str) -> str:
        """The project's spelling of a tag that is its own, such as `fr` for `fra`."""
        ours = {own.lower(): own for own in (self.options.language, *self.options.gloss_languages)}
        return ours.get(tag.lower()) or (len(tag) < 4 and languages.by_tag(tag.lower())) or tag


def _is_link(column: Column, component: str) -> bool:
    """Whether a column only identifies its row or ties it to others."""
    return (
        column.term in ("id", "languageReference", "metaLanguageReference")
        or column.target == MEDIA
        or (column.target == EXAMPLES and component != EXAMPLES)
        or (component == SENSES and column.term == "entryReference")
        or (component == EXAMPLES and column.target in (ENTRIES, SENSES, FORMS))
    )


def _medium_slot(field: str, here: Slot) -> Slot:
    if field == "picture":
        return Slot("sense", field)
    if field == "audio":
        return here._replace(name=field) if here.path else Slot("entry", field, path=(("pronunciation", 1),))
    return here._replace(type="media")
