from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from workbench.command import database, processes
from workbench.runtime.home import Home


class Command(BaseCommand):
    help = "Run background jobs, such as training, without the web server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue",
            action="append",
            default=[],
            choices=list(processes.QUEUE_THREADS),
            help="may be repeated; default: all that suit this machine",
        )
        parser.add_argument(
            "--gpu",
            action="append",
            default=[],
            metavar="N[,N]",
            help="a worker for these GPUs alone; may be repeated; default: one worker for all of them",
        )

    def handle(self, *, queue: list[str], gpu: list[str], **options: Any) -> None:
        home, commands = Home.from_environment(), processes.workers(queue, gpu)
        try:
            with (
                database.opened(home, broker=True),
                processes.launched(home, commands) as workers,
            ):
                self.stderr.write(f"Running: {', '.join(workers)} (Ctrl-C stops them).", style_func=str)
                processes.keep_running(home, workers)
        except KeyboardInterrupt:
            self.stderr.write("The workers have stopped.", style_func=str)
