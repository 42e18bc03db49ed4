"""Storing a dictionary file's entries: adding the new, merging the changed, and asking about the rest."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import msgspec

from lexicon.dictionary import store, words
from lexicon.dictionary.models import Entry
from lexicon.documents import parts, provenance
from lexicon.documents.aligning import adopt_ids, complete_ids
from lexicon.documents.differences import between
from lexicon.documents.merging import merge
from lexicon.documents.parts import Part
from lexicon.documents.vocabulary import MEDIA
from lexicon.exchange import ancestors
from lexicon.exchange.matching import Match, Matching
from lexicon.exchange.models import Decision, Import, Link
from lexicon.formats.entries import Contents
from workbench.projects import bulk
from workbench.projects.models import Record, Source

BATCH = 4000
DELETED = Record.Status.DELETED


@dataclass
class Entries:
    imported: Import
    replay: ancestors.Replay
    outcomes: Counter[str] = field(default_factory=Counter)
    decisions: list[Decision] = field(default_factory=list)

    def store(self, contents: Contents, progress: Callable[[str, float], None]) -> Counter[str]:
        store.hold()
        matching = Matching(self.imported)
        matching.run(contents.entries, contents.deleted)
        self.outcomes["unchanged"] = sum(m.record.records for m in matching.matches if m.is_unchanged)
        changed = [match for match in matching.matches if not match.is_unchanged]
        for start in range(0, len(changed), BATCH):
            progress("Storing", start / len(changed))
            self._batch(changed[start : start + BATCH], matching.lineage)
        self._offer_deletions(matching)
        bulk.insert(self.decisions)
        self.outcomes["decisions"] = len(self.decisions)
        return self.outcomes

    def _batch(self, matches: Sequence[Match], lineage: int) -> None:
        stored = Entry.objects.in_bulk([match.entry_id for match in matches if match.entry_id])
        bases = ancestors.find([(m, stored[m.entry_id]) for m in matches if m.entry_id], self.replay)
        # An entry that is back in the file is no longer missing from it.
        Decision.objects.filter(
            entry__in=list(stored), conflict__isnull=True, kind=Decision.Kind.DELETION
        ).delete()
        entries, saving = [], []
        for match in matches:
            provenance.credit(match.record.entry, self.imported.source_id)
            entry = stored.get(match.entry_id or 0)
            if entry is None or (entry.status == DELETED and match not in bases):
                entry, outcome = self._add(match, entry), "added"
            else:
                outcome = "updated" if self._update(match, entry, bases.get(match)) else "unchanged"
            self.outcomes[outcome] += match.record.records
            entries.append(entry)
            if outcome != "unchanged":
                saving.append(entry)
        store.save(saving, self.imported.change)
        bulk.insert(
            [
                Link(
                    imported_id=self.imported.pk,
                    lineage_id=match.link.lineage_id if match.link else lineage,
                    entry_id=entry.pk,
                    key=match.key,
                    headword=match.headword,
                    digest=match.digest,
                    stamp=match.record.stamp,
                    version=entry.version,
                    base=None if entry.whole is match.record.entry else parts.dump(match.record.entry),
                )
                for match, entry in zip(matches, entries, strict=True)
            ]
        )

    def _add(self, match: Match, undone: Entry | None) -> Entry:
        entry = undone or Entry(**{"uuid": match.uuid} if match.uuid else {})
        entry.whole, entry.source_id = match.record.entry, self.imported.source_id
        entry.status, entry.visibility = Record.Status.ACCEPTED, self.imported.choices["visibility"]
        return entry

    def _update(self, match: Match, entry: Entry, base: Part | None) -> bool:
        """Merge the record into its entry, and say whether that changed it."""
        theirs, ours = match.record.entry, entry.whole
        if base is None:
            merged, conflicts = words.join(ours, theirs)
        else:
            adopt_ids(theirs, base)
            complete_ids(theirs)
            _keep_files(theirs, base)
            merged, conflicts = merge(base, ours, theirs, ask_to_delete=True)
        if base is None or match.record.stamp:
            # Notes that only a format reads, such as the date that an export wrote, are no change.
            changed = _substance(merged) != _substance(ours) or (base is None and self._outlasts(entry))
        else:
            changed = merged != ours
        if entry.status == DELETED:
            conflicts = []
            if between(ours, merged):
                self._ask(entry, Decision.Kind.CLASH)
        for conflict in conflicts:
            self._ask(entry, conflict.kind, msgspec.to_builtins(conflict))
        entry.whole = merged if changed else ours
        return changed

    def _outlasts(self, entry: Entry) -> bool:
        """Whether the file must be named as a source of what it repeats, because speakers can withdraw."""
        return not self.spoken.isdisjoint(entry.part_sources)

    @cached_property
    def spoken(self) -> set[int]:
        return set(Source.objects.exclude(people=None).values_list("pk", flat=True))

    def _ask(self, entry: Entry, kind: str, conflict: object = None) -> None:
        self.decisions.append(
            Decision(imported=self.imported, entry_id=entry.pk, kind=kind, conflict=conflict)
        )

    def _offer_deletions(self, matching: Matching) -> None:
        lacking = Entry.objects.filter(pk__in=[link.entry_id for link in matching.missing]).exclude(
            status=DELETED
        )
        for entry in lacking.only("pk").order_by("pk"):
            self._ask(entry, Decision.Kind.DELETION)
        bases = dict(
            Link.objects.filter(pk__in=[link.pk for link in matching.missing]).values_list("pk", "base")
        )
        gone = {"pk": None, "digest": "", "imported_id": self.imported.pk}
        bulk.insert([Link(**link._asdict() | gone, base=bases[link.pk]) for link in matching.missing])


def _keep_files(theirs: Part, base: Part) -> None:
    """A file that comes without its recordings has not deleted them."""
    files = {field.text: field.file for part in base.walk() for field in part.fields if field.file}
    for field_ in (each for part in theirs.walk() for each in part.fields if each.name in MEDIA):
        field_.file = field_.file or files.get(field_.text, "")


def _substance(entry: Part) -> list[object]:
    """All but the sources, and the entry's own notes for a format."""
    return [
        (part.id, part is entry or part.details, [(f.key, f.text, f.file, f.details) for f in part.fields])
        for part in entry.walk()
    ]
