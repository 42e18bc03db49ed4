"""The load generator: each client keeps one connection, and sends a request once its last is answered."""

import asyncio
import json
import re
import statistics
import sys
import time
from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from benchmarks.served import HOST

LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)
PATIENCE = 120


class Request(NamedTuple):
    sent: bytes
    body: Any


class Reply(NamedTuple):
    request: Request
    content: bytes
    milliseconds: float


class Round(NamedTuple):
    replies: list[Reply]
    seconds: float

    @property
    def p95(self) -> float:
        return statistics.quantiles([reply.milliseconds for reply in self.replies], n=20)[-1]


def post(path: str, authorization: str, body: object) -> Request:
    """Encoded beforehand, so that the generator takes little of the machine from the server."""
    content = json.dumps(body, ensure_ascii=False).encode()
    head = (
        f"POST {path} HTTP/1.1\r\nHost: {HOST}\r\nAuthorization: {authorization}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
    )
    return Request(head.encode() + content, body)


def run(port: int, clients: Iterable[Sequence[Request]]) -> Round:
    """It ends when any client has sent all that it has, so that every client is busy throughout."""
    return asyncio.run(asyncio.wait_for(_run(port, [deque(each) for each in clients]), PATIENCE))


def ask(port: int, request: Request) -> tuple[Any, float]:
    """One request's JSON reply, and the milliseconds that it took."""
    [reply] = run(port, [[request]]).replies
    return json.loads(reply.content), reply.milliseconds


async def _run(port: int, queues: Sequence[deque[Request]]) -> Round:
    replies = []

    async def client(queue: deque[Request]) -> None:
        reader, writer = await asyncio.open_connection(HOST, port)
        while all(queues):
            request, sent_at = queue.popleft(), time.perf_counter()
            writer.write(request.sent)
            head = await reader.readuntil(b"\r\n\r\n")
            length = LENGTH.search(head)
            content = await reader.readexactly(int(length[1])) if length else b""
            if not (length and head.startswith(b"HTTP/1.1 20")):
                asked, answered = (each.splitlines()[0].decode() for each in (request.sent, head))
                sys.exit(f"{asked} was answered with {answered}: {content[:300]!r}")
            replies.append(Reply(request, content, (time.perf_counter() - sent_at) * 1000))
        writer.close()

    started = time.perf_counter()
    await asyncio.gather(*map(client, queues))
    return Round(replies, time.perf_counter() - started)
