"""The project that the running code belongs to. Queries outside a scope fail."""

from contextlib import AbstractContextManager

from django.db import connection
from django_scopes import ScopeError, get_scope, scope


def within(project_id: int) -> AbstractContextManager[None]:
    if project_id is None:
        raise ScopeError("A scope needs a project: with none, queries would see every project.")
    return scope(project=project_id)


def current_project() -> int | None:
    return get_scope().get("project")


def lock(subject: str) -> None:
    """Until this transaction ends, wait for and keep out others who lock the same subject of this project."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, %s))", [subject, current_project()])
