"""Storing and serving recordings and pictures. The caller of `serve` checks that a record shows the file."""

import hashlib
import io
import re
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

import filetype
from django.conf import settings
from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase

from lexicon.corpus.models import Media
from workbench.errors import Refusal
from workbench.projects import files
from workbench.projects.pages import number

MAX_BYTES = 50_000_000
MAX_LONG_BYTES = 2_000_000_000
TOO_LONG = f"A text's recording can be up to {MAX_LONG_BYTES // 10**9} GB: convert it to FLAC, MP3 or Ogg."
PIECE = 2**22
"""The most of a long recording that is in memory at once."""
UNKNOWN = "application/octet-stream"
# Phones record sound in video containers.
TYPES = {"audio": ("audio/", "video/webm", "video/mp4", "video/3gpp"), "picture": ("image/",)}
RANGE = re.compile(r"bytes=(?:(\d{1,18})-(\d{0,18})|-(\d{1,18}))")


def store(content: bytes, *, seconds: float | None = None) -> Media:
    """A file of a kind that is not recognised is kept too, and is only ever offered as a download."""
    return _store(io.BytesIO(content), seconds)


def _store(file: IO[bytes], seconds: float | None = None) -> Media:
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    if known := Media.objects.filter(hash=digest).first():
        return known
    kind = filetype.guess_mime(file) or UNKNOWN
    playable = any(kind.startswith(types) for types in TYPES.values())
    size = file.seek(0, io.SEEK_END)
    columns = {"content_type": kind if playable else UNKNOWN, "size": size, "seconds": seconds}
    file.seek(0)
    columns["file"] = files.store("media", file, name=digest)
    return Media.objects.get_or_create(hash=digest, defaults=columns)[0]


def receive(upload: IO[bytes], purpose: str) -> Media:
    """Store what a person attaches as `audio` or as a `picture`."""
    if len(content := upload.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise Refusal(f"A recording or picture can be up to {MAX_BYTES // 10**6} MB: make it smaller.")
    _require_kind(content, purpose)
    return store(content)


def receive_long(request: HttpRequest) -> Media:
    """Store the recording that is a request's whole body, a piece at a time."""
    if (size := number(request.headers.get("Content-Length"))) > MAX_LONG_BYTES:
        raise Refusal(TOO_LONG)
    _require_kind(piece := request.read(PIECE), "audio")
    settings.SCRATCH.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=settings.SCRATCH) as file:
        while piece:
            file.write(piece)
            piece = request.read(PIECE)
        if file.tell() != size:
            raise Refusal("Only part of the recording arrived: attach it again.")
        return _store(file)


def _require_kind(start: bytes, purpose: str) -> None:
    if not (filetype.guess_mime(start) or "").startswith(TYPES[purpose]):
        wanted = (
            "a recording such as WAV, MP3, M4A or Ogg"
            if purpose == "audio"
            else "a JPEG, PNG or other picture"
        )
        raise Refusal(f"That file is not {wanted}.")


def open_file(digest: str) -> IO[bytes]:
    return default_storage.open(Media.objects.get(hash=digest).file.name)


def seconds(digest: str) -> float:
    """How long a stored recording lasts; 0 for none, or for one that cannot be played."""
    if (stored := Media.objects.filter(hash=digest).first()) is None:
        return 0
    if stored.seconds is None:
        from lexicon.formats import sound

        stored.seconds = 0
        with default_storage.open(stored.file.name) as file, suppress(Refusal):
            stored.seconds = sound.listen(file.read(), most_seconds=24 * 3600).seconds
        stored.save(update_fields=["seconds"])
    return stored.seconds


def serve(request: HttpRequest, media: Media, name: str) -> HttpResponseBase:
    """Safari plays sound only from a server that answers requests for a range of bytes.

    A long range is answered with its first piece, and the player asks for the rest as it needs it.
    """
    if asked := RANGE.fullmatch(request.headers.get("Range", "")):
        first = max(0, media.size - int(asked[3])) if asked[3] else int(asked[1])
        last = min(int(asked[2] or media.size), media.size - 1, first + PIECE - 1)
        if first > last:
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{media.size}"})
        with default_storage.open(media.file.name) as file:
            file.seek(first)
            content = file.read(last - first + 1)
        place = {"Content-Range": f"bytes {first}-{last}/{media.size}", "Accept-Ranges": "bytes"}
        return HttpResponse(content, media.content_type, status=206, headers=place)
    return FileResponse(
        default_storage.open(media.file.name),
        content_type=media.content_type,
        as_attachment=media.content_type == UNKNOWN,
        filename=name,
        headers={"Accept-Ranges": "bytes"},
    )
