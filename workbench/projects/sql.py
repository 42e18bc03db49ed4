"""Plain SQL, for the few paths so busy that the ORM takes longer to ask than PostgreSQL takes to answer."""

import json
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, models

from workbench.projects.scoping import current_project


def rows(query: str, **values: object) -> list[Any]:
    """The query names its values as %(name)s, and must itself keep to %(project)s."""
    with connection.cursor() as cursor:
        cursor.execute(query, {"project": current_project(), **values})  # type: ignore[dict-item]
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
