"""Deciding on the clashes and deletions that a changed file brought."""

from typing import NamedTuple

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from lexicon.dictionary import store
from lexicon.dictionary.models import Entry
from lexicon.documents import parts, provenance
from lexicon.documents.differences import Difference, between
from lexicon.documents.merging import Conflict, settle
from lexicon.exchange.models import Decision
from workbench.projects import audit
from workbench.projects.gate import Gate
from workbench.projects.models import Change, Person, Purpose, Record
from workbench.projects.roles import Permission


class Question(NamedTuple):
    decision: Decision
    differences: list[Difference]
    """What taking the file's side would change."""


def waiting(reader: Person) -> QuerySet[Decision]:
    entries = Gate(reader, Purpose.SHOW, with_deleted=True).filter(Entry.objects.all())
    return Decision.objects.filter(entry__in=entries).order_by("kind", "pk")


def question(decision: Decision, gate: Gate) -> Question:
    if decision.conflict is None:
        return Question(decision, [])
    taken = parts.copy(decision.entry.whole)
    settle(taken, msgspec.convert(decision.conflict, Conflict))
    return Question(decision, between(decision.entry.shown(gate), provenance.redact(taken, gate.sources)))


@transaction.atomic
def decide(chosen: QuerySet[Decision], *, take_theirs: bool, by: Person) -> int:
    by.require(Permission.CURATE)
    store.hold()
    decisions = list(chosen & waiting(by))
    if not decisions:
        return 0
    change = Change.objects.create(by=by, action="took a file's side" if take_theirs else "kept")
    if take_theirs:
        entries = Entry.objects.in_bulk([decision.entry_id for decision in decisions])
        for decision in decisions:
            entry = entries[decision.entry_id]
            if decision.conflict:
                settle(entry.whole, msgspec.convert(decision.conflict, Conflict))
            else:
                deleting = decision.kind == Decision.Kind.DELETION
                entry.status = Record.Status.DELETED if deleting else Record.Status.ACCEPTED
        store.save(list(entries.values()), change)
    Decision.objects.filter(pk__in=[decision.pk for decision in decisions]).delete()
    audit.record(by, "decided", change, decisions=len(decisions), side="file" if take_theirs else "project")
    return len(decisions)
