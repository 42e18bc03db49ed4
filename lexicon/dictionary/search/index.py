"""Keeping the search index in step with the entries. Callers hold the dictionary's lock."""

from collections.abc import Sequence

from django.db import connection
from django.db.backends.utils import CursorWrapper

from lexicon.dictionary.models import Entry
from lexicon.dictionary.search import keys
from lexicon.dictionary.search.texts import rows
from workbench.projects.bulk import MANY

ADD_FORMS = """
    COPY dictionary_form (project_id, entry_id, weight, sense, writing_system_id, key, text, word, sources)
    FROM STDIN (FORMAT BINARY)"""
FORM_TYPES = ["int8", "int8", "int2", "text", "int8", "text", "text", "bool", "int8[]"]
ADD_KEYS = "COPY dictionary_key (project_id, key, neighbours) FROM STDIN (FORMAT BINARY)"
KEY_TYPES = ["int8", "text", "int4[]"]
DROP_UNUSED_KEYS = """
    DELETE FROM dictionary_key k WHERE project_id = %s AND key = ANY(%s) AND NOT EXISTS (
        SELECT FROM dictionary_form f
        WHERE f.project_id = k.project_id AND f.word IN (false, true)
            AND length(f.key) = length(k.key) AND f.key = k.key
        OFFSET 0)"""


def add(entries: Sequence[Entry]) -> None:
    if not entries:
        return
    project, systems = entries[0].project_id, keys.systems()
    near = set()
    with connection.cursor() as cursor, connection.wrap_database_errors:
        with cursor.copy(ADD_FORMS) as copy:
            copy.set_types(FORM_TYPES)
            for entry in entries:
                owner = project, entry.pk
                for row in rows(entry.whole, systems):
                    copy.write_row(owner + row)
                    _, sense, _, key, _, _, _ = row
                    if len(key) <= keys.MAX_NEAR and not (sense and " " in key):
                        near.add(key)
        _add_keys(cursor, near, project)
        if len(entries) >= MANY:
            cursor.execute("ANALYZE dictionary_form (project_id, entry_id), dictionary_key (project_id)")


def _add_keys(cursor: CursorWrapper, wanted: set[str], project: int) -> None:
    cursor.execute(
        "SELECT key FROM dictionary_key WHERE project_id = %s AND key = ANY(%s)", [project, [*wanted]]
    )
    if new := wanted - {key for (key,) in cursor.fetchall()}:
        with cursor.copy(ADD_KEYS) as copy:
            copy.set_types(KEY_TYPES)
            for key in sorted(new):
                copy.write_row((project, key, keys.neighbours(key, project)))
        # GIN keeps new rows in a list that every search would read from end to end.
        cursor.execute("SELECT gin_clean_pending_list('key_neighbours')")


def remove(entries: Sequence[Entry]) -> None:
    if not entries:
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "DELETE FROM dictionary_form WHERE entry_id = ANY(%s) RETURNING key", [[e.pk for e in entries]]
        )
        cursor.execute(DROP_UNUSED_KEYS, [entries[0].project_id, list({key for (key,) in cursor.fetchall()})])
