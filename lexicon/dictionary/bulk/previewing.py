"""Finding what a bulk edit would change. The job's result holds counts, ids and versions, and no text."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import msgspec

from lexicon.dictionary import display, editing
from lexicon.dictionary.bulk import orders
from lexicon.dictionary.bulk.orders import Editor, Order
from lexicon.dictionary.models.entries import DICTIONARY_ORDER
from lexicon.documents import parts
from lexicon.documents.differences import Difference, between
from lexicon.documents.rewriting import Unfit
from workbench.jobs import queueing, running
from workbench.jobs.models import Job, Queue
from workbench.projects.models import Person

KIND = "bulk-preview"
SHOWN = 20
AT_ONCE = 300
"""Up to this many entries are tried without waiting for a worker."""


class Sample(NamedTuple):
    entry: display.Summary
    differences: list[Difference]


def start(order: Order, *, by: Person, typed: dict[str, object] | None = None) -> Job:
    """`typed` is the form as it was filled in, for changing the edit later."""
    few = Editor(order, by=by).entries()[: AT_ONCE + 1].count() <= AT_ONCE
    here = few and not (order.rewrite and order.rewrite.is_pattern)
    queue = "" if here else Queue.QUICK
    job = queueing.enqueue(KIND, queue, by=by, order=msgspec.to_builtins(order), typed=typed or {})
    if here:
        running.run(job.pk)
    return job


def work(claim: running.Claim) -> None:
    editor = Editor(orders.load(claim.job.params["order"]), by=claim.job.by)
    entries = editor.entries().order_by(*DICTIONARY_ORDER).only("document", "version", "status", "visibility")
    total, versions, unfit = entries.count() or 1, [], Counter[str]()
    for done, entry in enumerate(entries.iterator(orders.BATCH)):
        claim.progress("Trying the edit on each entry", done / total)
        try:
            if editor.edit(entry):
                versions.append((entry.pk, entry.version))
        except Unfit as reason:
            unfit[str(reason)] += 1
    summary = {"count": len(versions), "unfit": unfit.most_common(), "first": versions[:SHOWN]}
    claim.finish({"summary": summary, "versions": versions})


def samples(order: Order, versions: list[tuple[int, int]], *, by: Person) -> list[Sample]:
    """What the order does to those of these entries that are still at these versions."""
    editor, wanted, found = Editor(order, by=by), dict(versions), []
    for entry in editor.entries().filter(pk__in=wanted).order_by(*DICTIONARY_ORDER):
        summary, before = display.summary(entry, editor.gate), parts.copy(entry.shown(editor.gate))
        status, visibility = entry.status, entry.visibility
        with suppress(Unfit):
            if entry.version == wanted[entry.pk] and editor.edit(entry):
                differences = between(before, entry.shown(editor.gate))
                for name, labels, was, now in (
                    ("Status", editing.STATUSES, status, entry.status),
                    ("Visibility", editing.VISIBILITIES, visibility, entry.visibility),
                ):
                    if was != now:
                        differences.append(Difference(name, "", str(labels[was]), str(labels[now])))
                found.append(Sample(summary, differences))
    return found
