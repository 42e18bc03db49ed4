"""Storing and serving recordings and pictures. The caller of `serve` checks that a record shows the file."""

import hashlib
import io
import re
from contextlib import suppress
from typing import IO

import filetype
from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase

from lexicon.corpus.models import Media
from workbench.errors import Refusal
from workbench.projects import files

MAX_BYTES = 50_000_000
UNKNOWN = "application/octet-stream"
# Phones record sound in video containers.
TYPES = {"audio": ("audio/", "video/webm", "video/mp4", "video/3gpp"), "picture": ("image/",)}
RANGE = re.compile(r"bytes=(\d{1,18})-(\d{0,18})")


def store(content: bytes, *, seconds: float | None = None) -> Media:
    """A file of a kind that is not recognised is kept too, and is only ever offered as a download."""
    digest = hashlib.sha256(content).hexdigest()
    if known := Media.objects.filter(hash=digest).first():
        return known
    kind = filetype.guess_mime(content) or UNKNOWN
    playable = any(kind.startswith(types) for types in TYPES.values())
    columns = {"content_type": kind if playable else UNKNOWN, "size": len(content), "seconds": seconds}
    columns["file"] = files.store("media", io.BytesIO(content), name=digest)
    return Media.objects.get_or_create(hash=digest, defaults=columns)[0]


def receive(upload: IO[bytes], purpose: str) -> Media:
    """Store what a person attaches as `audio` or as a `picture`."""
    if len(content := upload.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise Refusal(f"A recording or picture can be up to {MAX_BYTES // 10**6} MB: make it smaller.")
    if not (filetype.guess_mime(content) or "").startswith(TYPES[purpose]):
        wanted = (
            "a recording such as WAV, MP3, M4A or Ogg"
            if purpose == "audio"
            else "a JPEG, PNG or other picture"
        )
        raise Refusal(f"That file is not {wanted}.")
    return store(content)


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
    """Safari plays sound only from a server that answers requests for a range of bytes."""
    file = default_storage.open(media.file.name)
    asked = RANGE.fullmatch(request.headers.get("Range", ""))
    if asked and (first := int(asked[1])) <= (last := min(int(asked[2] or media.size), media.size - 1)):
        with file:
            file.seek(first)
            content = file.read(last - first + 1)
        place = {"Content-Range": f"bytes {first}-{last}/{media.size}"}
        return HttpResponse(content, media.content_type, status=206, headers=place)
    return FileResponse(
        file,
        content_type=media.content_type,
        as_attachment=media.content_type == UNKNOWN,
        filename=name,
        headers={"Accept-Ranges": "bytes"},
    )
