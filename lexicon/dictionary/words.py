"""Adding words with their glosses, from a word list or a contributor."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, Literal
from uuid import uuid4

from django.db import transaction

from lexicon.dictionary.models import Entry
from lexicon.formats.items import Word
from workbench.projects import revisions
from workbench.projects.models import Change, Channel, Record, Source, Visibility, WritingSystem
from workbench.projects.scoping import lock

Outcome = Literal["added", "updated", "unchanged"]


def _says(sense: dict[str, Any], word: Word, gloss_language: str) -> bool:
    same_class = not word.pos or sense["pos"] in ("", word.pos)
    return same_class and (word.gloss in sense["glosses"].get(gloss_language, []) or not word.gloss)


@transaction.atomic
def add(
    words: Sequence[Word],
    *,
    writing_system: WritingSystem,
    gloss_language: str,
    source: Source,
    change: Change,
    visibility: str = Visibility.MEMBERS,
) -> Counter[Outcome]:
    """A headword's further glosses become senses of its entry, and a known sense gains the source.

    One file does not attest what another file already gave, so that importing again changes nothing.
    """
    lock("dictionary")
    known = defaultdict(list)
    stored = Entry.objects.filter(writing_system=writing_system, headword__in={w.headword for w in words})
    for entry in stored.filter(visibility=visibility).exclude(status=Record.Status.DELETED).order_by("pk"):
        known[entry.headword].append(entry)
    alike = {source.pk}
    if source.channel == Channel.IMPORT:
        files = Source.objects.filter(channel=Channel.IMPORT, machine=source.machine)
        alike.update(files.values_list("pk", flat=True))

    def attested(entry: Entry, word: Word) -> bool:
        if not word.gloss and not word.pos:
            return not alike.isdisjoint([entry.source_id, *entry.part_sources])
        return any(
            _says(sense, word, gloss_language)
            and word.pos in ("", sense["pos"])
            and alike & {*sense["sources"]}
            for sense in entry.document["senses"]
        )

    outcomes: Counter[Outcome] = Counter()
    touched = {}
    for word in words:
        entries = known[word.headword]
        if any(attested(entry, word) for entry in entries):
            outcomes["unchanged"] += 1
            continue
        target = next(iter(entries), None)
        if target is None:
            target = Entry(
                document={"lexeme": {writing_system.tag: word.headword}, "senses": []},
                writing_system=writing_system,
                headword=word.headword,
                source=source,
                visibility=visibility,
            )
            entries.append(target)
        _attest(target, word, gloss_language, source)
        outcomes["updated" if target.pk else "added"] += 1
        touched[target.uuid] = target
    revisions.revise([entry for entry in touched.values() if entry.pk], change)
    revisions.add([entry for entry in touched.values() if not entry.pk], change)
    return outcomes


def _attest(entry: Entry, word: Word, gloss_language: str, source: Source) -> None:
    entry.part_sources = sorted({*entry.part_sources, source.pk})
    if not word.gloss and not word.pos:
        return
    senses = entry.document["senses"]
    sense = next((sense for sense in senses if word.gloss and _says(sense, word, gloss_language)), None)
    if sense is None:
        glosses = {gloss_language: [word.gloss]} if word.gloss else {}
        senses.append(sense := {"id": str(uuid4()), "sources": [], "pos": "", "glosses": glosses})
    sense["pos"] = sense["pos"] or word.pos
    sense["sources"] = sorted({*sense["sources"], source.pk})
