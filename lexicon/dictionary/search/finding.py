"""Searching the dictionary, by form and by meaning."""

from collections.abc import Iterator, Mapping

from django.core.exceptions import EmptyResultSet
from django.db.models import QuerySet
from rapidfuzz.distance import OSA

from lexicon.dictionary.models import Entry
from lexicon.dictionary.search import keys
from lexicon.dictionary.search.matches import Match, Matches, read
from workbench.projects.gate import Gate
from workbench.projects.scoping import current_project
from workbench.writing.text import typed

MAX_WORDS = 6
MIN_NEAR = 2

Folded = Mapping[int | None, str]
"""The query's key in each writing system."""


def find(query: str, gate: Gate, *, within: QuerySet[Entry] | None = None, limit: int = 20) -> list[Entry]:
    """Exact matches, then those but for case, marks and confusable letters, prefixes, and near misses."""
    text, project = typed(query[: keys.MAX_KEY * 4])[: keys.MAX_KEY], current_project()
    entries = Entry.objects.all() if within is None else within
    if not text or limit < 1 or project is None:
        return []
    try:
        matches = Matches(gate.filter(entries), gate.sources, project, limit)
    except EmptyResultSet:
        return []
    folded = {system.pk: system.fold(text)[: keys.MAX_KEY] for system in keys.systems().values()}
    best: dict[int, None] = {}
    for stage in (_as_typed, _with_all_words, _near):
        if len(best) < limit:
            best |= dict.fromkeys(match.entry for match in stage(matches, text, folded))
    ids = list(best)[:limit]
    found = entries.order_by().in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def _as_typed(matches: Matches, text: str, folded: Folded) -> list[Match]:
    queries = [
        query
        for key in sorted(set(folded.values()))
        for query in (
            matches.whole(key, text),
            matches.word(key),
            matches.completing(key, word=False),
            matches.completing(key, word=True),
        )
    ]

    def rank(match: Match) -> tuple[object, ...]:
        longer = len(match.key) - len(folded[match.writing_system])
        marks = 0 if longer or match.word else OSA.distance(text, match.text, processor=str.lower)
        return match.text != text, longer > 0, match.word, longer, match.weight, marks, match.key, match.entry

    return sorted((m for m in read(queries) if m.key.startswith(folded[m.writing_system])), key=rank)


def _with_all_words(matches: Matches, text: str, folded: Folded) -> list[Match]:
    spellings = [keys.words(key)[:MAX_WORDS] for key in sorted(set(folded.values()))]
    queries = [
        matches.with_all(words, word=word) for words in spellings if words[1:] for word in (True, False)
    ]
    return sorted(read(queries), key=lambda match: (match.weight, match.entry)) if queries else []


def _near(matches: Matches, text: str, folded: Folded) -> Iterator[Match]:
    asked = {key for key in folded.values() if MIN_NEAR <= len(key) <= keys.MAX_NEAR + 1}
    if not asked:
        return
    costs = {key: min(_cost(each, key) for each in asked) for key in matches.near_keys(asked)}
    near = sorted(
        (key for key in costs if 0 < costs[key][0] <= _typos_allowed(key)), key=lambda k: (costs[k], k)
    )
    if near:
        found = read([matches.of_keys(near, word=word) for word in (False, True)])
        yield from sorted(found, key=lambda m: (costs[m.key][0], m.word, costs[m.key], m.weight, m.entry))


def _typos_allowed(key: str) -> int:
    return 1 if len(key) < 6 else 2


def _cost(asked: str, key: str) -> tuple[int, bool]:
    """The number of typos, and whether one is a stray letter.

    A letter can be left out or swapped in one way only, and be wrong in dozens, so the first explain more.
    """
    return OSA.distance(asked, key), len(key) <= len(asked) and sorted(key) != sorted(asked)
