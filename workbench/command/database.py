"""Gives a command a database that is running and up to date."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.core.management import call_command
from django.db import connections
from django.db.migrations.executor import MigrationExecutor

from workbench.errors import Refusal
from workbench.runtime.home import Home
from workbench.runtime.services import running

MIGRATION_LOCK = int.from_bytes(b"kusanya")


@contextmanager
def opened(home: Home, *, broker: bool = False, migrate: bool = True) -> Iterator[None]:
    if connections["default"].vendor != "postgresql":
        raise Refusal("Kusanya needs PostgreSQL: give DATABASE_URL as postgres://user:password@host/name.")
    with running(home, broker=broker):
        try:
            # Outside Django's pool, which would retry for half a minute and then hide the cause.
            with psycopg.connect(
                **{"connect_timeout": 10, **connections["default"].get_connection_params()}
            ) as own:
                if migrate and pending_migrations():
                    own.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
                    own.commit()  # An open transaction would hold up an index built concurrently.
                    print("Bringing the database up to date...", file=sys.stderr)
                    call_command("migrate", interactive=False, verbosity=0)
            yield
        finally:
            disconnect()


def pending_migrations() -> int:
    executor = MigrationExecutor(connections["default"])
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def disconnect() -> None:
    connections.close_all()
    connections["default"].close_pool()  # type: ignore[attr-defined]
