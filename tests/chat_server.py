"""A stand-in for an OpenAI-compatible server, on loopback."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Sent:
    """A response. A body of pieces trickles out, with `pause` seconds before each."""

    body: object
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    pause: float = 0
    pieces: int = 1
    breaks_off: bool = False


def said(content, finish="stop", usage=(100, 10), fingerprint=None, **message) -> Sent:
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    counts = {"usage": {"prompt_tokens": usage[0], "completion_tokens": usage[1]}} if usage else {}
    return Sent({"choices": [choice], "system_fingerprint": fingerprint, **counts})


def error(status, message="", headers=None, **fields) -> Sent:
    return Sent({"error": {"message": message, **fields}}, status, headers or {})


@dataclass
class StandIn:
    """The last step of `script` repeats. A step is a text, a `Sent`, or a function of the request."""

    url: str = ""
    script: list[str | Sent | Callable] = field(default_factory=list)
    requests: list[dict] = field(default_factory=list)
    headers: list[dict[str, str]] = field(default_factory=list)


@contextmanager
def chat_server(*script) -> Iterator[StandIn]:
    stand_in, lock, closing = StandIn(script=list(script)), threading.Lock(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with lock:
                stand_in.requests.append(request)
                stand_in.headers.append({name.lower(): value for name, value in self.headers.items()})
                step = stand_in.script.pop(0) if len(stand_in.script) > 1 else stand_in.script[0]
            step = step(request) if callable(step) else step
            sent = said(step) if isinstance(step, str) else step
            with suppress(ConnectionError):
                self.send(sent if self.path == "/v1/chat/completions" else error(404, "File Not Found"))

        def send(self, sent):
            body = sent.body if isinstance(sent.body, bytes) else json.dumps(sent.body).encode()
            closing.wait(sent.pause)
            self.send_response(sent.status)
            length = str(len(body) + sent.breaks_off)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": length,
                **sent.headers,
            }.items():
                self.send_header(name, value)
            self.end_headers()
            step = len(body) // sent.pieces + 1
            for start in range(0, len(body), step):
                closing.wait(sent.pause if start else 0)
                self.wfile.write(body[start : start + step])

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        stand_in.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield stand_in
        finally:
            closing.set()
            server.shutdown()
