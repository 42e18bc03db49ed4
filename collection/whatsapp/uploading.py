"""The platform's ids for a line's recordings and pictures, so that each is converted and sent up once."""

import threading
import time
from typing import Any

from django.db import connection

from collection.whatsapp.failures import Cause, Failure
from collection.whatsapp.graph import Client
from collection.whatsapp.shapes import Content
from lexicon.corpus import media
from lexicon.corpus.models import Media

KEPT_SECONDS = 25 * 24 * 3600
AT_ONCE = 4


class Uploads:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.ids: dict[Content, tuple[str, float]] = {}
        self.locks = [threading.Lock() for _ in range(AT_ONCE)]

    def body(self, content: Content) -> tuple[str, dict[str, Any]]:
        """The kind and body of its message."""
        media_id = self._known(content) or self._upload(content)
        return ("audio", {"id": media_id, "voice": True}) if content.audio else ("image", {"id": media_id})

    def _known(self, content: Content) -> str:
        media_id, until = self.ids.get(content, ("", 0))
        return media_id if time.time() < until else ""

    def _upload(self, content: Content) -> str:
        with self.locks[hash(content) % AT_ONCE]:
            if not (media_id := self._known(content)):
                media_id = self.client.upload(*_converted(content))
                self.ids[content] = media_id, time.time() + KEPT_SECONDS
            return media_id


def _converted(content: Content) -> tuple[bytes, str]:
    from collection.whatsapp import converting  # FFmpeg takes a while to load.

    try:
        with media.open_file(content.audio or content.picture) as file:
            stored = file.read()
    except (Media.DoesNotExist, FileNotFoundError):
        raise Failure(Cause.LASTING) from None
    finally:
        connection.close()
    return (converting.voice if content.audio else converting.picture)(stored)
