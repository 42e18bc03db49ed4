"""Erasing from entries and their history. What others gave stays; an entry with nothing left is deleted."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Q
from msgspec.structs import replace

from lexicon.corpus import erasing as corpus
from lexicon.dictionary import store
from lexicon.dictionary.bulk import applying, previewing
from lexicon.dictionary.models import Entry, Pair, Suggestion
from lexicon.documents import parts, provenance
from lexicon.documents.parts import Field, Part
from workbench.jobs.models import Job
from workbench.projects.erasure import naming
from workbench.projects.models import Change, Person, Record, Revision
from workbench.writing.mentions import Mentions

ACTION = "erased"
FILES = "$.**.file"


@dataclass
class Loss:
    """An entry and its past versions, with what is left of each in memory."""

    entry: Entry
    past: list[Revision]
    before: list[Part]
    after: list[Part]

    @property
    def texts(self) -> set[str]:
        """Those that no one else gave, in any version."""
        return {field.text for field in _fields(self.before)} - {field.text for field in _fields(self.after)}

    @property
    def emptied(self) -> bool:
        return not any(_fields(self.after[:1]))


def losses(sources: frozenset[int]) -> list[Loss]:
    """What erasing these sources would take from each entry. Nothing is stored."""
    store.hold()
    once_theirs = Revision.objects.filter(naming("document", "$.**.sources[*]", sources))
    found = _histories(Q(part_sources__overlap=list(sources)) | Q(uuid__in=once_theirs.values("record")))
    for loss in found:
        loss.after = [without(document, sources) for document in loss.before]

    # A relation spells out its target's headword, whoever made it.
    targets: dict[str, set[str]] = defaultdict(set)
    for loss in found:
        texts = loss.texts
        for id_ in {part.id for document in loss.before for part in document.walk()}:
            targets[id_] |= texts

    def spells_out(field: Field) -> bool:
        return field.ref in targets and Mentions(targets[field.ref]).inside(field.text)

    once_related = Revision.objects.filter(naming("document", "$.**.ref", targets))
    related = Q(refs__overlap=list(targets)) | Q(uuid__in=once_related.values("record"))
    found += _histories(related & ~Q(pk__in=[loss.entry.pk for loss in found]))
    for loss in found:
        loss.after = [dropping(document, spells_out) for document in loss.after]
    return [loss for loss in found if loss.after != loss.before]


def erase(person: Person, sources: frozenset[int]) -> None:
    theirs = Suggestion.objects.filter(Q(author=person) | Q(source__in=sources))
    found = losses(sources)
    theirs.delete()
    if not found:
        return
    entries = [loss.entry for loss in found]
    for loss in found:
        loss.entry.whole = loss.after[0]
        if loss.emptied:
            loss.entry.status = Record.Status.DELETED
        for revision, document in zip(loss.past, loss.after[1:], strict=True):
            revision.document["document"] = parts.dump(document)
            if not any(_fields([document])):  # Restoring it would hide what others gave since.
                revision.document["status"] = Record.Status.DELETED
    # Saving keeps the stored document as a revision, so that must already be clean.
    for entry in entries:
        entry.document = parts.dump(entry.whole)
    Entry.objects.bulk_update(entries, ["document"], batch_size=200)
    Revision.objects.bulk_update([row for loss in found for row in loss.past], ["document"], batch_size=200)
    store.save(entries, Change.objects.create(by=person, action=ACTION))

    headless = [entry for entry in entries if not entry.headword]
    corpus.unwrite([entry.uuid for entry in headless])
    Pair.objects.filter(Q(one__in=entries) | Q(other__in=entries), dismissed=False).delete()
    _clean_suggestions({loss.entry.pk: loss.texts for loss in found})
    _clean_bulk_edits(Mentions({text for loss in found for text in loss.texts}))
    corpus.release(field.file for loss in found for field in _fields(loss.before) if field.file)


def files_named(hashes: Collection[str]) -> set[str]:
    holding = naming("document", FILES, hashes)
    documents: list[Any] = [
        *Entry.objects.filter(holding).values_list("document", flat=True),
        *Suggestion.objects.filter(holding).values_list("document", flat=True),
        *Revision.objects.filter(holding).values_list("document__document", flat=True),
    ]
    return {field.file for field in _fields([parts.load(document) for document in documents])}


def dropping(part: Part, unwanted: Callable[[Field], bool]) -> Part:
    """Without these fields, and without the parts that had nothing else."""
    inner = ((each, dropping(each, unwanted)) for each in part.parts)
    return replace(
        part,
        fields=[field for field in part.fields if not unwanted(field)],
        parts=[left for each, left in inner if left.fields or left.parts or left == each],
    )


def _histories(which: Q) -> list[Loss]:
    entries, past = list(Entry.objects.filter(which)), defaultdict(list)
    for revision in Revision.objects.filter(record__in=[entry.uuid for entry in entries]):
        past[revision.record].append(revision)
    found = []
    for entry in entries:
        versions = [entry.whole, *(parts.load(row.document["document"]) for row in past[entry.uuid])]
        found.append(Loss(entry, past[entry.uuid], versions, versions))
    return found


def _fields(documents: list[Part]) -> Iterator[Field]:
    """With the values that they replaced."""
    for field in (field for document in documents for part in document.walk() for field in part.fields):
        yield from provenance.versions(field)


def without(document: Part, sources: frozenset[int]) -> Part:
    """As it is shown once they have withdrawn, with no trace of what is then hidden."""
    left = provenance.redact(parts.copy(document), provenance.sources(document) - sources)
    for part in reversed(list(left.walk())):
        for field in part.fields:
            kept = [version for version in provenance.versions(field) if set(version.sources) - sources]
            for version, earlier in zip(kept, [*kept[1:], None], strict=True):
                version.sources, version.replaced = sorted(set(version.sources) - sources), earlier
        part.sources = [source for source in part.sources if source not in sources]
        part.sources = part.sources or sorted(provenance.sources(part))
    return left


def _clean_suggestions(lost: dict[int, set[str]]) -> None:
    """Another's suggestion holds a copy of the entry as they saw it, and their comment may quote it."""
    for suggestion in Suggestion.objects.filter(entry__in=lost):
        texts = lost[suggestion.entry_id or 0]
        suggestion.comment = Mentions(texts).mask(suggestion.comment)
        if suggestion.document:
            left = dropping(parts.load(suggestion.document), lambda field: field.text in texts)  # noqa: B023
            suggestion.document = parts.dump(left)
        suggestion.save(update_fields=["comment", "document"])


def _clean_bulk_edits(mentions: Mentions) -> None:
    """One that has yet to run must not write the mask into entries, so it is cancelled."""
    for job in Job.objects.filter(kind__in=[previewing.KIND, applying.KIND]).defer("result"):
        order = job.params["order"]
        typed = [
            (order.get(step) or {}, name) for step in ("condition", "rewrite") for name in ("text", "find")
        ]
        if not (quoting := [(step, name) for step, name in typed if mentions.inside(step.get(name))]):
            continue
        if job.kind == previewing.KIND:
            job.delete()
            continue
        for step, name in quoting:
            step[name] = mentions.mask(step[name])
        Job.objects.filter(pk=job.pk).update(params=job.params)
        Job.objects.filter(pk=job.pk, status__in=["queued", "running"]).update(status=Job.Status.CANCELLED)
