"""Which entry each record of a dictionary file is, and whether the file is a new copy of an earlier one."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

import msgspec

from lexicon.dictionary.models import Entry
from lexicon.documents.aligning import likeness, values
from lexicon.documents.parts import Part
from lexicon.documents.reading import headword
from lexicon.exchange import stamps
from lexicon.exchange.models import Import, Link
from lexicon.formats.entries import Incoming
from workbench.projects.models import Record, Visibility

ENOUGH_TO_TELL = 20


@dataclass(eq=False, slots=True)
class Match:
    record: Incoming
    headword: str
    digest: str
    uuid: UUID | None
    left_at: int
    """The version that an export stamped on it, or 0."""
    entry_id: int | None = None
    link: Any = None
    known: bool = False
    """Another file gave exactly this."""

    @property
    def key(self) -> str:
        return self.record.key

    @property
    def is_unchanged(self) -> bool:
        link = self.link
        return self.known or (
            link is not None and link.digest == self.digest and self.record.stamp in ("", link.stamp)
        )


def current_links(format_: str) -> list[Any]:
    columns = ("pk", "lineage_id", "entry_id", "key", "headword", "digest", "stamp", "version")
    rows = Link.objects.filter(imported__format=format_).order_by("pk").values_list(*columns, named=True)
    return sorted({(row.lineage_id, row.entry_id): row for row in rows}.values())


def _match(record: Incoming, sealed: str) -> Match:
    uuid, version = stamps.read(record.stamp, sealed)
    if uuid is None and len(record.key) == 36:
        with suppress(ValueError):
            uuid = UUID(record.key)
    digest = hashlib.blake2b(msgspec.json.encode(record.entry), digest_size=16).hexdigest()
    return Match(record, headword(record.entry).text, digest, uuid, version)


@dataclass
class Matching:
    """A UUID names its entry anywhere. Other ids, and headwords, do so only in a copy of the same file."""

    imported: Import
    matches: list[Match] = field(default_factory=list)
    lineage: int = 0
    missing: list[Any] = field(default_factory=list)
    """The links of the earlier copy's entries that this one lacks."""

    def run(self, records: list[Incoming], deleted_keys: list[str]) -> None:
        sealed = stamps.seal(self.imported.project)
        self.matches = [_match(record, sealed) for record in records]
        links = current_links(self.imported.format)
        self._by_uuid(links)
        self.lineage = self._lineage(links) or self.imported.pk
        taken = {match.entry_id for match in self.matches}
        self.missing = [
            link for link in links if link.lineage_id == self.lineage and link.entry_id not in taken
        ]
        self._pair(lambda one: one.key)
        self._pair(lambda one: not one.key and one.digest)
        self._by_likeness()
        self._pair(lambda one: not one.key and one.headword)
        self._with_other_files(links)
        gone = set(deleted_keys)
        self.missing += [
            link
            for link in links
            if link.key in gone and link.lineage_id != self.lineage and len(link.key) == 36
        ]
        self.missing = [link for link in self.missing if link.digest]

    @property
    def _open(self) -> list[Match]:
        return [match for match in self.matches if match.entry_id is None and not match.known]

    def _by_uuid(self, links: list[Any]) -> None:
        named = Entry.objects.filter(uuid__in=[match.uuid for match in self.matches if match.uuid])
        ids, latest, seen = (
            dict(named.values_list("uuid", "pk")),
            {link.entry_id: link for link in links},
            set(),
        )
        for match in self.matches:
            if match.uuid in seen:  # A record that was copied with its id is another entry.
                match.uuid, match.left_at = None, 0
            elif match.uuid:
                seen.add(match.uuid)
                match.entry_id = ids.get(match.uuid)
                match.link = latest.get(match.entry_id)

    def _lineage(self, links: list[Any]) -> int | None:
        """The earlier file that mostly stands in this one, or which has its name and half its headwords."""
        digests, heads = {m.digest for m in self.matches}, {m.headword for m in self.matches}
        entries = {match.entry_id for match in self.matches}
        size, same, alike = (Counter[int]() for _ in range(3))
        for link in (link for link in links if link.digest):
            size[link.lineage_id] += 1
            same[link.lineage_id] += link.digest in digests or link.entry_id in entries
            alike[link.lineage_id] += link.headword in heads
        terms = {f"choices__{name}": self.imported.choices[name] for name in ("visibility", "machine")}
        on_these_terms = Import.objects.filter(pk__in=list(size), **terms).values_list("pk", flat=True)
        namesakes = Link.objects.filter(imported__name=self.imported.name)
        named = set(namesakes.values_list("lineage", flat=True).distinct())

        def is_copy(lineage: int) -> bool:
            return (
                same[lineage] * 2 > size[lineage]
                or (lineage in named and alike[lineage] * 2 >= min(size[lineage], len(self.matches)))
                or alike[lineage] >= max(ENOUGH_TO_TELL, 0.9 * size[lineage], 0.9 * len(self.matches))
            )

        return max(
            filter(is_copy, on_these_terms), key=lambda lineage: (same[lineage], alike[lineage]), default=None
        )

    def _take(self, match: Match, link: Any) -> None:
        match.entry_id, match.link = link.entry_id, link

    def _drop_taken(self) -> None:
        taken = {match.entry_id for match in self.matches}
        self.missing = [link for link in self.missing if link.entry_id not in taken]

    def _pair(self, by: Callable[[Any], Hashable]) -> None:
        """Pair records and links that agree in something, in their order."""
        waiting = defaultdict(list)
        for link in reversed(self.missing):
            waiting[by(link)].append(link)
        for match in self._open:
            if (shared := by(match)) and waiting.get(shared):
                self._take(match, waiting[shared].pop())
        self._drop_taken()

    def _by_likeness(self) -> None:
        """Tell homographs apart by their content, and follow a record whose headword alone was changed."""
        records = [match for match in self._open if not match.key]
        links = {link.entry_id: link for link in self.missing if not link.key}
        if not records or not links:
            return
        candidates = defaultdict(list)
        for entry in Entry.objects.filter(pk__in=list(links)).only("document"):
            for handle in (links[entry.pk].headword, _meaning(entry.whole)):
                candidates[handle].append((entry.pk, values(entry.whole)))
        scored = []
        for index, match in enumerate(records):
            mine, meaning = values(match.record.entry), _meaning(match.record.entry)
            renamed = candidates[meaning] if meaning and len(candidates[meaning]) == 1 else []
            for rank, group in enumerate((candidates[match.headword][:50], renamed)):
                scored += [(rank, -likeness(mine, theirs), index, pk) for pk, theirs in group]
        for _, _, index, pk in sorted(scored):
            if records[index].entry_id is None and pk in links:
                self._take(records[index], links.pop(pk))
        self._drop_taken()

    def _with_other_files(self, links: list[Any]) -> None:
        """What another file gave exactly is known, and a plain word list adds to each headword's entry."""
        visibility = self.imported.choices["visibility"]
        levels = [visibility, Visibility.PUBLIC] if visibility == Visibility.MEMBERS else [visibility]
        live = Entry.objects.filter(visibility__in=levels, status=Record.Status.ACCEPTED)
        digests = {match.digest for match in self._open}
        twins = {
            link.entry_id: link.digest
            for link in links
            if link.digest in digests and link.lineage_id != self.lineage
        }
        known = {twins[pk] for pk in live.filter(pk__in=list(twins)).values_list("pk", flat=True)}
        for match in self._open:
            match.known = match.digest in known
        if self.imported.format != "sheet":
            return
        words = [match for match in self._open if not match.key and not match.record.entry.named("homograph")]
        taken = {match.entry_id for match in self.matches}
        rows = live.filter(headword__in=[match.headword for match in words], homograph=0)
        lone = {word: pk for word, pk in rows.values_list("headword", "pk") if pk not in taken}
        for match in words:
            match.entry_id = lone.pop(match.headword, None)


def _meaning(entry: Part) -> frozenset[Hashable]:
    return frozenset(value for value in values(entry) if value[0][0] in ("gloss", "definition"))
