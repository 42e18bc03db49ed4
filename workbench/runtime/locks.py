"""File locks. The kernel drops them with their process, so a crash or a reboot leaves none stale."""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    """Poll until the condition holds, and say whether it did in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


@contextmanager
def locked(path: Path, *, shared: bool = False) -> Iterator[None]:
    """Hold the lock, waiting for it if need be."""
    with _open(path) as file:
        fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield


@contextmanager
def claimed(path: Path) -> Iterator[TextIO | None]:
    """Hold the lock and yield its file, emptied, for a note. Yield None if another process holds it."""
    with _open(path) as file:
        # A process that only asks `is_held` takes the lock for an instant.
        if wait_until(lambda: _take(file), 0.2):
            file.truncate(0)
            yield file
        else:
            yield None


def is_held(path: Path) -> bool:
    """Whether any process holds the lock, shared or not."""
    try:
        with path.open() as file:
            return not _take(file)
    except FileNotFoundError:
        return False


def note(path: Path) -> list[str]:
    """The lines that the process which has claimed the lock wrote in it; none if it is unclaimed."""
    try:
        with path.open() as file:
            return [] if _take(file, fcntl.LOCK_SH) else file.read().splitlines()
    except FileNotFoundError:
        return []


def _open(path: Path) -> TextIO:
    return os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "a+", buffering=1)


def _take(file: TextIO, kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
