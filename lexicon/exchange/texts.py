"""Storing a file's sentences, translations and labels, a batch at a time."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from lexicon.corpus.models import Annotation, Sentence, Translation
from lexicon.exchange.choices import Choices
from lexicon.exchange.models import Import
from lexicon.formats.items import Item, Labelled, Pair, Reading, Text
from workbench.errors import Refusal
from workbench.projects import held_out, languages, revisions
from workbench.projects.models import Channel, Dialect, HeldOutSet, Person, Record, Split, WritingSystem
from workbench.writing.text import fingerprints

BATCH = 5000


def store(
    imported: Import, found: Reading, choices: Choices, by: Person, progress: Callable[[str, float], None]
) -> Counter[str]:
    options = choices.for_reader(by.project)
    system = languages.writing_system(options.language, by=by)
    dialect = languages.dialect(choices.dialect) if choices.dialect else None
    texts = Texts(imported, system, dialect, choices.visibility, choices.split)
    batch: Callable[[Any], Counter[str]] = texts.sentences
    if choices.kind == "labelled":
        batch = partial(texts.labelled, task=choices.task)
    elif choices.kind == "parallel":
        other = languages.writing_system(
            choices.gloss_language or found.gloss_language or options.gloss_language, by=by
        )
        if not system.own or other.own:
            raise Refusal(
                f"Parallel text pairs the project's language ({by.project.language}) with a gloss language, "
                f"not {system.tag} with {other.tag}: check the languages given."
            )
        batch = partial(texts.pairs, other_system=other)

    by_text: dict[str, list[Item]] = defaultdict(list)
    for item in found.items:
        by_text[item.text].append(item)
    groups, outcomes = list(by_text.values()), Counter[str]()
    for start in range(0, len(groups), BATCH):
        progress("Storing", start / len(groups))
        outcomes += batch([item for group in groups[start : start + BATCH] for item in group])
    return outcomes


def _labels(item: Labelled) -> dict[str, Any]:
    return {"tokens": list(item.tokens), "tags": list(item.tags)} if item.tokens else {"label": item.label}


@dataclass
class Texts:
    """The records of one import. Each method counts what became of each item."""

    imported: Import
    writing_system: WritingSystem
    dialect: Dialect | None
    visibility: str
    split: str
    position: int = 0

    @property
    def provenance(self) -> dict[str, Any]:
        return {"source_id": self.imported.source_id, "visibility": self.visibility}

    @property
    def alike(self) -> dict[str, Any]:
        """The records that this file may share: those of files on the same terms, and never a speaker's."""
        return {
            "source__channel": Channel.IMPORT,
            "source__machine": self.imported.source.machine,
            "visibility": self.visibility,
            "status": Record.Status.ACCEPTED,
        }

    def sentences(self, items: Sequence[Text]) -> Counter[str]:
        rows, new = self._sentences((item.text for item in items), self.writing_system)
        held = self._hold(rows.values(), HeldOutSet.TEXT, self.writing_system)
        updated = sum(row.fingerprint in held for text, row in rows.items() if text not in new)
        return Counter({"added": len(new), "updated": updated, "unchanged": len(items) - len(new) - updated})

    def pairs(self, items: Sequence[Pair], other_system: WritingSystem) -> Counter[str]:
        ours, _ = self._sentences((item.text for item in items), self.writing_system)
        theirs, _ = self._sentences((item.translation for item in items), other_system)
        held = self._hold(ours.values(), HeldOutSet.TRANSLATION, self.writing_system)
        self._hold(theirs.values(), HeldOutSet.TRANSLATION, other_system)
        stored = Translation.objects.filter(sentence__in=[row.pk for row in ours.values()], **self.alike)
        known = set(stored.values_list("sentence", "translation"))
        given = {(ours[item.text].pk, theirs[item.translation].pk): ours[item.text] for item in items}
        new = [
            Translation(sentence_id=a, translation_id=b, **self.provenance)
            for a, b in given
            if (a, b) not in known
        ]
        revisions.add(new, self.imported.change)
        updated = sum(row.fingerprint in held for pair, row in given.items() if pair in known)
        return Counter({"added": len(new), "updated": updated, "unchanged": len(items) - len(new) - updated})

    def labelled(self, items: Sequence[Labelled], task: str) -> Counter[str]:
        """New labels for a sentence replace those that an earlier file gave it in the same split.

        All the items of one sentence must come in one batch.
        """
        rows, _ = self._sentences((item.text for item in items), self.writing_system)
        self._hold(rows.values(), task, self.writing_system)
        given: dict[int, dict[str, Any]] = defaultdict(dict)
        for item in items:
            data = _labels(item)
            given[rows[item.text].pk][json.dumps(data, sort_keys=True)] = data
        known: dict[int, dict[str, Annotation]] = defaultdict(dict)
        for row in Annotation.objects.filter(sentence__in=list(given), task=task, **self.alike):
            known[row.sentence_id][json.dumps(row.data, sort_keys=True)] = row

        new, revised = [], []
        for sentence, labellings in given.items():
            outdated = [
                row
                for key, row in known[sentence].items()
                if key not in labellings and row.split == self.split
            ]
            for key, data in labellings.items():
                if same := known[sentence].get(key):
                    if Split.values.index(self.split) > Split.values.index(same.split):
                        same.split = self.split
                        revised.append(same)
                elif outdated:
                    revised.append(corrected := outdated.pop())
                    corrected.data, corrected.source_id = data, self.imported.source_id
                else:
                    new.append(
                        Annotation(
                            sentence_id=sentence, task=task, data=data, split=self.split, **self.provenance
                        )
                    )
        revisions.add(new, self.imported.change)
        revisions.revise(revised, self.imported.change)
        changed = len(new) + len(revised)
        return Counter({"added": len(new), "updated": len(revised), "unchanged": len(items) - changed})

    def _sentences(self, texts: Iterable[str], system: WritingSystem) -> tuple[dict[str, Sentence], set[str]]:
        """Each text's sentence, and which of the texts were new."""
        prints = {text: fingerprints(text) for text in texts}
        dialect = self.dialect if system.own else None
        stored = Sentence.objects.filter(
            writing_system=system,
            dialect=dialect,
            document=None,
            fingerprint__in=[p[0] for p in prints.values()],
            **self.alike,
        ).only("text", "fingerprint", "fingerprints")
        rows = {row.text: row for row in stored if row.text in prints}
        new = {
            text: Sentence(
                writing_system_id=system.pk,
                text=text,
                fingerprint=prints[text][0],
                fingerprints=prints[text],
                dialect=dialect,
                position=position,
                **self.provenance,
            )
            for position, text in enumerate(prints, self.position)
            if text not in rows
        }
        self.position += len(prints)
        revisions.add(list(new.values()), self.imported.change)
        return rows | new, set(new)

    def _hold(self, rows: Iterable[Sentence], task: str, system: WritingSystem) -> set[int]:
        if self.split == Split.TRAIN:
            return set()
        return held_out.hold(
            (row.fingerprints for row in rows), task=task, writing_system=system, split=self.split
        )
