"""Storing a dictionary file's entries: adding the new, merging the changed, and asking about the rest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from uuid import uuid4

import msgspec

from lexicon.dictionary import store, words
from lexicon.dictionary.models import Entry, Merge
from lexicon.documents import parts, provenance
from lexicon.documents.aligning import values
from lexicon.documents.merging import Conflict, merge
from lexicon.documents.parts import Part
from lexicon.exchange import ancestors, erasing
from lexicon.exchange.matching import Match, Matching
from lexicon.exchange.models import Decision, Import, Link
from lexicon.exchange.reconciling import moved_into, reconcile
from lexicon.formats.entries import Contents
from workbench.errors import Refusal
from workbench.projects import bulk
from workbench.projects.models import Record, Source, Visibility

BATCH = 6000
NOT_FOR_PUBLIC = "do-not-publish-in"
DELETED = Record.Status.DELETED


@dataclass
class Entries:
    """`outcomes` counts the records, the new `decisions`, and what was only `noted` for the next merge."""

    imported: Import
    replay: ancestors.Replay
    ends_mid_line: bool
    outcomes: Counter[str] = field(default_factory=Counter)

    def store(self, contents: Contents, progress: Callable[[str, float], None]) -> Counter[str]:
        store.hold()
        matching = Matching(self.imported)
        matching.run(contents)
        if self.ends_mid_line and matching.missing and not matching.matches[-1].is_unchanged:
            raise Refusal(
                f"{self.imported.name} seems to be cut short, since it ends in mid-line and lacks "
                f"{len(matching.missing):,} of its entries: if it is whole, end it with a line break."
            )
        self.imported.save(update_fields=["departure"])
        self.outcomes["unchanged"] = sum(m.record.records for m in matching.matches if m.is_unchanged)
        # An entry that is back in the file is no longer missing from it.
        present = [match.entry_id for match in matching.matches if match.entry_id]
        lacking = Decision.objects.filter(conflict__isnull=True, kind=Decision.Kind.DELETION)
        self.outcomes["noted"] += lacking.filter(
            entry__in=present, imported__format=self.imported.format
        ).delete()[0]
        changed = [match for match in matching.matches if not match.is_unchanged]
        if outdated := erasing.outdated(changed):
            changed = [match for match in changed if match not in outdated]
            for match in outdated:
                self.outcomes["unchanged"] += match.record.records
                match.record.entry = Part("entry")  # So that its recordings are not stored.
            contents.notes.append(
                f"Entries left as they are, because this copy holds work that has since been erased: "
                f"{len(outdated):,}. Delete the copy, and export again."
            )
        for start in range(0, len(changed), BATCH):
            progress("Storing", start / len(changed))
            self._batch(changed[start : start + BATCH], matching.lineage)
        self._offer_deletions(matching)
        if matching.lineage != self.imported.pk:
            contents.notes.append(
                f"It was read as a new copy of {Import.objects.get(pk=matching.lineage).name}."
            )
        if matching.missing and len(contents.skipped) > len(contents.deleted):
            contents.notes.append("A record that was skipped is also listed as deleted: keep its entry.")
        if count := self.outcomes["kept back"]:
            contents.notes.append(
                f"Entries marked {NOT_FOR_PUBLIC} are for members, not the public: {count:,}."
            )
        return self.outcomes

    def _batch(self, matches: Sequence[Match], lineage: int) -> None:
        ids = [match.entry_id for match in matches if match.entry_id]
        survivors = {pk: self._survivor(pk) for pk in ids}
        stored = Entry.objects.in_bulk({*ids, *survivors.values()})
        found = [(match, stored[match.entry_id]) for match in matches if match.entry_id]
        bases = ancestors.find(found, self.imported.format, self.replay)
        undecided = Decision.objects.filter(
            entry__in=list(stored), conflict__isnull=False, imported__format=self.imported.format
        )
        waiting = defaultdict(list)
        for decision in undecided.order_by("pk"):
            waiting[decision.entry_id].append(decision)
        entries, saving, asking = [], {}, []
        for match in matches:
            provenance.credit(match.record.entry, self.imported.source_id)
            entries.append(entry := stored.get(match.entry_id or 0) or self._new(match))
            if not entry.pk or (entry.status == DELETED and match not in bases):
                self._fill(entry, match)
                outcome = "added"
            else:
                if survivors[entry.pk] != entry.pk and match in bases:
                    entry = stored[survivors[entry.pk]]
                    moved_into(entry.whole, match.record.entry, *bases[match])
                changed, questions = self._update(match, entry, bases.get(match), waiting.pop(entry.pk, []))
                outcome = "updated" if changed else "unchanged"
                asking += questions
            self.outcomes[outcome] += match.record.records
            if outcome != "unchanged":
                saving[entry.uuid] = entry
        store.save(list(saving.values()), self.imported.change)
        self._ask(asking)
        bulk.insert(
            [self._link(match, entry, lineage) for match, entry in zip(matches, entries, strict=True)]
        )

    def _new(self, match: Match) -> Entry:
        return Entry(project_id=self.imported.project_id, uuid=match.uuid or uuid4())

    def _fill(self, entry: Entry, match: Match) -> None:
        """For a new entry, or one whose import was undone."""
        entry.whole, entry.source_id = match.record.entry, self.imported.source_id
        entry.status, entry.visibility = Record.Status.ACCEPTED, self.imported.choices["visibility"]
        marks = (each.type for part in entry.whole.walk() for each in part.fields)
        if entry.visibility == Visibility.PUBLIC and NOT_FOR_PUBLIC in marks:
            entry.visibility = Visibility.MEMBERS
            self.outcomes["kept back"] += 1

    def _link(self, match: Match, entry: Entry, lineage: int) -> Link:
        return Link(
            project_id=self.imported.project_id,
            imported_id=self.imported.pk,
            lineage_id=match.link.lineage_id if match.link and not match.borrowed else lineage,
            entry_id=entry.pk,
            key=match.record.key,
            headword=match.headword,
            digest=match.digest,
            stamp=match.record.stamp,
            version=entry.version,
            base=None if entry.whole is match.record.entry else parts.dump(match.record.entry),
        )

    def _update(
        self, match: Match, entry: Entry, bases: list[Part] | None, waiting: list[Decision]
    ) -> tuple[bool, list[Decision]]:
        """Merge the record into its entry. Returns whether that changed it, and what is left to decide."""
        theirs, ours = match.record.entry, entry.whole
        if bases is None:
            merged, conflicts = words.join(ours, theirs)
            # A speaker can withdraw, so the file is named as a source even of what it only repeats.
            changed = _substance(merged) != _substance(ours) or not self.spoken.isdisjoint(entry.part_sources)
        else:
            earlier = {decision.pk: msgspec.convert(decision.conflict, Conflict) for decision in waiting}
            merged, conflicts = reconcile(bases, ours, theirs, list(earlier.values()))
            if settled := [pk for pk, conflict in earlier.items() if conflict not in conflicts]:
                Decision.objects.filter(pk__in=settled).delete()
            conflicts = [conflict for conflict in conflicts if conflict not in earlier.values()]
            self.outcomes["noted"] += bool(settled) or values(theirs) != values(bases[-1])
            # Notes that only a format reads, such as the date that an export wrote, are no change.
            plain = not match.record.stamp and not match.borrowed
            changed = merged != ours if plain else _substance(merged) != _substance(ours)
        entry.whole = merged if changed else ours
        if entry.status == DELETED:
            return changed, [self._question(entry.pk)] if values(merged) != values(ours) else []
        return changed, [self._question(entry.pk, conflict) for conflict in conflicts]

    @cached_property
    def spoken(self) -> set[int]:
        return set(Source.objects.exclude(people=None).values_list("pk", flat=True))

    @cached_property
    def merged_into(self) -> dict[int, int]:
        live = Merge.objects.filter(change__undone_by=None, went__status=DELETED)
        return dict(live.order_by("pk").values_list("went", "stayed"))

    def _survivor(self, pk: int) -> int:
        passed = set()
        while pk in self.merged_into and pk not in passed:
            passed.add(pk)
            pk = self.merged_into[pk]
        return pk

    def _question(self, entry_id: int, conflict: Conflict | None = None, kind: str = "clash") -> Decision:
        about = conflict and msgspec.to_builtins(conflict)
        return Decision(
            imported=self.imported,
            entry_id=entry_id,
            kind=conflict.kind if conflict else kind,
            conflict=about,
        )

    def _ask(self, questions: list[Decision]) -> None:
        bulk.insert(questions)
        self.outcomes["decisions"] += len(questions)

    def _offer_deletions(self, matching: Matching) -> None:
        """Of an entry that the file only added to, it can take back only what it added."""
        links = Link.objects.in_bulk([link.pk for link in matching.missing.values() if link])
        made = set(
            Link.objects.filter(
                entry__in=list(matching.missing), lineage=matching.lineage, base__isnull=True
            ).values_list("entry", flat=True)
        )
        questions = []
        for entry in (
            Entry.objects.filter(pk__in=list(matching.missing)).exclude(status=DELETED).order_by("pk")
        ):
            link = matching.missing[entry.pk]
            if link and not link.key and entry.pk not in made and (base := links[link.pk].base):
                bare = Part("entry", fields=(given := parts.load(base)).named("lexeme", "citation"))
                questions += [
                    self._question(entry.pk, one)
                    for one in merge(given, entry.whole, bare, ask_to_delete=True)[1]
                ]
            else:
                questions.append(self._question(entry.pk, kind=Decision.Kind.DELETION))
        self._ask(questions)
        gone = {"imported_id": self.imported.pk, "lineage_id": matching.lineage, "digest": "", "version": 0}
        bulk.insert(
            [
                Link(
                    entry_id=pk, key=link.key if link else "", headword=link.headword if link else "", **gone
                )
                for pk, link in matching.missing.items()
            ]
        )


def _substance(entry: Part) -> list[object]:
    """All but the sources, and the entry's own notes for a format."""
    return [
        (part.id, part is entry or part.details, [(f.key, f.text, f.file, f.details) for f in part.fields])
        for part in entry.walk()
    ]
