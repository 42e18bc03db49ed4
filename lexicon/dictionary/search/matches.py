"""Reading the index. Each query walks it in order, and stops when the gate has let enough by.

The gate is compiled once and tested row by row (`OFFSET 0` keeps the planner from joining instead), so the
time depends on the number of results wanted and not on the size of the dictionary.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from lexicon.dictionary.models import Entry
from lexicon.dictionary.search.keys import MAX_KEY, neighbours

LAST = "\U0010ffff"
ROWS_AN_ENTRY = 3
"""An entry can match by several texts, so more rows are read than entries are wanted."""
COLUMNS = "f.entry_id, f.writing_system_id, f.key, f.text, f.word, f.weight"
SHORTEST_FIRST = "length(f.key), f.key, f.weight"
SAME = "length(f.key) = length(%s) AND f.key = %s"
LONGER = "length(f.key) = ANY(%s::int[]) AND f.key > %s AND f.key < %s"
ALSO = """ AND EXISTS (
    SELECT FROM dictionary_form o
    WHERE o.entry_id = f.entry_id AND o.key BETWEEN %s AND %s AND o.sources && %s::bigint[] OFFSET 0)"""

Sql = tuple[str, list[object]]


class Match(NamedTuple):
    entry: int
    writing_system: int | None
    key: str
    text: str
    word: bool
    weight: int


def _array(numbers: Collection[int]) -> str:
    return "{" + ",".join(map(str, numbers)) + "}"


class Matches:
    """The index as far as it is of these entries, and was given by these sources."""

    def __init__(self, entries: QuerySet[Entry], sources: Collection[int], project: int, wanted: int) -> None:
        self.project, self.sources, self.rows = project, _array(sources), wanted * ROWS_AN_ENTRY
        self.passes = (
            entries.filter(pk=RawSQL("f.entry_id", [])).order_by().values("pk").query.sql_with_params()
        )

    def whole(self, key: str, text: str) -> Sql:
        """Texts that have this key, and first those written just so."""
        return self._select(f"NOT f.word AND {SAME}", [key, key, text], "f.text <> %s, f.weight")

    def word(self, key: str) -> Sql:
        return self._select(f"f.word AND {SAME}", [key, key], "f.weight")

    def completing(self, key: str, *, word: bool) -> Sql:
        lengths = _array(range(len(key) + 1, MAX_KEY + 1))
        return self._select(f"f.word = %s AND {LONGER}", [word, lengths, key, key + LAST], SHORTEST_FIRST)

    def with_all(self, words: Sequence[str], *, word: bool) -> Sql:
        """Entries that have all these words in any order. The last may be unfinished."""
        spans = [(each, each) for each in words[:-1]] + [(words[-1], words[-1] + LAST)]
        # The longest word is likely to be the rarest.
        start, end = spans.pop(max(range(len(spans)), key=lambda at: len(words[at])))
        lengths = _array([len(start)] if start == end else range(len(start), MAX_KEY + 1))
        return self._select(
            "f.word = %s AND length(f.key) = ANY(%s::int[]) AND f.key BETWEEN %s AND %s" + ALSO * len(spans),
            [word, lengths, start, end, *(each for span in spans for each in (*span, self.sources))],
            SHORTEST_FIRST,
        )

    def near_keys(self, keys: Collection[str]) -> list[str]:
        """Keys that may be a typo away from one of these. They have not passed the gate."""
        hashes = _array([each for key in keys for each in neighbours(key, self.project)])
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT project_id, key FROM dictionary_key WHERE neighbours && %s::int[]", [hashes]
            )
            return [key for project, key in cursor.fetchall() if project == self.project]

    def of_keys(self, keys: Sequence[str], *, word: bool) -> Sql:
        """In the order of the keys."""
        one, params = self._select(
            "f.word = %s AND length(f.key) = length(k) AND f.key = k", [word], "f.weight"
        )
        return f"SELECT m.* FROM unnest(%s::text[]) k, LATERAL ({one}) m LIMIT {self.rows}", [
            list(keys),
            *params,
        ]

    def _select(self, where: str, params: list[object], order: str) -> Sql:
        passes, gate_params = self.passes
        return (
            f"SELECT {COLUMNS} FROM dictionary_form f WHERE f.project_id = %s AND f.sources && %s::bigint[] "
            f"AND EXISTS ({passes} OFFSET 0) AND {where} ORDER BY {order} LIMIT {self.rows}",
            [self.project, self.sources, *gate_params, *params],
        )


def read(queries: Sequence[Sql]) -> list[Match]:
    with connection.cursor() as cursor:
        cursor.execute(
            " UNION ALL ".join(f"({sql})" for sql, _ in queries), [p for _, params in queries for p in params]
        )
        return list(map(Match._make, cursor.fetchall()))
