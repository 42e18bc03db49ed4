"""A file's translations, as text or as a table. A line with none is blank, so that the rest stay in step."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePath

from lexicon.formats.sheets import grids
from lexicon.formats.sheets.guarding import guard
from training.translating import batches
from training.translating.models import Batch
from training.translating.results import WORD_BY_WORD
from workbench.projects import audit
from workbench.projects.models import Person


def take(batch: Batch, *, as_table: bool, by: Person) -> tuple[str, bytes]:
    """Its name, which says how it was made, and its content."""
    batches.require_usable(batch, by=by)
    mark = "word-by-word" if batch.items.filter(made_by=WORD_BY_WORD).exists() else "machine"
    name = f"{PurePath(batch.name).stem}.{batch.target.tag}.{mark}.{'csv' if as_table else 'txt'}"
    audit.record(by, "downloaded", batch)
    if as_table:
        header, *rows = _table(batch)
        grids.write("csv", [*map(guard, header)], rows, out := BytesIO())
        return name, out.getvalue()
    return name, "".join(f"{line}\n" for line in batch.items.values_list("translation", flat=True)).encode()


def _table(batch: Batch) -> Iterator[list[str]]:
    items = list(batch.items.all())
    rows = [[item.text] if batch.header is None else item.cells or [] for item in items]
    header = ["text"] if batch.header is None else batch.header
    blanks = [""] * max(map(len, [header, *rows]))
    added = [f"machine translation ({batch.target.tag})", "made by", "why there is none"]
    yield [*header, *blanks[len(header) :], *added]
    for cells, item in zip(rows, items, strict=True):
        waiting = "Not translated yet." if item.text and not item.translation else ""
        yield [*cells, *blanks[len(cells) :], item.translation, item.made_by, item.error or waiting]
