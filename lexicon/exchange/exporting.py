"""Taking the dictionary out, as far as the gate allows."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import IO

from django.core.files.storage import default_storage
from django.db.models import TextField
from django.db.models.functions import Cast, Now

from lexicon.corpus import media
from lexicon.dictionary.models import Entry
from lexicon.dictionary.models.entries import DICTIONARY_ORDER
from lexicon.exchange import departures
from lexicon.exchange.models import Import, Link
from lexicon.formats.dictionaries import WRITERS
from lexicon.formats.entries import Outgoing, Publication
from workbench.errors import Refusal
from workbench.jobs.models import Job
from workbench.jobs.running import Claim
from workbench.projects import audit, files
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Project, Purpose, WritingSystem
from workbench.projects.roles import Permission
from workbench.projects.sources import caution

PRINT = "print"
FORMATS = {name: writer.label for name, writer in WRITERS.items()} | {
    PRINT: "For print, with a reverse index (HTML)"
}
KEPT_FOR = timedelta(days=1)


def publication(project: Project, family: str) -> Publication:
    systems = list(WritingSystem.objects.all())
    imports = Import.objects.filter(format=family, change__undone_by=None, header__isnull=False).order_by(
        "pk"
    )
    return Publication(
        name=project.name,
        own=tuple(system.tag for system in systems if system.own),
        glossed_in=tuple(system.tag for system in systems if not system.own),
        headers=tuple(imports.values_list("header", flat=True)),
        ldml={system.tag: bytes(system.ldml) for system in systems if system.ldml},
        open_media=media.open_file,
    )


def require_allowed(by: Person) -> Gate:
    by.require(Permission.IMPORT)
    (gate := Gate(by, Purpose.TAKE_OUT)).require()
    return gate


def export(
    format_: str, out: IO[bytes], *, by: Person, progress: Callable[[str, float], None] = lambda *_: None
) -> tuple[int, set[int]]:
    """Write the dictionary. Returns how many entries it holds, and their sources."""
    gate = require_allowed(by)
    entries = gate.filter(Entry.objects.all()).order_by(*DICTIONARY_ORDER)
    held = list(entries.order_by().values_list("pk", flat=True))
    if not (total := len(held)):
        raise Refusal("The dictionary has no entries to export: add or import some first.")
    writer = WRITERS.get(format_)
    family, sources = writer.family if writer else PRINT, set[int]()
    departure = departures.record(by.project, held, gate)
    # A LIFT entry that is still what its file said needs no stamp: its guid leads to that file's link.
    as_imported = Link.objects.filter(imported__format="lift", base__isnull=True, stamp="").exclude(digest="")
    named = as_imported.filter(key__iexact=Cast("entry__uuid", TextField()))
    untouched = set(named.values_list("entry", "version")) if family == "lift" else set()

    def outgoing() -> Iterator[Outgoing]:
        for index, entry in enumerate(entries.iterator(1000)):
            progress("Writing", index / total)
            sources.update(gate.sources.intersection(entry.part_sources))
            stamp = "" if (entry.pk, entry.version) in untouched else departures.stamp(entry, departure)
            yield Outgoing(str(entry.uuid), entry.shown(gate), stamp)

    if writer:
        writer.write(outgoing(), publication(by.project, family), out)
    else:
        from lexicon.dictionary import printing

        printing.write(outgoing(), publication(by.project, family), out)
    audit.record(by, "exported", by.project, format=format_, entries=total)
    return total, sources


def work(claim: Claim) -> None:
    """Export to a file that its asker can download for a day."""
    for old in Job.objects.filter(kind="export", result__has_key="download", created_at__lt=Now() - KEPT_FOR):
        default_storage.delete(old.result["download"])  # type: ignore[index]
        old.delete()
    format_, project = claim.job.params["format"], claim.job.by.project
    with (claim.folder / "export").open("w+b") as out:
        total, sources = export(format_, out, by=claim.job.by, progress=claim.progress)
        stored = files.store("exports", out)
    name = project.slug + (WRITERS[format_].suffix if format_ in WRITERS else ".html")
    try:
        claim.finish(
            {
                "sentence": f"{total:,} entries are ready. {caution(sources)}".strip(),
                "download": stored,
                "name": name,
                "sources": list(sources),
            }
        )
    except BaseException:
        default_storage.delete(stored)
        raise
