"""Inserting many rows with PostgreSQL's COPY, which is several times as quick as `bulk_create`."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

import msgspec
from django.db import connection
from django.db.models import BinaryField, Field, JSONField, Model
from psycopg.types.json import Jsonb

MANY = 500


def insert(rows: Sequence[Model]) -> None:
    """Store new rows of one table as they are, and give each its id. No `pre_save` runs."""
    if not rows:
        return
    meta = rows[0]._meta
    fields = meta.concrete_fields
    table, quote = meta.db_table, connection.ops.quote_name
    values = attrgetter(*(field.attname for field in fields))
    documents = [index for index, field in enumerate(fields) if isinstance(field, JSONField)]
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.execute("SELECT pg_get_serial_sequence(%s, 'id')", [table])
        cursor.execute("SELECT nextval(%s) FROM generate_series(1, %s)", [cursor.fetchone()[0], len(rows)])
        ids = cursor.fetchall()
        with cursor.copy(f"COPY {quote(table)} ({_names(fields)}) FROM STDIN") as copy:
            for row, (pk,) in zip(rows, ids, strict=True):
                row.pk, row._state.adding = pk, False
                cells = list(values(row))
                for index in documents:
                    cells[index] = None if cells[index] is None else Jsonb(cells[index], msgspec.json.encode)
                copy.write_row(cells)
        # The planner must hear at once of a table that has grown by much: a command's server stops before
        # autovacuum comes round, and the next query would be planned for a table that is nearly empty.
        if len(rows) >= MANY:
            cursor.execute("SELECT reltuples FROM pg_class WHERE oid = %s::regclass", [table])
            if len(rows) > cursor.fetchone()[0] / 10:
                compared = (field for field in fields if not isinstance(field, JSONField | BinaryField))
                cursor.execute(f"ANALYZE {quote(table)} ({_names(compared)})")


def _names(fields: Iterable[Field]) -> str:
    return ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
