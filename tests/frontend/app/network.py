"""The real application behind a network that can fail, and that notes what crosses it."""

import threading
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

from django.core.wsgi import get_wsgi_application


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64


class Quiet(WSGIRequestHandler):
    def log_message(self, *arguments):
        pass


class Network:
    """`fault` is given each request's line. It may return "portal", "blocked", or "lost" for the reply."""

    def __init__(self):
        self.application = get_wsgi_application()
        self.requests, self.fault, self.port, self.server = [], lambda line: None, 0, None

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}"

    def up(self):
        self.server = Server(("127.0.0.1", self.port), Quiet)
        self.server.set_app(self.carry)
        self.port = self.server.server_port
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def down(self):
        """Nothing listens, so not even the service worker can reach the server."""
        if self.server:
            self.server.shutdown()
            self.server.server_close()
        self.server = None

    def carry(self, environ, respond):
        line = f"{environ['REQUEST_METHOD']} {environ['PATH_INFO']}?{environ['QUERY_STRING']}".rstrip("?")
        self.requests.append(line)
        if not (fault := self.fault(line)):
            return self.application(environ, respond)
        if fault == "lost":
            self.application(environ, lambda *_: None).close()
        else:
            environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        respond("200 OK" if fault == "portal" else "502 Bad Gateway", [("Content-Type", "text/html")])
        return [b"<h1>Buy some data</h1>"]
