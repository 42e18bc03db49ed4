"""Calls to the Cloud API, through pywa. Each raises `Failure`, and none touches the database."""

import hashlib
import re
import threading
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

import httpx
from django.conf import settings
from msgspec import Struct
from msgspec.structs import replace

from collection.phrasebook.catalogue import ENGLISH
from collection.tasks.attachments import MAX_BYTES
from collection.whatsapp.failures import Cause, Failure, coded
from collection.whatsapp.shapes import Content
from workbench.errors import Refusal

if TYPE_CHECKING:
    from pywa.api import GraphAPI

TIMEOUT = httpx.Timeout(15, connect=5)
META = re.compile(r"(.+\.)?(facebook\.com|fbsbx\.com|fbcdn\.net|whatsapp\.net)")
MOST_REDIRECTS = 3
NO_TEMPLATE = 132001
UNSENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.LocalProtocolError)
_tls = cache(httpx.create_ssl_context)


class Template(Struct, frozen=True):
    name: str
    params: tuple[str, ...]
    language: str


class Client:
    def __init__(self, number_id: str, token: str) -> None:
        self.number_id, self.token = number_id, token
        self._own = threading.local()

    @property
    def _api(self) -> "GraphAPI":
        """One a thread, since a shared pool looks over all of its connections at every request."""
        from pywa import WhatsApp  # It takes a while to load.

        if not re.fullmatch(r"[!-~]+", self.token):
            raise coded(190)
        if not hasattr(self._own, "api"):
            session = self._own.session = httpx.Client(timeout=TIMEOUT, verify=_tls())
            self._own.api = WhatsApp(self.number_id, self.token, session=session).api
            session.base_url = httpx.URL(settings.WHATSAPP_API + session.base_url.path)
        return self._own.api

    def number(self) -> str:
        with _asking():
            found = self._api.get_business_phone_number(self.number_id, ("display_phone_number",))
            return found["display_phone_number"]

    def send(self, key: str, kind: str, body: dict[str, Any], tracker: str) -> str:
        """Returns the message's id. Left to choose, pywa takes a user's id with letters for a group's."""
        phone, user = (key, None) if key.isdecimal() else (None, key)
        with _asking(unanswered=Cause.DOUBT):
            sent = self._api.send_message(
                self.number_id, phone, user, "individual", kind, body, biz_opaque_callback_data=tracker
            )
            return sent["messages"][0]["id"]

    def send_template(self, key: str, template: Template, tracker: str) -> str:
        """In English, if it is not registered in their language."""
        try:
            return self.send(key, "template", _templated(template), tracker)
        except Failure as failure:
            if failure.code != NO_TEMPLATE or template.language == ENGLISH:
                raise
        return self.send_template(key, replace(template, language=ENGLISH), tracker)

    def upload(self, content: bytes, content_type: str) -> str:
        with _asking():
            name = content_type.replace("/", ".")
            return self._api.upload_media(self.number_id, content, content_type, name)["id"]

    def download(self, media_id: str) -> bytes:
        """By a fresh address, since one lasts five minutes."""
        if not re.fullmatch(r"[\w-]+", media_id, re.ASCII):
            raise Failure(Cause.LASTING)
        with _asking():
            found = self._api.get_media_url(media_id)
            if int(found.get("file_size", 0)) > MAX_BYTES:
                raise Failure(Cause.LASTING)
            content = self._fetch(httpx.URL(found["url"]))
        digest = hashlib.sha256(content)
        if found.get("sha256") not in (digest.hexdigest(), b64encode(digest.digest()).decode()):
            raise Failure(Cause.MEDIA)
        return content

    def _fetch(self, url: httpx.URL) -> bytes:
        """pywa's own download would take the token to any host."""
        for _ in range(MOST_REDIRECTS):
            if not trusted(url):
                break
            with self._own.session.stream("GET", url) as response:
                if response.next_request:
                    url = response.next_request.url
                    continue
                if not response.is_success:
                    passing = response.is_server_error or response.status_code == 429
                    raise Failure(Cause.OUTAGE if passing else Cause.MEDIA, response.status_code)
                content = bytearray()
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > MAX_BYTES:
                        raise Failure(Cause.LASTING)
                return bytes(content)
        raise Failure(Cause.LASTING)


def trusted(url: httpx.URL) -> bool:
    """The API's own address and, if that is Meta's, Meta's other hosts."""
    api = httpx.URL(settings.WHATSAPP_API)
    same_host = url.host == api.host or bool(META.fullmatch(api.host) and META.fullmatch(url.host))
    return same_host and (url.scheme, url.port) == (api.scheme, api.port)


@contextmanager
def _asking(unanswered: Cause = Cause.OUTAGE) -> Iterator[None]:
    """The original errors are cut off, as they can quote the token."""
    from pywa.errors import WhatsAppError

    try:
        yield
    except WhatsAppError as error:
        failure = coded(error.code, passing=bool(error.is_transient) or (error.status_code or 0) >= 500)
        raise (Failure(unanswered, error.code) if failure.cause == Cause.DOUBT else failure) from None
    except UNSENT:
        raise Failure(Cause.OUTAGE) from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError):
        raise Failure(unanswered) from None


def written(content: Content) -> tuple[str, dict[str, Any]]:
    """The kind and body of a message of text, with its buttons or its list."""
    from pywa.types import Button, Section, SectionList, SectionRow

    if not content.rows:
        return "text", {"body": content.text, "preview_url": False}
    if content.menu:
        rows = [SectionRow(row.title, row.id, row.description or None) for row in content.rows]
        kind, action = "list", SectionList(content.menu, [Section(content.menu, rows)]).to_dict()
    else:
        kind, action = "button", {"buttons": [Button(row.title, row.id).to_dict() for row in content.rows]}
    return "interactive", {"type": kind, "body": {"text": content.text}, "action": action}


def _templated(template: Template) -> dict[str, Any]:
    """A parameter may hold no line break, tab or run of spaces."""
    values = [{"type": "text", "text": " ".join(value.split())} for value in template.params]
    parts = [{"type": "body", "parameters": values}] if values else []
    return {"name": template.name, "language": {"code": template.language}, "components": parts}


def check(number_id: str, token: str) -> str:
    """The number as the platform shows it, if the token opens it."""
    unknown = Refusal("WhatsApp knows no such phone number ID for this token: copy both again from Meta.")
    if not (number_id.isascii() and number_id.isdecimal()):
        raise unknown
    try:
        return Client(number_id, token).number()
    except Failure as failure:
        if failure.cause == Cause.ACCOUNT:
            raise Refusal("WhatsApp refuses this access token: make a new one and enter it.") from None
        if failure.cause == Cause.LASTING:
            raise unknown from None
        raise Refusal("WhatsApp cannot be reached from this server: try again in a few minutes.") from None
