import errno

import psycopg
import pytest
from django.core.management import CommandError
from django.db import OperationalError

from workbench.command.explanations import explain
from workbench.errors import Refusal


def as_django_raises(cause):
    error = OperationalError(str(cause))
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("error", "beginning"),
    [
        (Refusal("No such file."), "No such file."),
        (CommandError("No such app."), "No such app."),
        (
            OSError(errno.ENOSPC, "No space", "/data/out.tsv"),
            "The disk is full",
        ),
        (as_django_raises(psycopg.errors.DiskFull("could not extend file")), "The disk is full"),
        (as_django_raises(psycopg.OperationalError("refused\n\tIs it running?")), "The database cannot be"),
        (as_django_raises(psycopg.errors.AdminShutdown("terminating")), "The database cannot be"),
    ],
)
def test_what_is_not_a_bug_gets_one_line(error, beginning):
    assert explain(error).startswith(beginning)
    assert "\n" not in explain(error)


@pytest.mark.parametrize("error", [KeyError("x"), as_django_raises(psycopg.errors.DeadlockDetected("stuck"))])
def test_a_bug_is_not_explained_away(error):
    assert explain(error) is None
