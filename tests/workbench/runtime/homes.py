"""Homes for the tests that start services of their own."""

import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil

from workbench.runtime import services
from workbench.runtime.home import Home

SETTINGS = ("DATABASE_URL", "BROKER_URL", "SECRET_KEY")


@contextmanager
def temporary_home(name="home"):
    """Not under pytest's own folder, which shuts out the user that root runs the services as."""
    parent = Path(tempfile.mkdtemp(prefix="kusanya-test-", dir="/tmp"))
    parent.chmod(0o711)
    home = Home(parent / name)
    try:
        yield home
    finally:
        if home.locks.exists():
            services.stop_unused(home)
        shutil.rmtree(parent)


def processes_of(home):
    """Every live process that works in the home or its socket folder."""
    return [
        process
        for process in psutil.process_iter(["cwd"])
        if process.info["cwd"]
        and {home.root, home.sockets} & {Path(process.info["cwd"]), *Path(process.info["cwd"]).parents}
    ]
