"""What a returning record was when it last agreed with its entry: the base of their three-way merge."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from lexicon.dictionary import store
from lexicon.dictionary.models import Entry
from lexicon.documents import parts, provenance
from lexicon.documents.aligning import adopt_ids, complete_ids
from lexicon.documents.parts import Part
from lexicon.exchange import exporting
from lexicon.exchange.matching import Match
from lexicon.exchange.models import Link
from lexicon.formats.dictionaries import WRITERS, File
from lexicon.formats.entries import Outgoing
from lexicon.formats.items import Options
from lexicon.formats.toolbox import mapping
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose

Replay = Callable[[list[Outgoing]], dict[str, Part]]


def replayer(file: File, format_: str, options: Options, markers: Mapping[str, str], by: Person) -> Replay:
    """Exports entries as this file was exported, and reads them back, by stamp.

    What a format cannot carry is then missing from the base too, and is not taken for a deletion.
    """

    def replay(entries: list[Outgoing]) -> dict[str, Part]:
        name = {"sheet": "xlsx", "cldf": "cldf-wordlist" if b"#Wordlist" in file.data else "cldf"}.get(
            format_, format_
        )
        read_as = {}
        if format_ == "toolbox":
            proposed = mapping.propose(file.text(options), options, markers)
            read_as = {m.marker: f"{m.target}:{m.lang}" if m.lang else m.target for m in proposed}
        allowed = Gate(by, Purpose.SHOW).sources
        left = [replace(one, entry=provenance.redact(one.entry, allowed)) for one in entries]
        publication = replace(exporting.publication(by.project, format_), open_media=None)
        WRITERS[name].write(left, publication, out := io.BytesIO())
        plain = Options("dictionary", options.language, options.gloss_languages)
        return {
            record.stamp: record.entry
            for record in File.of(out.getvalue(), name).read(plain, read_as).entries
        }

    return replay


def find(pairs: Sequence[tuple[Match, Entry]], replay: Replay) -> dict[Match, Part]:
    """The bases that are known, with the ids of the entries' parts."""
    # A stamp stays on a record for ever, so one that an earlier import saw is older than that import's link.
    stamped = [(m, e) for m, e in pairs if m.left_at and (m.link is None or m.link.stamp != m.record.stamp)]
    left = dict(zip((m for m, _ in stamped), store.past((e, m.left_at) for m, e in stamped), strict=True))
    outgoing = [Outgoing(str(e.uuid), document, m.record.stamp) for m, e in stamped if (document := left[m])]
    returned = replay(outgoing) if outgoing else {}
    bases = {}
    for match, document in left.items():
        if document and (base := returned.get(match.record.stamp)):
            adopt_ids(base, document)
            complete_ids(base)
            bases[match] = base

    linked = [(match, entry) for match, entry in pairs if match.link and match not in bases]
    stored = dict(
        Link.objects.filter(pk__in=[match.link.pk for match, _ in linked]).values_list("pk", "base")
    )
    for (match, _), version in zip(linked, store.past((e, m.link.version) for m, e in linked), strict=True):
        if base := parts.load(stored[match.link.pk]) if stored[match.link.pk] else version:
            bases[match] = base
    return bases
