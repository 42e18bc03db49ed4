"""Plain SQL, for the few paths so busy that the ORM takes longer to ask than PostgreSQL takes to answer."""

import json
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connection, models
from django.db.backends.utils import CursorWrapper

from workbench.projects.scoping import current_project


def rows(query: str, **values: object) -> list[Any]:
    """The query names its values as %(name)s, and must itself keep to %(project)s."""
    with connection.cursor() as cursor:
        return _run(cursor, query, values)


def often(query: str, **values: object) -> list[Any]:
    """Like `rows`, but PostgreSQL keeps the plan, which costs more to make than to run.

    It is only for a few rows, since a plan that was made for a small table lasts until the next ANALYZE.
    """
    with connection.cursor() as cursor:
        cursor.cursor = psycopg.Cursor(connection.connection)  # Django's own sends values inside the text.
        return _run(cursor, query, values)


def _run(cursor: CursorWrapper, query: str, values: dict[str, Any]) -> list[Any]:
    cursor.execute(query, {"project": current_project(), **values})
    return cursor.fetchall() if cursor.description else []


class Columns:
    """All of some tables' columns, each table under an alias: to select, and to read back as instances."""

    def __init__(self, **tables: type[models.Model]) -> None:
        self.tables = [(model, model._meta.concrete_fields) for model in tables.values()]
        self.sql = ", ".join(
            f'{alias}."{field.column}"'
            for alias, (_, fields) in zip(tables, self.tables, strict=True)
            for field in fields
        )

    def read(self, row: tuple[Any, ...]) -> list[Any]:
        """An instance of each, or None where a join found no row; then the columns selected after them."""
        values, found = iter(row), []
        for model, fields in self.tables:
            own = [
                json.loads(value) if value is not None and isinstance(field, models.JSONField) else value
                for field, value in zip(fields, values, strict=False)
            ]
            names = [field.attname for field in fields]
            found.append(None if own[0] is None else model.from_db(DEFAULT_DB_ALIAS, names, own))
        return [*found, *values]
