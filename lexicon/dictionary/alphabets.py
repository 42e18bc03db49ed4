"""Changing a writing system's alphabet, together with the order and the search keys that rest on it."""

from collections.abc import Callable
from contextlib import suppress

from django.db import connection, transaction
from django.db.models import Q
from django.urls import reverse

from lexicon.dictionary import store
from lexicon.dictionary.models import Entry, Form
from lexicon.dictionary.search import index
from workbench.errors import Refusal
from workbench.jobs import queueing
from workbench.jobs.models import Job, Queue
from workbench.jobs.running import Claim
from workbench.projects import audit
from workbench.projects.models import Person, WritingSystem
from workbench.projects.roles import Permission
from workbench.writing import ldml as ldml_files
from workbench.writing.alphabet import Alphabet, checked

BATCH = 2000
RESORT = """
    UPDATE dictionary_entry e SET sort_key = n.sort_key, initial = n.initial
    FROM unnest(%s::bigint[], %s::bytea[], %s::text[]) n(id, sort_key, initial)
    WHERE e.id = n.id AND (e.sort_key, e.initial) <> (n.sort_key, n.initial)"""


def change(system: WritingSystem, alphabet: Alphabet, *, by: Person) -> Job:
    """The alphabet takes effect when the job ends, so that the index never disagrees with it."""
    by.require(Permission.CURATE)
    return queueing.enqueue(
        "alphabet",
        Queue.QUICK,
        by=by,
        title=f"Saving the alphabet of {system.name}",
        back=reverse("alphabet", args=[system.pk]),
        system=system.pk,
        alphabet=checked(alphabet, system.tag),
    )


@transaction.atomic
def work(claim: Claim) -> None:
    job = claim.job
    job.by.require(Permission.CURATE)
    store.hold()
    system, alphabet = WritingSystem.objects.get(pk=job.params["system"]), Alphabet(*job.params["alphabet"])
    count = _apply(system, alphabet, lambda done: claim.progress("Sorting and indexing the entries", done))
    audit.record(job.by, "changed the alphabet of", system, letters=len(alphabet.letters))
    entries = "1 entry is" if count == 1 else f"{count:,} entries are"
    claim.finish({"sentence": f"The alphabet is saved, and {entries} sorted and indexed by it."})


@transaction.atomic
def adopt_ldml(system: WritingSystem, ldml: bytes) -> bool:
    """Keep an import's LDML file for export. True if the system had no alphabet, and took the file's."""
    store.hold()
    system.refresh_from_db(fields=["alphabet", "confusables", "rules"])
    system.ldml = ldml
    system.save(update_fields=["ldml"])
    if not system.alphabet and not system.rules:
        with suppress(Refusal):
            found = ldml_files.read(ldml, system.tag)
            _apply(system, found._replace(confusables=system.confusables or found.confusables))
            return True
    return False


def _apply(system: WritingSystem, alphabet: Alphabet, progress: Callable[[float], None] | None = None) -> int:
    """Entries get no new version, since nothing that they say changes. Returns how many it concerned."""
    system.set_alphabet(*alphabet)
    system.save(update_fields=["alphabet", "confusables", "rules"])
    # Text may have been indexed before the project listed its writing system.
    forms = Form.objects.filter(Q(writing_system=system) | Q(writing_system=None))
    ids = sorted(set(forms.values_list("entry_id", flat=True)))
    for start in range(0, len(ids), BATCH):
        if progress:
            progress(start / len(ids))
        entries = list(Entry.objects.filter(pk__in=ids[start : start + BATCH]))
        store.derive(entries)
        with connection.cursor() as cursor:
            columns = zip(*((entry.pk, entry.sort_key, entry.initial) for entry in entries), strict=True)
            cursor.execute(RESORT, list(map(list, columns)))
        index.remove(entries)
        index.add(entries)
    return len(ids)
