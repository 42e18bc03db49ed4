"""A data set's tables, read only from the files that came with its metadata."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import unquote

from lexicon.formats import archive, slots
from lexicon.formats.cldf import metadata, terms
from lexicon.formats.cldf.rows import place, rows
from lexicon.formats.decoding import tidy
from lexicon.formats.items import Skip
from lexicon.formats.slots import Slot
from lexicon.formats.table import Row, quote
from workbench.errors import Refusal

Beside = Mapping[str, Callable[[], bytes]]

_REQUIRED = {
    terms.ENTRIES: ("id", "headword"),
    terms.SENSES: ("entryReference",),
    terms.FORMS: ("id", "form"),
}


class Column(NamedTuple):
    name: str
    term: str = ""
    lang: str = ""
    separator: str = ""
    null: tuple[str, ...] = ()
    target: str = ""
    """The component whose rows it refers to."""
    slot: Slot | None = None
    """What it holds, in a data set that Kusanya wrote."""

    def values(self, cell: str) -> list[str]:
        """The items of a list, or the whole cell."""
        items = cell.split(self.separator) if self.separator else [cell]
        return [item for item in map(str.strip, items) if item]


class Record(NamedTuple):
    place: str
    cells: dict[Column, str]
    """Only the filled ones."""

    def get(self, term: str) -> str:
        return next((cell for column, cell in self.cells.items() if column.term == term), "")

    def named(self, name: str) -> str:
        return next((cell for column, cell in self.cells.items() if column.name == name), "")

    def refers_to(self, component: str) -> list[str]:
        return [
            value
            for column, cell in self.cells.items()
            if column.target == component
            for value in column.values(cell)
        ]


@dataclass
class Table:
    url: str = ""
    records: list[Record] = field(default_factory=list)
    broken: list[Skip] = field(default_factory=list)

    @cached_property
    def by_id(self) -> dict[str, Record]:
        return {key: record for record in reversed(self.records) if (key := record.get("id"))}


class Dataset:
    def __init__(self, data: bytes, name: str, beside: Beside, encoding: str) -> None:
        self.name, self.beside, self.encoding = name, beside, encoding
        self.metadata: metadata.Metadata = metadata.parse(data, name, metadata.Metadata)
        self.described = {metadata.term(table.conforms_to): table for table in self.metadata.tables[::-1]}
        self.exported = self.metadata.exported
        self.tables: dict[str, Table] = {}

    def __getitem__(self, component: str) -> Table:
        """Empty if the metadata describes no such table."""
        if component not in self.tables:
            described = self.described.get(component)
            self.tables[component] = self._load(described, component) if described else Table()
        return self.tables[component]

    def file(self, url: str) -> Callable[[], bytes] | None:
        """A URL is only ever a key of `beside`, so it cannot lead anywhere else."""
        path = url.removeprefix("file:///").removeprefix("./")
        return self.beside.get(tidy(unquote(path))) or self.beside.get(tidy(path))

    def unread(self) -> list[str]:
        read = {table.url for table in self.tables.values()}
        # Kusanya's parameters only repeat the glosses of its forms.
        read |= {self[terms.PARAMETERS].url} if self.exported else set()
        return [table.url for table in self.metadata.tables if table.url not in read]

    def _bytes(self, url: str) -> bytes:
        if plain := self.file(url):
            return plain()
        if (zipped := self.file(f"{url}.zip")) and (inside := archive.unzip(zipped(), f"{url}.zip")):
            return next(iter(inside.values()))()
        raise Refusal(
            f"{self.name} describes {quote(url, 100)}, which did not come with it: "
            "give the data set's whole folder, or a zip of it."
        )

    def _load(self, described: metadata.Table, component: str) -> Table:
        url, dialect = described.url, described.dialect or self.metadata.dialect or metadata.Dialect()
        found = rows(self._bytes(url), url, dialect, self.encoding)
        count = int(dialect.header) if dialect.header_row_count is None else dialect.header_row_count
        headers = [row.cells for row in islice(found, max(count, 0)) if isinstance(row, Row)]
        columns = self._columns(described, headers[0] if headers else None)
        for term in _REQUIRED.get(component, ("id",)):
            if not any(column.term == term for column in columns):
                raise Refusal(
                    f"{url} has no column that {self.name} describes as its {term}: "
                    "make the table's header and separator agree with the metadata."
                )
        table = Table(url)
        for row in found:
            if isinstance(row, Skip):
                table.broken.append(row)
            elif len(row.cells) < len(columns) or any(row.cells[len(columns) :]):
                reason = f"it has {len(row.cells)} cells where the table has {len(columns)}"
                table.broken.append(Skip(place(url, row.number), reason))
            else:
                pairs = zip(columns, row.cells, strict=False)
                cells = {column: cell for column, cell in pairs if cell and cell not in column.null}
                table.records.append(Record(place(url, row.number), cells))
        return table

    def _columns(self, described: metadata.Table, header: list[str] | None) -> list[Column]:
        schema = described.table_schema
        if isinstance(schema, str):
            schema = metadata.parse(self._bytes(schema), schema, metadata.Schema)
        assert isinstance(schema, metadata.Schema)
        stated = [column for column in schema.columns if not column.virtual]
        columns = [self._column(column, schema, described) for column in stated]
        if header is None:
            return columns
        by_title: dict[str, Column] = {}
        for spec, column in zip(stated, columns, strict=True):
            by_title |= {tidy(title).casefold(): column for title in metadata.listed(spec.titles)}
        by_title |= {column.name.casefold(): column for column in columns}
        exact = {column.name: column for column in columns}
        found: dict[Column, None] = {}
        for number, title in enumerate(header, start=1):
            column = exact.get(title) or by_title.get(title.casefold()) or Column(title.replace("\x00", ""))
            found[column if title and column not in found else Column(f"column {number}")] = None
        return list(found)

    def _column(self, spec: metadata.Column, schema: metadata.Schema, described: metadata.Table) -> Column:
        def inherited(name: str) -> Any:
            values = (getattr(level, name) for level in (spec, schema, described, self.metadata))
            return next((value for value in values if value is not None), "")

        name = tidy(spec.name or next(iter(metadata.listed(spec.titles)), ""))
        term = metadata.term(spec.property_url)
        components = {table.url: component for component, table in self.described.items()}
        keys = (key for key in schema.foreign_keys if metadata.listed(key.column_reference) == [spec.name])
        target = next((components.get(key.reference.resource, "") for key in keys), "")
        target = target or terms.REFERENCES.get(term, "")
        return Column(
            name,
            term,
            lang="" if inherited("lang") == "und" else inherited("lang"),
            separator=inherited("separator"),
            null=tuple(metadata.listed(inherited("null"))),
            target=target if target in self.described else "",
            slot=slots.parse(str(spec.description)) if self.exported else None,
        )
