"""The recordings and pictures beside a LIFT file. A link is only ever looked up among the files given."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePosixPath
from urllib.parse import unquote

from lexicon.documents.parts import Field
from lexicon.formats.lift.mapping import fits, kept
from lexicon.formats.xml.nodes import nfc

FOLDERS = {"audio": "audio", "picture": "pictures"}

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff\ufffe\uffff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_MAX_NAME_BYTES = 200


def find(
    fields: Iterable[Field], beside: Mapping[str, Callable[[], bytes]]
) -> dict[str, Callable[[], bytes]]:
    """Links were typed on Windows, so neither case nor the kind of slash counts."""
    folded = {path.casefold(): path for path in beside}
    found = {}
    for field in fields:
        folder = FOLDERS[field.name]
        links = [link.replace("\\", "/") for link in (field.text.strip(), nfc(unquote(field.text)))]
        names = [*links, *(link.rpartition("/")[2] for link in links)]
        for path in (path for name in names for path in (f"{folder}/{name}", name)):
            if match := path if path in beside else folded.get(path.casefold()):
                found[field.text] = beside[match]
                break
    return found


def safe_name(name: str) -> str:
    """A file's name that Windows, macOS and Linux all accept, and that is not hidden."""
    name = _UNSAFE.sub("_", name).strip(". ") or "_"
    if len(name.encode()) > _MAX_NAME_BYTES:
        name = name.encode()[: _MAX_NAME_BYTES - 50].decode(errors="ignore") + PurePosixPath(name).suffix[:10]
    return f"_{name}" if _DEVICE.match(name) or name == "__MACOSX" else name


class Shelf:
    """Gives each stored file its place in an export."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}
        """Each file's hash, by its path."""
        self._paths: dict[str, str] = {}
        self._links: dict[str, str] = {}

    def link(self, field: Field) -> str:
        """The field's own text, unless that is unsafe or names another file."""
        if not field.file or field.name not in FOLDERS:
            return field.text
        folder = FOLDERS[field.name]
        steps = field.text.replace("\\", "/").split("/")
        safe = all(step == safe_name(step) for step in steps) and (fits("href", field.text) or kept(field))
        path = "/".join(steps if steps[0] == folder and steps[1:] else [folder, *steps])
        if safe and self._claim(field.text, path, field.file):
            return field.text
        wanted = PurePosixPath(safe_name(re.sub(r"[%#\[\]]", "_", steps[-1])))
        name, number = wanted.name, 1
        while not self._claim(name, f"{folder}/{name}", field.file):
            number += 1
            name = f"{wanted.stem}-{field.file[:8]}{f'-{number}' if number > 2 else ''}{wanted.suffix}"
        return name

    def _claim(self, link: str, path: str, file: str) -> bool:
        """Paths that differ only in case are one file on Windows, and a path cannot be a folder too."""
        folded = path.casefold()
        folders = [str(parent) for parent in PurePosixPath(folded).parents]
        wanted = {folded: file} | dict.fromkeys(folders, "")
        if self._links.get(link, file) != file or any(self._paths.get(k, v) != v for k, v in wanted.items()):
            return False
        if folded not in self._paths:
            self.files[path] = file
        self._paths |= wanted
        self._links[link] = file
        return True
