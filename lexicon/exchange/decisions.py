"""Deciding on the clashes and deletions that a changed file brought."""

from collections import defaultdict
from typing import NamedTuple

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from lexicon.dictionary import display, store
from lexicon.dictionary.models import Entry
from lexicon.documents import parts, provenance
from lexicon.documents.differences import Difference, between
from lexicon.documents.merging import Conflict, settle
from lexicon.exchange.models import Decision, Import
from workbench.projects import audit
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Person, Purpose, Record
from workbench.projects.roles import Permission


class Question(NamedTuple):
    decision: Decision
    word: display.Summary
    differences: list[Difference]
    """What taking the file's side would change."""


def waiting(reader: Person) -> QuerySet[Decision]:
    entries = Gate(reader, Purpose.SHOW, with_deleted=True).filter(Entry.objects.all())
    return Decision.objects.filter(entry__in=entries).order_by("kind", "pk")


def question(decision: Decision, gate: Gate) -> Question:
    if decision.conflict is None:
        return Question(decision, display.summary(decision.entry, gate), [])
    taken = parts.copy(decision.entry.whole)
    settle(taken, msgspec.convert(decision.conflict, Conflict))
    return Question(
        decision,
        display.summary(decision.entry, gate),
        between(decision.entry.shown(gate), provenance.redact(taken, gate.sources)),
    )


@transaction.atomic
def decide(chosen: QuerySet[Decision], *, take_theirs: bool, by: Person) -> int:
    by.require(Permission.CURATE)
    store.hold()
    decisions = list(chosen & waiting(by))
    by_import = defaultdict(list)
    for decision in decisions if take_theirs else ():
        by_import[decision.imported_id].append(decision)
    for imported, taken in by_import.items():
        entries = Entry.objects.in_bulk([decision.entry_id for decision in taken])
        for decision in taken:
            entry = entries[decision.entry_id]
            if decision.conflict:
                settle(entry.whole, msgspec.convert(decision.conflict, Conflict))
            else:
                deleting = decision.kind == Decision.Kind.DELETION
                entry.status = Record.Status.DELETED if deleting else Record.Status.ACCEPTED
        store.save(
            list(entries.values()), change := Change.objects.create(by=by, action="took a file's side")
        )
        Import.objects.only("pk").get(pk=imported).decided.add(change)
    Decision.objects.filter(pk__in=[decision.pk for decision in decisions]).delete()
    audit.record(
        by, "decided", by.project, decisions=len(decisions), side="file" if take_theirs else "project"
    )
    return len(decisions)
