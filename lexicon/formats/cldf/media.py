"""The recordings and pictures that a data set's MediaTable lists."""

import mimetypes
from collections.abc import Callable
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from lexicon.formats import archive
from lexicon.formats.cldf import terms
from lexicon.formats.cldf.dataset import Dataset, Record


class Medium(NamedTuple):
    field: str
    """audio, picture, or other."""
    name: str
    details: list[tuple[str, str]]
    read: Callable[[], bytes] | None


def media_of(dataset: Dataset) -> dict[str, Medium]:
    """By ID. No two have one name, since fields find their files by it."""

    @cache
    def unzipped(url: str) -> archive.Files:
        return archive.unzip(read(), url) if (read := dataset.file(url)) else {}

    found, names = {}, set()
    for record in dataset[terms.MEDIA].records:
        key, url, inside = record.get("id"), record.get("downloadUrl"), record.get("pathInZip")
        path = inside or ("" if url.startswith("data:") else unquote(url))
        name = record.get("name") or path.rpartition("/")[2] or key
        name = f"{key}-{name}" if name in names else name
        names.add(name)
        kind = record.get("mediaType") or mimetypes.guess_type(name)[0] or ""
        field = {"audio": "audio", "image": "picture"}.get(kind.partition("/")[0], "other")
        read = unzipped(url).get(inside) if inside else dataset.file(url)
        found[key] = Medium(field, name, [] if dataset.exported else _details(record), read)
    return found


def _details(record: Record) -> list[tuple[str, str]]:
    return [
        (column.name, cell)
        for column, cell in record.cells.items()
        if column.term not in ("id", "name") and not column.target and not cell.startswith("data:")
        if "\x00" not in cell
    ]
