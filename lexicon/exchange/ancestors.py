"""What a returning record was when it last agreed with its entry: the base of their three-way merge."""

import io
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from lexicon.dictionary import store
from lexicon.dictionary.models import Entry
from lexicon.documents import parts, provenance
from lexicon.documents.aligning import adopt_ids, complete_ids
from lexicon.documents.parts import Part
from lexicon.exchange import dictionary_exports
from lexicon.exchange.matching import Match
from lexicon.exchange.models import Link
from lexicon.formats.dictionaries import WRITERS, File
from lexicon.formats.entries import Outgoing
from lexicon.formats.items import Options
from lexicon.formats.toolbox import mapping
from workbench.projects.models import Person

MOST_BASES = 8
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
        publication = replace(dictionary_exports.publication(by.project, format_), open_media=None)
        WRITERS[name].write(entries, publication, out := io.BytesIO())
        plain = Options("dictionary", options.language, options.gloss_languages)
        return {
            record.stamp: record.entry
            for record in File.of(out.getvalue(), name).read(plain, read_as).entries
        }

    return replay


def find(pairs: Sequence[tuple[Match, Entry]], format_: str, replay: Replay) -> dict[Match, list[Part]]:
    """All that each record has been since it left or first came, oldest first, with the entry's part ids."""
    bases: dict[Match, list[Part]] = defaultdict(list)
    stamped = [(match, entry, match.stamp) for match, entry in pairs if match.stamp and match.stamp.departure]
    left = {}
    for (match, entry, stamp), document in zip(
        stamped, store.past((e, s.version) for _, e, s in stamped), strict=True
    ):
        if document and stamp.departure:
            shown = provenance.redact(document, provenance.sources(document) - {*stamp.departure.withheld})
            left[match] = Outgoing(str(entry.uuid), shown, match.record.stamp)
    returned = replay(list(left.values())) if left else {}
    for match, outgoing in left.items():
        if base := returned.get(outgoing.stamp):
            adopt_ids(base, outgoing.entry)
            complete_ids(base)
            bases[match].append(base)

    history = defaultdict(list)
    links = Link.objects.filter(entry__in=[entry.pk for _, entry in pairs], imported__format=format_)
    for link in links.exclude(digest="").order_by("pk"):
        history[link.entry_id].append(link)
    wanted = []
    for match, entry in pairs:
        same = [link for link in history[entry.pk] if link.stamp == match.record.stamp]
        if match.link and not match.uuid:
            same = [link for link in same if link.lineage_id == match.link.lineage_id]
        elif not match.uuid:
            same = []
        elif not same and match not in bases:  # Another project's stamp, or one that was taken off.
            same = history[entry.pk][-1:]
        wanted += [(match, entry, link) for link in same[-MOST_BASES:]]
    versions = store.past((entry, link.version) for _, entry, link in wanted)
    for (match, _, link), version in zip(wanted, versions, strict=True):
        if base := parts.load(link.base) if link.base else version:
            bases[match].append(base)
    return dict(bases)
