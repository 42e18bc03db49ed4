"""Read a CLDF Dictionary or Wordlist, whether or not it would pass validation."""

from collections.abc import Iterator

from lexicon.documents.vocabulary import MEDIA as MEDIA_FIELDS
from lexicon.formats import flat, languages
from lexicon.formats.checks import is_blank, nothing_usable
from lexicon.formats.cldf import terms, varieties
from lexicon.formats.cldf.cells import Reader
from lexicon.formats.cldf.dataset import Beside, Dataset, Record
from lexicon.formats.cldf.metadata import is_metadata
from lexicon.formats.cldf.terms import ENTRIES, EXAMPLES, FORMS, MEDIA, SENSES
from lexicon.formats.entries import Contents, Incoming
from lexicon.formats.flat import Cells, Line
from lexicon.formats.items import Options, Skip
from lexicon.formats.slots import ID, STAMP, Slot
from lexicon.formats.table import quote
from workbench.errors import Refusal

__all__ = ["is_metadata", "read"]

_LISTED = 20


def read(data: bytes, name: str, beside: Beside, options: Options) -> Contents:
    dataset = Dataset(data, name, beside, options.encoding)
    main = next((component for component in (ENTRIES, FORMS) if component in dataset.described), "")
    if not main:
        raise Refusal(f"{name} describes no table of entries or forms: choose a CLDF Dictionary or Wordlist.")
    return _Import(dataset, main, options).contents()


class _Import:
    def __init__(self, dataset: Dataset, main: str, options: Options) -> None:
        self.dataset, self.main, self.options = dataset, main, options
        self.table = dataset[main]
        self.language = varieties.choose(dataset, self.table, options.language)
        self.reader = Reader(dataset, options)
        self.senses: dict[str, list[Record]] = {}
        for record in dataset[SENSES].records:
            self.senses.setdefault(record.get("entryReference"), []).append(record)
        self.dropped: dict[str, str] = {}
        """Why a row of another table than the main one was left out, by its place."""

    def contents(self) -> Contents:
        contents = Contents("cldf", skipped=list(self.table.broken))
        groups: dict[str, list[tuple[Record, list[Line]]]] = {}
        for record in self.table.records:
            if isinstance(lines := self._lines(record), str):
                contents.skipped.append(Skip(record.place, lines))
            else:
                key = (self.dataset.exported and record.named(terms.MAIN_ENTRY)) or record.get("id")
                groups.setdefault(key, []).append((record, lines))
        if not groups:
            raise nothing_usable(self.dataset.name, contents.skipped)
        details = {medium.name: medium.details for medium in self.reader.media.values()}
        for key, group in groups.items():
            entry = flat.assemble([line for _, lines in group for line in lines], key)
            for field in (field for part in entry.walk() for field in part.named(*MEDIA_FIELDS)):
                field.details = list(details.get(field.text, ()))
            first = group[0][0]
            stamp = first.named(STAMP) if self.dataset.exported else ""
            contents.entries.append(Incoming(first.place, entry, key, stamp, len(group)))
        used = [medium for key, medium in self.reader.media.items() if (MEDIA, key) in self.reader.used]
        contents.media = {m.name: m.read for m in used if m.read and m.field in MEDIA_FIELDS}
        contents.notes = list(self._notes(absent=len(used) - len(contents.media)))
        return contents

    def _lines(self, record: Record) -> list[Line] | str:
        """The lines that a row of the main table makes, or why it makes none."""
        key = record.get("id")
        if not key:
            return "it has no ID"
        if (first := self.table.by_id[key]) is not record:
            return f"it repeats the ID {quote(key)} of {first.place}"
        if (language := record.get("languageReference")) not in ("", self.language):
            return f"it is in another language, {quote(language)}"
        if is_blank(record.get("headword") or record.get("form")):
            return "it has no headword"
        cells = self.reader.cells(record, self.main)
        if fault := flat.fault(cells | {Slot("", ID): [key, record.named(STAMP)]}):
            return fault
        exported = self.dataset.exported
        subentry = record.named(terms.SUBENTRY) if exported else ""
        head, shared = _parted(cells)
        senses = [(sense, self._checked(sense, SENSES)) for sense in self.senses.pop(key, ())]
        kept = [(sense, own) for sense, own in senses if own is not None] or [(record, {})]
        examples = self.reader.linked(record, self.main, EXAMPLES)
        lines = []
        for count, (sense, own) in enumerate(kept, start=1):
            more, meaning = _parted(own)
            if sense is not record:
                examples += self.reader.linked(sense, SENSES, EXAMPLES)
            meaning = _merged(shared, meaning, *self._examples(examples))
            number = sense.named(terms.SENSE) if exported else str(count) if meaning else ""
            lines.append(Line(_merged(head, more), meaning, number, subentry))
            # The entry's part of speech holds for every sense; its pictures and examples go to the first.
            shared, examples = {slot: values for slot, values in shared.items() if slot.name == "pos"}, []
        return lines

    def _examples(self, keys: list[str]) -> Iterator[Cells]:
        for number, key in enumerate(dict.fromkeys(keys), start=1):
            cells = self._checked(self.dataset[EXAMPLES].by_id[key], EXAMPLES) or {}
            yield {
                slot._replace(path=(("example", number), *slot.path[1:])) if slot.path else slot: values
                for slot, values in cells.items()
            }

    def _checked(self, record: Record, component: str) -> Cells | None:
        cells = self.reader.cells(record, component)
        if fault := flat.fault(cells):
            self.dropped[record.place] = fault
            return None
        return cells

    def _notes(self, absent: int) -> Iterator[str]:
        dataset = self.dataset
        tag = varieties.tag_of(dataset, self.language)
        if tag and not languages.closest(tag, [self.options.language]):
            yield f"The data set gives its language as {tag}, and was read as {self.options.language}."
        broken = [
            skip for table in dataset.tables.values() if table is not self.table for skip in table.broken
        ]
        broken += [Skip(*pair) for pair in self.dropped.items()]
        yield from (skip.note for skip in broken[:_LISTED])
        if broken[_LISTED:]:
            yield f"More broken rows of those tables were left out: {len(broken) - _LISTED:,}."
        orphans = {SENSES: [record for records in self.senses.values() for record in records]}
        for component in (EXAMPLES, MEDIA):
            table = dataset[component]
            orphans[component] = [
                record
                for record in table.records
                if (component, record.get("id")) not in self.reader.used
                or table.by_id[record.get("id")] is not record
            ]
        for component, records in orphans.items():
            if records:
                yield (
                    f"Rows of {dataset[component].url} that belong to no entry that was read were left out: "
                    f"{len(records):,}, such as {records[0].place}."
                )
        for url, count in self.reader.dangling.items():
            yield f"References to rows that {url} does not have: {count:,}."
        if absent:
            yield f"Media files that are named but were not brought in, as no link is followed: {absent:,}."
        if unread := dataset.unread():
            yield f"Tables that were not read: {', '.join(map(quote, unread))}."


def _parted(cells: Cells) -> tuple[Cells, Cells]:
    """The entry's cells, and the sense's."""
    head = {slot: values for slot, values in cells.items() if slot.owner == "entry"}
    return head, {slot: values for slot, values in cells.items() if slot not in head}


def _merged(*several: Cells) -> Cells:
    merged: Cells = {}
    for cells in several:
        for slot, values in cells.items():
            merged[slot] = merged.get(slot, []) + values
    return merged
