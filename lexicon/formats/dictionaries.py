"""Any dictionary file: finding it in its zip or folder, telling its format, reading it, and the writers."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, Self

from lexicon.formats import archive, workbook
from lexicon.formats.cldf import reading as cldf
from lexicon.formats.decoding import decode
from lexicon.formats.entries import Contents, Outgoing, Publication
from lexicon.formats.items import Options
from lexicon.formats.lift import reading as lift
from lexicon.formats.limits import MAX_BYTES
from lexicon.formats.sheets import reading as sheets
from lexicon.formats.toolbox import reading as toolbox
from workbench.errors import Refusal

OFFICE = ("[Content_Types].xml", "mimetype")
LIKELIEST_FIRST = (
    (".lift",),
    ("metadata.json",),
    (".sfm", ".db", ".lex", ".dic", ".mdf"),
    (".xlsx", ".csv", ".tsv", ".txt"),
)
MARKER = re.compile(rb"(\A|[\r\n\xbf\xfe\xff])\0?\\\0?\w")
"""A line that starts with a backslash, in UTF-8, UTF-16 or a code page."""
COMPANIONS = ("audio", "pictures", "WritingSystems")


@dataclass(frozen=True)
class File:
    """A dictionary's main file, with those that came beside it."""

    data: bytes
    name: str
    beside: Mapping[str, Callable[[], bytes]] = field(default_factory=dict)

    @classmethod
    def of(cls, data: bytes, name: str) -> Self:
        if len(data) > MAX_BYTES:
            raise Refusal(
                f"{name} is larger than {MAX_BYTES // 10**6} MB: unpack it and import the folder by command."
            )
        if archive.is_zip(data) and (files := archive.unzip(data, name)).keys().isdisjoint(OFFICE):
            return cls.among(files, name)
        return cls(data, name)

    @classmethod
    def among(cls, files: archive.Files, name: str) -> Self:
        for endings in LIKELIEST_FIRST:
            if not (paths := [PurePosixPath(path) for path in files if path.lower().endswith(endings)]):
                continue
            depth = min(len(path.parts) for path in paths)
            main, *others = (path for path in paths if len(path.parts) == depth)
            if others:
                raise Refusal(
                    f"{name} holds several dictionaries ({main.name}, {others[0].name}): give one at a time."
                )
            folder = str(main).removesuffix(main.name)
            beside = {
                path.removeprefix(folder): load for path, load in files.items() if path.startswith(folder)
            }
            return cls(beside.pop(main.name)(), main.name, beside)
        raise Refusal(f"{name} holds no dictionary: Kusanya looks for LIFT, CLDF, Toolbox or a sheet.")

    def at(self, path: Path) -> "File":
        """A lone LIFT or CLDF file on disk, with the files next to it that belong to it."""
        if self.beside or not (lift.is_lift(self.data) or cldf.is_metadata(self.data)):
            return self
        neighbours = [*path.parent.glob("*.csv"), path.with_suffix(".lift-ranges")]
        beside: archive.Files = {
            f.name: f.read_bytes for f in neighbours if f.is_file() and not f.is_symlink()
        }
        for name in COMPANIONS:
            if (folder := path.parent / name).is_dir() and not folder.is_symlink():
                beside |= {f"{name}/{inner}": load for inner, load in archive.folder(folder).items()}
        return File(self.data, self.name, beside)

    def format(self, options: Options) -> str:
        if lift.is_lift(self.data):
            return "lift"
        if cldf.is_metadata(self.data):
            return "cldf"
        marked = MARKER.search(self.data, endpos=20_000) and not workbook.is_workbook(self.data)
        return "toolbox" if marked and toolbox.is_toolbox(self.text(options)) else "sheet"

    def text(self, options: Options) -> str:
        return decode(self.data, self.name, options.encoding)

    def read(self, options: Options, markers: Mapping[str, str]) -> Contents:
        format_ = self.format(options)
        if options.columns and format_ != "sheet":
            raise Refusal(f"{self.name} is not a sheet, and has no columns to name: leave --columns out.")
        if markers and format_ != "toolbox":
            raise Refusal(
                f"{self.name} is not a Toolbox file, and has no markers to map: leave --marker out."
            )
        match format_:
            case "lift":
                return lift.read(self.data, self.name, self.beside)
            case "cldf":
                return cldf.read(self.data, self.name, self.beside, options)
            case "toolbox":
                return toolbox.read(self.text(options), self.name, options, markers)
        if self.data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<?xml"):
            raise Refusal(f"{self.name} is XML, but not a LIFT dictionary: give the file that ends in .lift.")
        return sheets.read(self.data, self.name, options)


class Writer(NamedTuple):
    label: str
    family: str
    """The `Contents.format` that reads it back."""
    suffix: str
    function: str

    def write(self, entries: Iterable[Outgoing], publication: Publication, out: IO[bytes]) -> None:
        # Imported when wanted, to keep every other command's start quick.
        module = import_module(
            f"lexicon.formats.{'sheets' if self.family == 'sheet' else self.family}.writing"
        )
        getattr(module, self.function)(entries, publication, out)


WRITERS = {
    "lift-zip": Writer("LIFT with recordings and pictures, for FLEx (zip)", "lift", ".zip", "write_zip"),
    "lift": Writer("LIFT, one file", "lift", ".lift", "write"),
    "toolbox": Writer("Toolbox (MDF)", "toolbox", ".sfm", "write"),
    "cldf": Writer("CLDF Dictionary (zip)", "cldf", ".zip", "write_dictionary"),
    "cldf-wordlist": Writer("CLDF Wordlist (zip)", "cldf", ".zip", "write_wordlist"),
    "xlsx": Writer("Excel", "sheet", ".xlsx", "write_xlsx"),
    "csv": Writer("CSV", "sheet", ".csv", "write_csv"),
    "tsv": Writer("TSV", "sheet", ".tsv", "write_tsv"),
}
