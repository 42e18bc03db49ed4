"""Writing out the dictionary."""

from collections.abc import Iterator

from django.db.models import TextField
from django.db.models.functions import Cast

from lexicon.corpus import media
from lexicon.dictionary.models import Entry
from lexicon.dictionary.models.entries import DICTIONARY_ORDER
from lexicon.exchange import departures
from lexicon.exchange.models import Import, Link
from lexicon.exchange.outgoing import Asked, Written
from lexicon.formats.dictionaries import WRITERS
from lexicon.formats.entries import Outgoing, Publication
from lexicon.formats.interlinear.files import Format
from workbench.projects.models import Project, WritingSystem

PRINT = "print"
FORMATS = {name: Format(writer.label, writer.suffix) for name, writer in WRITERS.items()} | {
    PRINT: Format("For print, with a reverse index (HTML)", ".html")
}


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


def write(asked: Asked) -> Written:
    format_, out, gate, project, _, progress = asked
    entries = gate.filter(Entry.objects.all()).order_by(*DICTIONARY_ORDER)
    held = list(entries.order_by().values_list("pk", flat=True))
    if not (total := len(held)):
        return Written(0, set())
    writer = WRITERS.get(format_)
    family, sources = writer.family if writer else PRINT, set[int]()
    departure = departures.record(project, held, gate)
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
        writer.write(outgoing(), publication(project, family), out)
    else:
        from lexicon.dictionary import printing

        printing.write(outgoing(), publication(project, family), out)
    return Written(total, sources)
