"""A stand-in for the Cloud API on loopback, and the people at the other end of it.

    with Graph() as graph:              # Set WHATSAPP_API to graph.address.
        graph.webhook = "http://127.0.0.1:8000/w/swahili/"
        person = graph.person()
        assert "send the code" in person.say("Hello").text
        assert graph.broken == []

It runs on one thread of its own, and parses HTTP by hand so as to leave the machine to what is measured.
"""

import asyncio
import email.parser
import email.policy
import hashlib
import hmac
import itertools
import json
import re
import secrets
import threading
import time
from collections import deque
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from tests.collection.whatsapp import graph_rules
from tests.collection.whatsapp.graph_rules import GraphError

HOST = "127.0.0.1"
RATE = 80
PAIR_SECONDS, PAIR_BURST = 6, 45
WINDOW = 24 * 60 * 60
STATUS_DELAYS = {"sent": 0, "delivered": 0.4, "read": 1.5}
CONNECTIONS = 64
RESEND_SECONDS = 0.5
HEADER = re.compile(r"\r\n([^:\r]+): *([^\r]*)")


class Received(NamedTuple):
    """A message, as it reached a phone."""

    id: str
    kind: str
    text: str
    rows: list[dict]
    file: tuple[str, bytes] | None
    at: float
    """By `time.monotonic`."""
    sent: dict


async def _read(reader):
    """The first line, headers and body of a request or a response."""
    head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
    headers = {name.lower(): value for name, value in HEADER.findall(head)}
    body = await reader.readexactly(int(headers.get("content-length", 0)))
    while headers.get("transfer-encoding") == "chunked":
        size = int(await reader.readline(), 16)
        body += (await reader.readexactly(size + 2))[:-2]
        if not size:
            break
    return head.partition("\r\n")[0].split(), headers, body


class Graph:
    number_id, number, account_id = "106540352242922", "15550783881", "102290129340398"

    def __init__(self):
        self.token, self.app_secret = f"EAA{secrets.token_hex(20)}", secrets.token_hex(16)
        """Give `token` a new value, and the old one has expired."""
        self.webhook = ""
        self.templates = {}
        """The text of each, by its name and language."""
        self.down = False
        """While true, every request is answered 503."""
        self.faults = deque()
        """For the next sends: an error's code, or "hang up" to take the message and never answer."""
        self.url_seconds = 300
        self.broken, self.refused = [], []
        """The code and details of each limit that was broken; the code of every error that was returned."""
        self.acknowledgements = []
        """For each webhook, the seconds from when it was due until its 200."""
        self.unacknowledged = 0
        self.people, self.media, self.urls = {}, {}, {}
        self._numbers, self._drained_at, self._idle = itertools.count(10**15), 0, []
        self._tasks, self._lock = set(), threading.Lock()

    def __enter__(self):
        self._loop, self._slots = asyncio.new_event_loop(), asyncio.Semaphore(CONNECTIONS)
        self._server = self._loop.run_until_complete(asyncio.start_server(self._serve, HOST, 0))
        self.address = f"http://{HOST}:{self._server.sockets[0].getsockname()[1]}"
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *error):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _close(self):
        self._server.close()
        for _, writer in self._idle:
            writer.close()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def person(self):
        person = User(self, f"KE.{next(self._numbers)}")
        self.people[person.key] = person
        return person

    def keep(self, mime, content):
        self.media[key := str(next(self._numbers))] = mime, content
        return key

    def describe(self, key):
        """A file's details, with a new address that will expire."""
        mime, content = self.media[key]
        self.urls[path := f"/attachments/{secrets.token_hex(12)}"] = key, time.monotonic() + self.url_seconds
        digest = hashlib.sha256(content).hexdigest()
        return {"id": key, "url": self.address + path, "mime_type": mime, "sha256": digest}

    # The API

    async def _serve(self, reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while True:
                (method, target, _), headers, body = await _read(reader)
                status, mime, reply = self._answer(method, urlsplit(target).path, headers, body)
                head = f"HTTP/1.1 {status} -\r\nContent-Type: {mime}\r\nContent-Length: {len(reply)}\r\n\r\n"
                writer.write(head.encode() + reply)
        writer.close()

    def _answer(self, method, path, headers, body):
        try:
            if self.down:
                raise GraphError(2)
            if headers.get("authorization") != f"Bearer {self.token}":
                raise GraphError(190)
            if path in self.urls:
                key, until = self.urls[path]
                alive = key in self.media and time.monotonic() < until
                return (200, *self.media[key]) if alive else (404, "text/html", b"Not found")
            status, reply = 200, self._route(method, re.sub(r"^/v[\d.]+", "", path), headers, body)
        except GraphError as error:
            self.refused.append(error.code)
            status, reply = error.status, error.as_reply()
        return status, "application/json", json.dumps(reply).encode()

    def _route(self, method, path, headers, body):
        key, _, edge = path.strip("/").partition("/")
        if (method, key, edge) == ("GET", self.number_id, ""):
            shown = "+1 555-078-3881"
            return {"id": key, "display_phone_number": shown, "verified_name": "Test", "status": "CONNECTED"}
        if method == "GET" and key in self.media:
            return self.describe(key) | {
                "file_size": len(self.media[key][1]),
                "messaging_product": "whatsapp",
            }
        if (method, key) != ("POST", self.number_id) or edge not in ("messages", "media"):
            raise GraphError(
                100, f"Unsupported {method.lower()} request. Object with ID '{key}' does not exist"
            )
        fault = self.faults.popleft() if self.faults and edge == "messages" else None
        if isinstance(fault, int):
            raise GraphError(fault)
        try:
            try:
                reply = self._upload(headers, body) if edge == "media" else self._send(json.loads(body))
            except (KeyError, TypeError, ValueError) as missing:
                raise GraphError(131008, repr(missing)) from None
        except GraphError as error:
            self.broken.append((error.code, error.details))
            raise
        if fault:
            raise ConnectionAbortedError
        return reply

    def _upload(self, headers, body):
        whole = f"Content-Type: {headers['content-type']}\r\n\r\n".encode() + body
        form = email.parser.BytesParser(policy=email.policy.HTTP).parsebytes(whole)
        parts = {part.get_param("name", header="content-disposition"): part for part in form.iter_parts()}
        mime, content = parts["file"].get_content_type(), parts["file"].get_payload(decode=True)
        graph_rules.check_upload(mime, content)
        return {"id": self.keep(mime, content)}

    def _send(self, message):
        if message["messaging_product"] != "whatsapp":
            raise GraphError(100, "Param messaging_product must be whatsapp")
        if message.get("status") == "read":
            return {"success": True}
        if (person := self.people.get(to := message.get("recipient") or message["to"])) is None:
            raise GraphError(131009, f"{to} is not a user")
        text, rows, file = graph_rules.read(message, self.templates, self.media)
        self._pace(person, now := time.monotonic())
        received = Received(
            f"wamid.{secrets.token_urlsafe(40)}", message["type"], text, rows, file, now, message
        )
        try:
            if received.kind != "template" and time.time() - person.wrote_at > WINDOW:
                raise GraphError(131047, "More than 24 hours have passed since the customer last replied.")
            if file:
                graph_rules.check_playable(file[0].partition(";")[0], file[1])
        except GraphError as error:
            self.broken.append((error.code, error.details))
            self._report(person, received, "failed", 0.05, errors=[error.as_status()])
        else:
            for status, delay in STATUS_DELAYS.items():
                self._report(person, received, status, delay)
            person.receive(received)
        contact = {"input": to, "user_id": to}
        return {"messaging_product": "whatsapp", "contacts": [contact], "messages": [{"id": received.id}]}

    def _pace(self, person, now):
        """Leaky buckets, as the platform does not say how it measures. Only sends are counted."""
        if (drained_at := max(self._drained_at, now) + 1 / RATE) - now > 1.001:
            raise GraphError(130429, "Cloud API message throughput has been reached.")
        if (repaid_at := max(person.repaid_at, now) + PAIR_SECONDS) - now > PAIR_BURST * PAIR_SECONDS:
            raise GraphError(131056, "Too many messages sent to the same recipient in a short time.")
        self._drained_at, person.repaid_at = drained_at, repaid_at

    # Webhooks

    def _report(self, person, received, status, delay, **more):
        update = {"id": received.id, "status": status, "timestamp": str(int(time.time() + delay)), **more}
        update["recipient_user_id"] = person.key
        if tracker := received.sent.get("biz_opaque_callback_data"):
            update["biz_opaque_callback_data"] = tracker
        if status in ("sent", "delivered"):
            update["pricing"] = {
                "billable": True,
                "pricing_model": "PMP",
                "type": "regular",
                "category": "service",
            }
        self.deliver([update], after=delay)

    def payload(self, updates):
        """One webhook's body. Neighbouring messages, or statuses, share a change and its list of contacts."""
        changes = []
        for field, group in itertools.groupby(
            updates, lambda each: "statuses" if "status" in each else "messages"
        ):
            group = list(group)
            keys = dict.fromkeys(each.get("from_user_id") or each["recipient_user_id"] for each in group)
            value = {
                "messaging_product": "whatsapp",
                "metadata": {"display_phone_number": self.number, "phone_number_id": self.number_id},
                "contacts": [{"profile": {"name": "Someone"}, "user_id": key} for key in keys],
                field: group,
            }
            changes.append({"value": value, "field": "messages"})
        entry = {"id": self.account_id, "changes": changes}
        return json.dumps({"object": "whatsapp_business_account", "entry": [entry]}).encode()

    def sign(self, body):
        return "sha256=" + hmac.new(self.app_secret.encode(), body, "sha256").hexdigest()

    def deliver(self, updates, after=0):
        """Post these in one webhook, and again until it is answered 200. With no `webhook`, do nothing."""
        if self.webhook:
            with self._lock:
                self.unacknowledged += 1
            self._loop.call_soon_threadsafe(self._begin, updates, time.monotonic() + after)

    def _begin(self, updates, due):
        self._tasks.add(task := self._loop.create_task(self._insist(updates, due)))
        task.add_done_callback(self._tasks.discard)

    async def _insist(self, updates, due):
        await asyncio.sleep(due - time.monotonic())
        body, due = self.payload(updates), time.monotonic()
        while not await self._post(body):
            await asyncio.sleep(RESEND_SECONDS)
        self.acknowledgements.append(time.monotonic() - due)
        with self._lock:
            self.unacknowledged -= 1

    async def _post(self, body):
        url = urlsplit(self.webhook)
        assert url.hostname == HOST
        head = (
            f"POST {url.path} HTTP/1.1\r\nHost: {url.netloc}\r\nContent-Type: application/json\r\n"
            f"X-Hub-Signature-256: {self.sign(body)}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        async with self._slots:
            while self._idle and self._idle[-1][0].at_eof():
                self._idle.pop()[1].close()
            try:
                reader, writer = (
                    self._idle.pop() if self._idle else await asyncio.open_connection(HOST, url.port)
                )
            except OSError:
                return False
            try:
                writer.write(head.encode() + body)
                (_, status, *_), _, _ = await _read(reader)
            except (OSError, asyncio.IncompleteReadError):
                writer.close()
                return False
            self._idle.append((reader, writer))
        return status == "200"


class User:
    """Someone with WhatsApp and a hidden number. `text`, `voice` and `choice` only write a message."""

    def __init__(self, graph, key):
        self.graph, self.key = graph, key
        self.received, self.wrote_at, self.repaid_at = [], 0, 0
        self._arrival = threading.Condition()

    @property
    def last(self):
        return self.received[-1]

    def receive(self, message):
        with self._arrival:
            self.received.append(message)
            self._arrival.notify_all()

    def write(self, kind, content, quoting=None):
        self.wrote_at = time.time()
        message = {"from_user_id": self.key, "id": f"wamid.{secrets.token_urlsafe(40)}"}
        message |= {"timestamp": str(int(self.wrote_at)), "type": kind, kind: content}
        return message | ({"context": {"from": self.graph.number, "id": quoting.id}} if quoting else {})

    def text(self, text, quoting=None):
        return self.write("text", {"body": text}, quoting)

    def voice(self, content, quoting=None):
        file = self.graph.describe(self.graph.keep("audio/ogg; codecs=opus", content))
        return self.write("audio", file | {"voice": True}, quoting)

    def choice(self, title, on=None):
        on = on or self.last
        rows = [row for row in on.rows if title in (row["title"], row.get("description"))]
        assert rows, f"No “{title}” under {on.text!r}: {on.rows}"
        kind = f"{on.sent['interactive']['type']}_reply"
        return self.write("interactive", {"type": kind, kind: rows[0]}, on)

    def wait(self, seen, seconds=60):
        """The last message, once there are more than `seen` and it is more than a file."""
        with self._arrival:
            came = self._arrival.wait_for(lambda: len(self.received) > seen and self.last.text, seconds)
        assert came, f"No reply came. Refused: {self.graph.refused[-5:]}. Broken: {self.graph.broken[-5:]}."
        return self.last

    def send(self, message):
        """Returns the reply."""
        seen = len(self.received)
        self.graph.deliver([message])
        return self.wait(seen)

    def say(self, text, quoting=None):
        return self.send(self.text(text, quoting))

    def tap(self, title, on=None):
        return self.send(self.choice(title, on))
