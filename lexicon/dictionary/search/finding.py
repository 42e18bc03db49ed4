"""Searching the dictionary, by form and by meaning."""

from collections.abc import Mapping
from itertools import groupby
from operator import attrgetter

from django.core.exceptions import EmptyResultSet
from django.db.models import QuerySet
from rapidfuzz.distance import OSA

from lexicon.dictionary.models import Entry
from lexicon.dictionary.search import keys
from lexicon.dictionary.search.matches import Match, Matches, Stretch
from workbench.projects.gate import Gate
from workbench.projects.scoping import current_project
from workbench.writing.text import typed

MAX_WORDS = 6
MIN_NEAR = 2
BOTH = (False, True)
"""Whole texts, then the words in them."""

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
    folded: Folded = {system.pk: system.fold(text)[: keys.MAX_KEY] for system in keys.systems().values()}
    best: dict[int, None] = {}
    for stage in (_as_typed, _with_all_words, _near):
        if len(best) < limit:
            best |= dict.fromkeys(match.entry for match in stage(matches, text, folded))
    ids = list(best)[:limit]
    found = entries.order_by().in_bulk(ids)
    runs = groupby((found[pk] for pk in ids if pk in found), attrgetter("headword"))
    return [entry for _, run in runs for entry in sorted(run, key=attrgetter("homograph"))]


def _as_typed(matches: Matches, text: str, folded: Folded) -> list[Match]:
    asked = sorted(set(folded.values()))
    stretches = [Stretch.equal(key, word=False, text=text) for key in asked]
    stretches += [
        stretch(key, word=word)
        for stretch in (Stretch.equal, Stretch.longer)
        for word in BOTH
        for key in asked
    ]

    def rank(match: Match) -> tuple[object, ...]:
        longer = len(match.key) - len(folded[match.writing_system])
        marks = 0 if longer or match.word else OSA.distance(text, match.text, processor=str.lower)
        return match.text != text, longer > 0, match.word, longer, match.weight, marks, match.key, match.entry

    found = matches.read(stretches, abreast=len(asked))
    return sorted((match for match in found if match.key.startswith(folded[match.writing_system])), key=rank)


def _with_all_words(matches: Matches, text: str, folded: Folded) -> list[Match]:
    """Entries that have the query's words in any order. The last may be unfinished."""
    found = []
    for key in sorted(set(folded.values())):
        if len(words := keys.words(key)[:MAX_WORDS]) > 1:
            others = [Stretch.equal(word, word=True) for word in words[:-1]]
            others.append(unfinished := Stretch.longer(words[-1], word=True))
            # The longest word is likely to be the rarest.
            others.remove(rarest := max(others, key=lambda stretch: len(stretch.first)))
            kinds = (Stretch.equal, Stretch.longer) if rarest is unfinished else (Stretch.equal,)
            found += matches.read(
                [kind(rarest.first, word=word) for kind in kinds for word in BOTH], also=others
            )
    return sorted(found, key=lambda match: (len(match.key), match.weight, match.entry))


def _near(matches: Matches, text: str, folded: Folded) -> list[Match]:
    if not (asked := {key for key in folded.values() if MIN_NEAR <= len(key) <= keys.MAX_NEAR + 1}):
        return []
    costs = {key: min(_cost(each, key) for each in asked) for key in matches.near_keys(asked)}
    near = sorted(
        (typos, word, stray, key)
        for key, (typos, stray) in costs.items()
        for word in BOTH
        if 0 < typos <= _typos_allowed(key)
    )
    found = matches.read([Stretch.equal(key, word=word) for _, word, _, key in near])
    return sorted(found, key=lambda m: (costs[m.key][0], m.word, costs[m.key], m.weight, m.entry))


def _typos_allowed(key: str) -> int:
    return 1 if len(key) < 6 else 2


def _cost(asked: str, key: str) -> tuple[int, bool]:
    """The number of typos, and whether one is a stray letter.

    A letter can be left out or swapped in one way only, and be wrong in dozens, so the first explain more.
    """
    return OSA.distance(asked, key), len(key) <= len(asked) and sorted(key) != sorted(asked)
