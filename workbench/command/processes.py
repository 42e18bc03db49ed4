"""The web server and the workers: how each is run, and keeping them running."""

import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from typing import NoReturn

from workbench.command import database
from workbench.errors import Refusal
from workbench.runtime import hardware, services
from workbench.runtime.home import Home
from workbench.runtime.ports import LOOPBACK
from workbench.runtime.supervisor import Child, supervised

WEB_SERVER = "web server"
WEB_THREADS = 8  # No more than the database pool has connections.
# Each has a pool of 12. With the queues' workers and a command or two, four stay within the 100 connections
# that PostgreSQL allows by default.
MOST_WEB_WORKERS = 4
MEMORY_A_WEB_WORKER = 2**30  # One takes a tenth of this at rest. The rest is left for imports and training.
QUEUE_THREADS = {"quick": 4, "remote": 4, "predict": 1, "cpu": 1, "gpu": 1}
# Celery prints only its farewell to standard output, and as root a warning that `start` would show thrice.
WITHOUT_OUTPUT = ["/bin/sh", "-c", 'exec "$@" >/dev/null', "sh"]
WITHOUT_ROOT_WARNING = ["-W", "ignore:You're running the worker with superuser privileges"]


def web_workers() -> int:
    """One a core, as a Python process can keep only one busy."""
    if not (chosen := os.environ.get("WEB_WORKERS")):
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        return max(1, min(cores, memory // MEMORY_A_WEB_WORKER, MOST_WEB_WORKERS))
    if not chosen.isdecimal() or int(chosen) < 1:
        raise Refusal(f"WEB_WORKERS is “{chosen}”: set it to a whole number from 1, or unset it.")
    return int(chosen)


def serving(application: str, port: int) -> list[str]:
    """Python's arguments to serve a WSGI application."""
    return (
        f"-m granian --interface=wsgi --host={LOOPBACK} --port={port} --workers={web_workers()} "
        f"--blocking-threads={WEB_THREADS} --no-ws --log-level=error {application}"
    ).split()


def web_server(port: int) -> dict[str, list[str]]:
    return {WEB_SERVER: [sys.executable, *serving("workbench.wsgi:application", port)]}


def workers(queues: Iterable[str] = (), gpus: Sequence[str] = ()) -> dict[str, list[str]]:
    """One worker a queue, so that long work never holds up short. By default, all that suit the machine.

    Each of `gpus`, a device or several with commas between, has a worker of the `gpu` queue to itself.
    """
    suitable = [queue for queue in QUEUE_THREADS if queue != "gpu" or hardware.gpus()]
    shared = {f"{queue} worker": _worker(queue) for queue in queues or suitable if queue != "gpu" or not gpus}
    return shared | {f"gpu {devices} worker": _gpu_worker(devices) for devices in gpus}


def _gpu_worker(devices: str) -> list[str]:
    if not set(devices.split(",")) <= (known := hardware.devices()).keys():
        cure = f"choose among {', '.join(known)}" if known else "NVIDIA's driver shows none, so leave it out"
        raise Refusal(f"“--gpu {devices}” names no GPU of this machine: {cure}.")
    return ["env", f"CUDA_VISIBLE_DEVICES={devices}", *_worker("gpu", devices.replace(",", "-"))]


def _worker(queue: str, suffix: str = "") -> list[str]:
    command = (
        f"-m celery --quiet --app=workbench.celery:app worker --queues={queue} --loglevel=WARNING "
        f"--hostname={queue}{suffix}-{os.getpid()}@%h --pool=threads --concurrency={QUEUE_THREADS[queue]} "
        "--prefetch-multiplier=1 --without-gossip --without-mingle --without-heartbeat"
    )
    return [*WITHOUT_OUTPUT, sys.executable, *WITHOUT_ROOT_WARNING, *command.split()]


@contextmanager
def launched(home: Home, commands: Mapping[str, Sequence[str]]) -> Iterator[dict[str, Child]]:
    """They run in the home: Python imports from the current folder, and the user's may hold anything."""
    os.environ["KUSANYA_HOME"] = str(home.root)
    with chdir(home.root), supervised(commands) as children:
        yield children


def keep_running(home: Home, children: Mapping[str, Child]) -> NoReturn:
    """Start again whatever dies, until interrupted."""
    database.disconnect()
    while True:
        time.sleep(0.5)
        revived = [f"The {name}" for name, child in children.items() if child.revive()]
        try:
            revived += services.revive(home)
        except (Refusal, OSError) as error:  # A full disk, say, which may be mended meanwhile.
            print(error, file=sys.stderr)
            time.sleep(10)
        for name in revived:
            print(f"{name} stopped unexpectedly and was started again.", file=sys.stderr)
