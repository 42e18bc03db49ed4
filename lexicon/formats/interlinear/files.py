"""Any file of interlinear text: telling its format, reading it, and the writers."""

import io
import re
import zipfile
from collections.abc import Iterable, Mapping
from importlib import import_module
from types import ModuleType
from typing import IO, NamedTuple

from lexicon.documents.interlinear import Story
from lexicon.formats import archive, signatures
from lexicon.formats.decoding import decode
from lexicon.formats.interlinear.stories import Stories
from lexicon.formats.items import Options, Skip
from lexicon.formats.limits import MAX_BYTES
from workbench.errors import Refusal

XML = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*<")
ENDINGS = (".eaf", ".flextext", ".xml", ".txt", ".sfm", ".db", ".tbt", ".itx")


class Format(NamedTuple):
    label: str
    suffix: str


FORMATS = {
    "flextext": Format("FLEx text", ".flextext"),
    "elan": Format("ELAN", ".eaf"),
    "toolbox": Format("Toolbox", ".txt"),
    "backslash": Format("Backslash lines (\\t, \\m, \\g, \\l)", ".txt"),
    "latex": Format("LaTeX examples", ".tex"),
    "html": Format("HTML examples", ".html"),
}


def module(format_: str) -> ModuleType:
    """Imported when wanted, to keep every other command's start quick."""
    return import_module(f"lexicon.formats.interlinear.{format_}")


def format_of(data: bytes, name: str, options: Options) -> str:
    signatures.check_bytes(data, name)
    if XML.match(data):
        return "elan" if b"<ANNOTATION_DOCUMENT" in data[:100_000].replace(b"\0", b"") else "flextext"
    return "backslash" if module("backslash").fits(decode(data, name, options.encoding)) else "toolbox"


def read(data: bytes, name: str, options: Options, tiers: Mapping[str, str]) -> tuple[str, Stories]:
    """The file's format and texts. A zip can hold many files of one format."""
    if len(data) > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES // 10**6} MB: export fewer texts at a time.")
    if options.columns:
        raise Refusal("An interlinear text has no columns to name: leave --columns out.")
    if not archive.is_zip(data):
        format_ = format_of(data, name, options)
        return format_, module(format_).read(data, name, options, dict(tiers))
    members = archive.unzip(data, name)
    ending = next((end for end in ENDINGS if any(path.lower().endswith(end) for path in members)), None)
    if ending is None:
        raise Refusal(
            f"{name} holds no interlinear text: Kusanya looks for FLEx text, ELAN or Toolbox files."
        )
    found, formats = Stories(), set()
    for path in sorted(path for path in members if path.lower().endswith(ending)):
        formats.add(format_ := format_of(inner := members[path](), path, options))
        _add(found, module(format_).read(inner, path.rpartition("/")[2], options, dict(tiers)), path)
    if len(formats) > 1:
        raise Refusal(f"{name} holds texts in several formats: import one format at a time.")
    return formats.pop(), found


def _add(found: Stories, more: Stories, path: str) -> None:
    found.stories += more.stories
    found.skipped += [Skip(f"{path}, {skip.place}", skip.reason) for skip in more.skipped]
    found.misaligned += [Skip(f"{path}, {skip.place}", skip.reason) for skip in more.misaligned]
    found.tiers += [tier for tier in more.tiers if tier.marker not in {known.marker for known in found.tiers}]
    found.notes += [note for note in more.notes if note not in found.notes]


def write(format_: str, stories: Iterable[Story], out: IO[bytes], *, zipped: bool = False) -> None:
    """`zipped` gives each text a file of its own, as some formats need."""
    if not zipped:
        module(format_).write(stories, out)
        return
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive_:
        for number, story in enumerate(stories, 1):
            title = re.sub(r"[^\w.-]+", "-", story.title).strip("-.")[:60]
            module(format_).write([story], one := io.BytesIO())
            archive_.writestr(f"{number:03}-{title}{FORMATS[format_].suffix}", one.getvalue())
