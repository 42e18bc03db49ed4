"""Turns the failures that are not bugs into one sentence."""

import errno
from collections.abc import Iterator

import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError

from workbench.errors import Refusal
from workbench.runtime.home import Home

LOST_CONNECTION = ("08", "28", "3D", "57P")  # SQLSTATE classes: connection, sign-in, no database, shutdown.


def explain(error: BaseException) -> str | None:
    """None means a bug, whose traceback should be seen."""
    if isinstance(error, Refusal | CommandError):
        return str(error)
    for cause in _causes(error):
        if _is_full_disk(cause):
            place = getattr(cause, "filename", None) or Home.from_environment().root
            return f"The disk is full: free some space for {place} and try again."
        if isinstance(cause, psycopg.OperationalError) and (cause.sqlstate or "08").startswith(
            LOST_CONNECTION
        ):
            return (
                f"The database cannot be reached ({first_line(cause)}): "
                "check its server and DATABASE_URL, or run `kusanya doctor`."
            )
    if isinstance(error, ImproperlyConfigured):
        return f"A setting is wrong ({first_line(error)}): correct it in the environment."
    return None


def first_line(error: BaseException) -> str:
    return " ".join(str(error).strip().partition("\n")[0].split()).rstrip(".") or type(error).__name__


def _is_full_disk(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return isinstance(error, psycopg.errors.DiskFull)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
