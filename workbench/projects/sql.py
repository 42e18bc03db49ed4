"""Plain SQL, for the few paths so busy that the ORM takes longer to ask than PostgreSQL takes to answer."""

from typing import Any

from django.db import connection

from workbench.projects.scoping import current_project


def rows(query: str, **values: object) -> list[Any]:
    """The query names its values as %(name)s, and must itself keep to %(project)s."""
    with connection.cursor() as cursor:
        cursor.execute(query, {"project": current_project(), **values})  # type: ignore[dict-item]
        return cursor.fetchall() if cursor.description else []
