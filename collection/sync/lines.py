"""The lines of an outbox or reply file, read and written one at a time."""

import codecs
import hmac
import io
from collections.abc import Iterable, Iterator
from typing import IO, Annotated

import msgspec
from msgspec import Meta, Struct

from lexicon.corpus import media
from lexicon.corpus.models import Media
from workbench.errors import Refusal

FORMAT = 1
MAX_FILE = 1_000_000_000
MAX_LINE = 32_000_000
MAX_HEADING = 1000
Hex = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$")]


class Heading(Struct):
    kusanya: str
    format: int
    project: str


class Line(Struct, omit_defaults=True):
    """A file, or a person's sealed part."""

    media: Hex = ""
    type: str = ""
    data: bytes = b""
    holder: Hex = ""
    body: str = ""
    seal: Hex = ""


def read(file: IO[bytes], slug: str) -> Iterator[Line | None]:
    """From the start, with None for a line that cannot be read. An editor may have saved the file anew."""
    if file.seek(0, io.SEEK_END) > MAX_FILE:
        raise Refusal(f"An outbox can be up to {MAX_FILE // 10**6:,} MB: save one person's work at a time.")
    file.seek(0)
    wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    file.seek(0)
    text = io.TextIOWrapper(file, "utf-16" if wide else "utf-8-sig", errors="replace")
    try:
        _check(text.readline(MAX_HEADING), slug)
        while line := text.readline(MAX_LINE):
            if line.strip():
                yield _decode(line)
    finally:
        text.detach()


def _check(first: str, slug: str) -> None:
    try:
        heading = msgspec.json.decode(first, type=Heading)
    except (msgspec.DecodeError, RecursionError):
        raise Refusal("That file is not an outbox: choose the .txt file that the app saved.") from None
    if heading.kusanya != "outbox":
        raise Refusal("That file is a reply: open it in the app on the phone.")
    if heading.format != FORMAT:
        raise Refusal("That outbox comes from a newer app: update Kusanya on this server.")
    if heading.project != slug:
        raise Refusal(f"That outbox is for the project “{heading.project[:50]}”: bring it in there.")


def _decode(line: str) -> Line | None:
    try:
        return msgspec.json.decode(line, type=Line)
    except (msgspec.DecodeError, RecursionError):
        return None


def _seal(body: str, digest: bytes) -> str:
    return hmac.digest(digest, body.encode(), "sha256").hex()


def is_sealed(line: Line, digest: bytes) -> bool:
    return hmac.compare_digest(line.seal, _seal(line.body, digest))


def sealed(value: object, holder: str, digest: bytes) -> Line:
    body = msgspec.json.encode(value).decode()
    return Line(holder=holder, body=body, seal=_seal(body, digest))


def write(file: IO[bytes], slug: str, files: Iterable[Media], people: Iterable[Line]) -> None:
    """People come last, so that a reply cut short gives no task without its recording."""

    def put(line: Struct) -> None:
        file.write(msgspec.json.encode(line) + b"\n")

    put(Heading("reply", FORMAT, slug))
    for stored in files:
        with media.open_file(stored.hash) as content:
            put(Line(stored.hash, stored.content_type, content.read()))
    for line in people:
        put(line)
