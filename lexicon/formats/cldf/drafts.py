"""A table being written: CLDF's own columns, and one more for each slot that its rows use."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from lexicon.formats import flat, languages, slots
from lexicon.formats.cldf import terms
from lexicon.formats.flat import Cells
from lexicon.formats.slots import Slot

FILES = {
    terms.ENTRIES: "entries.csv",
    terms.SENSES: "senses.csv",
    terms.EXAMPLES: "examples.csv",
    terms.FORMS: "forms.csv",
    terms.PARAMETERS: "parameters.csv",
    terms.LANGUAGES: "languages.csv",
    terms.MEDIA: "media.csv",
}
SEPARATOR = ";"
UNKNOWN = "?"


class Column(NamedTuple):
    """One that is not required is left out if no row fills it."""

    name: str
    term: str = ""
    required: bool = False
    target: str = ""
    listed: bool = False
    takes: tuple[Slot, ...] = ()
    """Slots without their languages. The column holds the first value of the commonest of them."""


class Names:
    """Hands out names that differ, in any letter case, and hold only what an ID or a column name can."""

    def __init__(self, *taken: str) -> None:
        self.counts = Counter(name.lower() for name in taken)

    def new(self, wanted: str, joiner: str = "-") -> str:
        name = stem = re.sub(rf"[^A-Za-z0-9_{joiner}]+", joiner, wanted).strip(joiner) or "x"
        while self.counts[name.lower()]:
            self.counts[stem.lower()] += 1
            name = f"{stem}{joiner}{self.counts[stem.lower()]}"
        self.counts[name.lower()] = 1
        return name


@dataclass
class Draft:
    component: str
    columns: list[Column]
    rows: list[tuple[dict[str, str], Cells]] = field(default_factory=list)
    ids: Names = field(default_factory=Names)
    bound: dict[str, Slot] = field(default_factory=dict)
    """The slot that each column holds, once the draft is settled."""

    def add(self, wanted: str, cells: Cells | None = None, **values: str) -> str:
        """Add a row, and return its ID."""
        key = self.ids.new(wanted)
        self.rows.append(({"ID": key, **values}, dict(cells or {})))
        return key

    def take(self, tags: tuple[str, ...]) -> None:
        """Fill the columns that take their text from the cells."""
        for column in self.columns:
            if column.takes and column.name not in self.bound:
                self._take(column, tags)

    def settle(self, tags: tuple[str, ...]) -> None:
        """Move every cell into a column."""
        self.take(tags)
        names = Names(*(column.name for column in self.columns), terms.STAND_IN)
        used = slots.in_order({slot for _, cells in self.rows for slot in cells}, tags)
        extra = {slot: names.new(_capitalised(slots.title(slot)), "_") for slot in used}
        for values, cells in self.rows:
            values |= {extra[slot]: flat.join(texts) for slot, texts in cells.items()}
        self.bound |= {name: slot for slot, name in extra.items()}
        self.columns += [*map(Column, extra.values()), Column(terms.STAND_IN)]
        filled = {name for values, _ in self.rows for name, value in values.items() if value}
        self.columns = [column for column in self.columns if column.required or column.name in filled]

    def write(self, out: IO[bytes]) -> None:
        with io.TextIOWrapper(out, "utf-8", newline="") as text:
            writer = csv.DictWriter(text, [column.name for column in self.columns], extrasaction="ignore")
            writer.writeheader()
            writer.writerows(values for values, _ in self.rows)

    def describe(self) -> dict[str, Any]:
        keys = [
            {
                "columnReference": [c.name],
                "reference": {"resource": FILES[c.target], "columnReference": ["ID"]},
            }
            for c in self.columns
            if c.target
        ]
        return {
            "url": FILES[self.component],
            "dc:conformsTo": terms.TERMS + self.component,
            "dc:extent": len(self.rows),
            "tableSchema": {
                "columns": [self._describe(column) for column in self.columns],
                "primaryKey": ["ID"],
                "foreignKeys": keys,
            },
        }

    def _describe(self, column: Column) -> dict[str, Any]:
        slot = self.bound.get(column.name)
        described = {
            "name": column.name,
            "datatype": "anyURI" if column.term == "downloadUrl" else "string",
            "propertyUrl": column.term and terms.TERMS + column.term,
            "required": column.required,
            "separator": column.listed and SEPARATOR,
            "lang": slot and languages.by_tag(slot.lang.lower()),
            "dc:description": slot and slots.title(slot),
        }
        return {name: value for name, value in described.items() if value}

    def _take(self, column: Column, tags: tuple[str, ...]) -> None:
        counts = Counter(
            slot for _, cells in self.rows for slot in cells if slot._replace(lang="") in column.takes
        )
        ranked = sorted(slots.in_order(counts, tags), key=lambda slot: -counts[slot])
        chosen = self.bound[column.name] = ranked[0] if ranked else column.takes[0]._replace(lang=tags[0])
        for values, cells in self.rows:
            if texts := cells.pop(chosen, None):
                values[column.name] = texts[0]
                if texts[1:]:
                    cells[chosen] = texts[1:]
            elif column.required:
                stand_in = next((cells[slot][0] for slot in ranked if slot in cells), UNKNOWN)
                values[column.name] = values[terms.STAND_IN] = stand_in


def _capitalised(title: str) -> str:
    return title[0].upper() + title[1:]
