import os
import signal
from contextlib import suppress
from typing import Any

from django.core.management import BaseCommand

from workbench.errors import Refusal
from workbench.runtime import locks, services
from workbench.runtime.home import Home


class Command(BaseCommand):
    help = "Stop the running Kusanya, and whatever a crash left behind."

    def handle(self, **options: Any) -> None:
        home = Home.from_environment()
        if not home.locks.exists():
            self.stdout.write("Kusanya is not running.")
            return
        home.prepare()
        was_running = stop_server(home)
        if staying := services.stop_unused(home):
            self.stdout.write(
                f"The web server is not running; another Kusanya command is using {' and '.join(staying)}, "
                "which will stop when it ends."
            )
        else:
            self.stdout.write("Kusanya has stopped." if was_running else "Kusanya is not running.")


def stop_server(home: Home) -> bool:
    """Ask `kusanya start` to end, and insist if it hangs. False if there was none."""
    for request in (signal.SIGTERM, signal.SIGKILL):
        if not (note := locks.note(home.server_lock)):
            return request is signal.SIGKILL
        with suppress(ProcessLookupError):
            os.kill(int(note[0]), request)
        if locks.wait_until(lambda: not locks.note(home.server_lock), 30):
            return True
    raise Refusal(f"Process {note[0]} ignores being killed: restart the machine to be rid of it.")
