"""Submissions a second from 8 clients with durable commits, beside Label Studio on the same PostgreSQL."""

import argparse
import sys

import psycopg
from django.conf import settings
from django.db import connection

from benchmarks import peer
from benchmarks.harness import Figures, installation
from benchmarks.served import served
from workbench.command import processes

SLUG = "bench"
CLIENTS = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, choices=range(1, 6), default=5, help="default: %(default)s")
    rounds, figures, environment = parser.parse_args().rounds, Figures("submit"), peer.installed()
    with installation() as kusanya:
        kusanya.run("project", "create", SLUG, "--language", "wo", "--gloss-language", "en")
        with served(kusanya) as server, peer.served(environment, settings.HOME, CLIENTS) as theirs:
            from benchmarks.contributors import Kusanya
            from benchmarks.racing import compare
            from workbench.projects.models import Project
            from workbench.projects.scoping import within

            for database in (connection.cursor(), theirs.database.cursor()):
                require_durable(database)
            figures.show(
                "Web workers × threads, for each", f"{processes.web_workers()} × {processes.WEB_THREADS}"
            )
            with within(Project.objects.get(slug=SLUG).pk):
                compare(Kusanya(server.http.port, CLIENTS), theirs, rounds, figures)
    figures.end()


def require_durable(database: psycopg.Cursor) -> None:
    for setting in ("fsync", "synchronous_commit"):
        database.execute(f"SHOW {setting}")
        if database.fetchone() != ("on",):
            sys.exit(f"PostgreSQL's {setting} is not on, so commits would not be durable.")


if __name__ == "__main__":
    main()
