import os
from argparse import ArgumentParser
from typing import Any, TextIO

from django.conf import settings
from django.core.management import BaseCommand

from frontend import demo
from workbench.command import database, processes
from workbench.errors import Refusal
from workbench.projects import accounts
from workbench.runtime import locks, ports
from workbench.runtime.home import Home
from workbench.runtime.supervisor import Child


class Command(BaseCommand):
    help = "Run Kusanya on this machine, and print a link to sign in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a small Swahili project to try")
        parser.add_argument("--port", type=int, default=ports.DEFAULT_PORT, help="default: %(default)s")

    def handle(self, *, demo: bool, port: int, **options: Any) -> None:
        home = Home.from_environment()
        home.prepare()
        with locks.claimed(home.server_lock) as note:
            if note is None:
                state = f"running at {home.address}" if home.address else "starting or stopping"
                raise Refusal(
                    f"Kusanya is already {state}: get a link with `kusanya sign-in`, or run `kusanya stop`."
                )
            print(os.getpid(), file=note)
            ports.require_free(port)
            try:
                self.serve(home, port, note, with_demo=demo)
            except KeyboardInterrupt:
                self.stderr.write("Kusanya has stopped.", style_func=str)

    def serve(self, home: Home, port: int, note: TextIO, *, with_demo: bool) -> None:
        with database.opened(home, broker=True):
            if with_demo:
                demo.install()
            with processes.launched(home, processes.web_server(port) | processes.workers()) as children:
                wait_for(children[processes.WEB_SERVER], port)
                address = f"http://{ports.LOOPBACK}:{port}"
                print(address, file=note)
                self.stdout.write(f"Kusanya is running at {address} (Ctrl-C stops it).")
                address = settings.PUBLIC_URL or address
                self.stdout.write(
                    f"Sign in with this one-time link: {address}{accounts.sign_in_path(accounts.operator())}"
                )
                self.stdout.flush()
                processes.keep_running(home, children)


def wait_for(server: Child, port: int) -> None:
    if not locks.wait_until(lambda: not server.is_alive or ports.answers(port), 120) or not server.is_alive:
        raise Refusal("The web server did not start: see its messages above, or run `kusanya doctor`.")
