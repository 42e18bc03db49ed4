"""Read a file of sentences, translations or labels, or show the start of one or of a dictionary's table."""

from itertools import islice

from lexicon.formats import kinds, tagged
from lexicon.formats.checks import item_fault, nothing_usable
from lexicon.formats.decoding import ENCODINGS
from lexicon.formats.items import Instruction, Item, Labelled, Options, Preview, Reading, Skip
from lexicon.formats.kinds import KINDS, TASKS
from lexicon.formats.layout import lay_out
from lexicon.formats.limits import MAX_BYTES, MAX_HEADWORD, MAX_LABEL, MAX_TEXT, MAX_UNPACKED_BYTES
from lexicon.formats.opening import open_file
from lexicon.formats.records import records
from lexicon.formats.table import Table
from workbench.errors import Refusal

__all__ = [
    "ENCODINGS",
    "KINDS",
    "MAX_BYTES",
    "MAX_HEADWORD",
    "MAX_LABEL",
    "MAX_TEXT",
    "MAX_UNPACKED_BYTES",
    "TASKS",
    "preview",
    "read",
]

PREVIEW_ROWS = 8
PREVIEW_CELL = 500


def read(data: bytes, name: str, options: Options) -> Reading:
    """Every record of the file, as an item or as a skip. A file with no usable record is refused."""
    kinds.check(options)
    if options.kind == "dictionary":
        raise ValueError("A dictionary's table is read by `sheets.reading`.")
    opened = open_file(data, name, options)
    if opened.fault:
        raise Refusal(opened.fault)
    reading = Reading()
    if isinstance(stream := opened.content, Table):
        layout = lay_out(stream, name, options)
        if layout.fault:
            raise Refusal(layout.fault)
        reading = Reading(skipped=layout.skipped + layout.doubts, gloss_language=layout.gloss_language)
        stream = (tagged.sentences if kinds.tags_words(options) else records)(layout, name, options)
    for record in stream:
        if isinstance(record, Skip):
            reading.skipped.append(record)
        elif fault := item_fault(record):
            reading.skipped.append(Skip(record.place, fault))
        else:
            reading.items.append(record)
    if not reading.items:
        raise nothing_usable(name, reading.skipped)
    reading.skipped += opened.skipped
    return reading


def preview(data: bytes, name: str, options: Options) -> Preview:
    """The first records, also of a file whose sheet or columns are still to be chosen."""
    kinds.check(options)
    opened = open_file(data, name, options)
    if not isinstance(table := opened.content, Table):
        items = (record for record in table if not isinstance(record, Skip))
        rows = [_shown(_cells(item)) for item in islice(items, PREVIEW_ROWS)]
        return Preview(
            rows, list(kinds.main_columns(options)) if kinds.instructs(options) else [], [], [], ""
        )
    layout = lay_out(table, name, options)
    rows = [_shown(row.cells, layout.width) for row in layout.body[:PREVIEW_ROWS]]
    header = _shown(layout.header, layout.width) if layout.header else []
    return Preview(rows, header, layout.names, opened.sheets, table.sheet)


def _cells(item: Item) -> list[str]:
    if isinstance(item, Labelled):
        return [" ".join(item.tokens), " ".join(item.tags)]
    return [item.prompt, item.text] if isinstance(item, Instruction) else [item.text]


def _shown(cells: list[str], width: int | None = None) -> list[str]:
    padded = (cells + [""] * (width or 0))[:width]
    return [cell[:PREVIEW_CELL].replace("\x00", "\ufffd") for cell in padded]
