"""Write LIFT 0.13, as one file or as the zipped folder that FieldWorks and The Combine import."""

import shutil
import zipfile
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from operator import attrgetter
from typing import IO
from urllib.parse import quote

from lexicon.documents.parts import Field
from lexicon.formats.entries import Outgoing, Publication
from lexicon.formats.lift import header, mapping
from lexicon.formats.lift.entry_writer import elements
from lexicon.formats.lift.field_writer import Setting
from lexicon.formats.lift.media import Shelf, safe_name
from lexicon.formats.xml.nodes import Node, build, serialise

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
_text = attrgetter("text")


def write(entries: Iterable[Outgoing], publication: Publication, out: IO[bytes]) -> None:
    _write(entries, publication, header.inline(_header(publication)), _text, out)


def write_zip(entries: Iterable[Outgoing], publication: Publication, out: IO[bytes]) -> None:
    name = safe_name(publication.name)
    linking, ranges = header.split(_header(publication), quote(f"{name}.lift-ranges"))
    shelf = Shelf()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        with _member(archive, f"{name}/{name}.lift") as member:
            _write(entries, publication, linking, shelf.link if publication.open_media else _text, member)
        with _member(archive, f"{name}/{name}.lift-ranges") as member:
            member.write(_DECLARATION + serialise(build(ranges)))
        for tag, ldml in {safe_name(tag): ldml for tag, ldml in publication.ldml.items()}.items():
            with _member(archive, f"{name}/WritingSystems/{tag}.ldml") as member:
                member.write(ldml)
        if publication.open_media:
            for path, file in shelf.files.items():
                with publication.open_media(file) as source, _member(archive, f"{name}/{path}") as member:
                    shutil.copyfileobj(source, member)


def _member(archive: zipfile.ZipFile, path: str) -> IO[bytes]:
    info = zipfile.ZipInfo(path, datetime.now().timetuple()[:6])
    info.compress_type = zipfile.ZIP_DEFLATED
    info.external_attr = 0o644 << 16
    return archive.open(info, "w")


def _header(publication: Publication) -> Node:
    return header.merged(filter(None, publication.headers))


def _write(
    entries: Iterable[Outgoing],
    publication: Publication,
    head: Node,
    link: Callable[[Field], str],
    out: IO[bytes],
) -> None:
    own, glossed_in = (next(iter(tags), "und") for tags in (publication.own, publication.glossed_in))
    setting = Setting(mapping.audio_tag(own), glossed_in, link)
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    out.write(_DECLARATION + b'<lift version="0.13" producer="Kusanya">\n')
    if head[2:]:
        out.write(serialise(build(head)))
    for outgoing in entries:
        for element in elements(outgoing, setting, now):
            out.write(serialise(element))
    out.write(b"</lift>\n")
