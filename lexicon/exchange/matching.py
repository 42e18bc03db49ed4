"""Which entry each record of a dictionary file is, and whether the file is a new copy of an earlier one."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

import msgspec

from lexicon.dictionary import store
from lexicon.dictionary.models import Entry
from lexicon.documents.aligning import likeness, values
from lexicon.documents.parts import Key, Part, load
from lexicon.documents.reading import headword
from lexicon.exchange import departures
from lexicon.exchange.models import Import, Link
from lexicon.formats.entries import Contents, Incoming
from workbench.errors import Refusal
from workbench.projects.models import Record, Visibility

ENOUGH_TO_TELL = 20
MOST_COMPARED = 50
SAME_TERMS = ("visibility", "machine")


@dataclass(eq=False, slots=True)
class Match:
    record: Incoming
    headword: str
    digest: str
    uuid: UUID | None
    stamp: departures.Stamp | None
    entry_id: int | None = None
    link: Any = None
    """What this file, or one with the very same record, last said of the entry."""
    borrowed: bool = False
    """The link is another file's."""

    @property
    def is_unchanged(self) -> bool:
        return bool(self.link) and not self.borrowed and self.link.digest == self.digest


def _links(format_: str) -> list[Any]:
    """The latest for each file, entry and stamp, in the order that they were made."""
    columns = ("pk", "lineage_id", "entry_id", "key", "headword", "digest", "stamp", "version")
    slot = ("lineage_id", "entry_id", "stamp")
    latest = Link.objects.filter(imported__format=format_).order_by(*slot, "-pk").distinct(*slot)
    return sorted(latest.values_list(*columns, named=True))


def _match(record: Incoming, stamp: departures.Stamp | None) -> Match:
    uuid = stamp.uuid if stamp else None
    if uuid is None and len(record.key) == 36:
        with suppress(ValueError):
            uuid = UUID(record.key)
    digest = hashlib.blake2b(msgspec.json.encode(record.entry), digest_size=16).hexdigest()
    return Match(record, headword(record.entry).text, digest, uuid, stamp)


@dataclass
class Matching:
    """A UUID names its entry anywhere. Other ids, and headwords, do so only in a copy of the same file."""

    imported: Import
    matches: list[Match] = field(default_factory=list)
    lineage: int = 0
    missing: dict[int, Any] = field(default_factory=dict)
    """The entries that this file had or left with, and now lacks, each with its link if it has one."""

    def run(self, contents: Contents) -> None:
        stamps = departures.read(record.stamp for record in contents.entries)
        self.imported.departure = departures.main(stamps.values())
        self.matches = [_match(record, stamps.get(record.stamp)) for record in contents.entries]
        links = _links(self.imported.format)
        self._by_uuid(links)
        own = [link for link in links if not link.stamp]
        self.lineage = (not self.imported.choices["separate"] and self._lineage(own)) or self.imported.pk
        taken = {match.entry_id for match in self.matches}
        self.missing = {link.entry_id: link for link in own if link.lineage_id == self.lineage}
        self.missing = {pk: link for pk, link in self.missing.items() if pk not in taken}
        self._by_digest()
        self._by_likeness()
        self._with_other_files(own)
        self._add_missing(links, set(contents.deleted))

    @property
    def _open(self) -> list[Match]:
        return [match for match in self.matches if match.entry_id is None]

    def _by_uuid(self, links: list[Any]) -> None:
        named = Entry.objects.filter(uuid__in=[match.uuid for match in self.matches if match.uuid])
        rows = named.values_list("uuid", "pk", "headword")
        ids, words, seen = {row[0]: row[1] for row in rows}, {row[0]: row[2] for row in rows}, set()
        latest = {(link.entry_id, link.stamp): link for link in links}
        for match in sorted(
            self.matches, key=lambda one: not one.uuid or one.headword != words.get(one.uuid)
        ):
            if match.uuid in seen:  # Of a record and its copy, the one that kept the headword is the entry.
                match.uuid = match.stamp = None
                match.record.stamp = ""
            elif match.uuid:
                seen.add(match.uuid)
                match.entry_id = ids.get(match.uuid)
                match.link = latest.get((match.entry_id, match.record.stamp))

    def _lineage(self, links: list[Any]) -> int | None:
        digests, heads = {m.digest for m in self.matches}, {m.headword for m in self.matches}
        entries = {match.entry_id for match in self.matches}
        size, same, alike = (Counter[int]() for _ in range(3))
        for link in (link for link in links if link.digest):
            size[link.lineage_id] += 1
            same[link.lineage_id] += link.digest in digests or link.entry_id in entries
            alike[link.lineage_id] += link.headword in heads
        alike_files = Import.objects.filter(
            pk__in=list(size), choices__dialect=self.imported.choices["dialect"]
        )
        candidates = alike_files.defer("header", "report").in_bulk()

        def lineages(**where: object) -> set[int]:
            return set(Link.objects.filter(**where).values_list("lineage", flat=True).distinct())

        named = lineages(imported__name=self.imported.name)
        returned = lineages(imported__departure=self.imported.departure) if self.imported.departure else ()

        def is_copy(lineage: int) -> bool:
            longer = max(size[lineage], len(self.matches))
            return (
                lineage in returned
                or same[lineage] * 2 > size[lineage]
                or (lineage in named and alike[lineage] * 2 >= longer)
                or alike[lineage] >= max(ENOUGH_TO_TELL, 0.9 * longer)
            )

        best = max(filter(is_copy, candidates), key=lambda one: (same[one], alike[one]), default=None)
        for term in SAME_TERMS if best and not self.imported.departure else ():
            if (earlier := candidates[best]).choices[term] != self.imported.choices[term]:
                raise Refusal(
                    f"This looks like a changed copy of {earlier.name}, "
                    f"whose {term} is “{earlier.choices[term]}”: "
                    "choose the same, or say that it is another dictionary (--separate)."
                )
        return best

    def _take(self, match: Match, entry_id: int) -> None:
        match.entry_id, match.link = entry_id, self.missing.pop(entry_id)

    def _by_digest(self) -> None:
        waiting = defaultdict(list)
        for pk in sorted(self.missing, reverse=True):
            waiting[self.missing[pk].digest].append(pk)
        for match in self._open:
            if waiting.get(match.digest):
                self._take(match, waiting[match.digest].pop())

    def _by_likeness(self) -> None:
        """Pair changed records by their content. A file's own ids only help, since sheets get renumbered."""
        # Where both sides have a UUID and they differ, it is another entry.
        records = [match for match in self._open if not match.uuid]
        if not records or not self.missing:
            return
        handles, meanings = defaultdict(list), {}
        for pk, had in sorted(self._as_last_read().items()):
            link, meanings[pk] = self.missing[pk], _meaning(had)
            for handle in (("key", link.key), ("headword", link.headword), ("meaning", _senses(had))):
                handles[handle].append(pk)
        places, scored = self._places(), []
        for index, match in enumerate(records):
            mine, key, senses = _meaning(match.record.entry), match.record.key, _senses(match.record.entry)
            keyed = handles["key", key] if key else []
            renamed = handles["meaning", senses] if senses and len(handles["meaning", senses]) == 1 else []
            for pk in {
                *handles["headword", match.headword][:MOST_COMPARED],
                *keyed[:MOST_COMPARED],
                *renamed,
            }:
                same_word, alike = self.missing[pk].headword == match.headword, likeness(mine, meanings[pk])
                # With nothing in common but the headword, it must at least stand where the entry stood.
                if alike or (same_word and (pk in keyed or places[match] == places[pk])):
                    scored.append((not same_word, -alike, pk not in keyed, index, pk))
        for *_, index, pk in sorted(scored):
            if records[index].entry_id is None and pk in self.missing:
                self._take(records[index], pk)

    def _as_last_read(self) -> dict[int, Part]:
        """The missing entries as the file had them, whatever has been edited here since."""
        entries = list(Entry.objects.filter(pk__in=list(self.missing)))
        versions = store.past((entry, self.missing[entry.pk].version) for entry in entries)
        links = Link.objects.filter(pk__in=[link.pk for link in self.missing.values()], base__isnull=False)
        had = {entry.pk: version or entry.whole for entry, version in zip(entries, versions, strict=True)}
        return had | {pk: load(base) for pk, base in links.values_list("entry", "base")}

    def _places(self) -> dict[Match | int, int]:
        """Each record's place among the file's homographs, and each entry's among those that it had."""
        had = {match.entry_id: match.link for match in self.matches if match.link} | self.missing
        sides: list[list[tuple[Any, str]]] = [
            [(match, match.headword) for match in self.matches],
            sorted((pk, link.headword) for pk, link in had.items()),
        ]
        places = {}
        for side in sides:
            counts = Counter[str]()
            for one, word in side:
                places[one] = counts[word]
                counts[word] += 1
        return places

    def _with_other_files(self, links: list[Any]) -> None:
        """What another file gave exactly is that entry, and a plain word list adds to each headword's."""
        visibility = self.imported.choices["visibility"]
        levels = [visibility, Visibility.PUBLIC] if visibility == Visibility.MEMBERS else [visibility]
        live = Entry.objects.filter(visibility__in=levels, status=Record.Status.ACCEPTED)
        digests, taken = {match.digest for match in self._open}, {match.entry_id for match in self.matches}
        twins = {
            link.entry_id: link for link in links if link.digest in digests and link.entry_id not in taken
        }
        waiting = defaultdict(list)
        for pk in live.filter(pk__in=list(twins)).order_by("-pk").values_list("pk", flat=True):
            waiting[twins[pk].digest].append(twins[pk])
        for match in self._open:
            if waiting.get(match.digest):
                match.link = waiting[match.digest].pop()
                match.entry_id, match.borrowed = match.link.entry_id, True
        if self.imported.format != "sheet":
            return
        words = [m for m in self._open if not m.record.key and not m.record.entry.named("homograph")]
        taken = {match.entry_id for match in self.matches}
        rows = live.filter(headword__in=[match.headword for match in words], homograph=0)
        lone = {word: pk for word, pk in rows.values_list("headword", "pk") if pk not in taken}
        for match in words:
            match.entry_id = lone.pop(match.headword, None)

    def _add_missing(self, links: list[Any], deleted_keys: set[str]) -> None:
        present = {match.entry_id for match in self.matches}
        self.missing |= {
            link.entry_id: link for link in links if len(link.key) == 36 and link.key in deleted_keys
        }
        left = set(self.imported.departure.entries) if self.imported.departure else set()
        if len(left & present) * 2 >= len(left):  # A small part of an export is an excerpt.
            self.missing |= dict.fromkeys(left - present)
        latest = {link.entry_id: link for link in links}
        self.missing = {
            pk: link
            for pk, link in self.missing.items()
            if pk not in present and (pk not in latest or latest[pk].digest)
        }


def _meaning(entry: Part) -> set[tuple[Key, str]]:
    return {value for value in values(entry) if value[0][0] not in ("lexeme", "citation")}


def _senses(entry: Part) -> frozenset[Hashable]:
    return frozenset(value for value in values(entry) if value[0][0] in ("gloss", "definition"))
