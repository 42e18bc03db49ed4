"""Reading the project's records, through the gate, as a snapshot's rows."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from lexicon.corpus.models import Annotation, Sentence, Translation
from lexicon.dictionary.models import Entry
from training.spec.rows import LabelledRow, PairRow, Row, TextRow, WordRow
from workbench.projects.gate import Gate
from workbench.projects.models import HeldOut, HeldOutSet, Person, Purpose, Split
from workbench.writing import words
from workbench.writing.text import fingerprints


class Found(NamedTuple):
    row: Row
    sources: Sequence[int]
    fingerprints: Sequence[int]


class Rows:
    """Training rows pass the gate for learning. Development and test rows pass it only to be scored."""

    def __init__(self, reader: Person) -> None:
        self.learning = Gate(reader, Purpose.TRAIN)
        self.scoring = Gate(reader, Purpose.TRAIN, scoring=True)

    def words(self) -> Iterator[Found]:
        held = set(HeldOut.objects.values_list("fingerprint", flat=True))
        entries = self.learning.filter(Entry.objects.select_related("writing_system")).order_by("pk")
        for entry in entries.iterator():
            system = entry.writing_system
            for sense in entry.senses(self.learning):
                sources = list(self.learning.sources.intersection(sense["sources"]))
                for tag, glosses in sense["glosses"].items():
                    for gloss in glosses:
                        # A phrase can be a whole test sentence. A single word is only vocabulary.
                        phrases = [text for text in (entry.headword, gloss) if words.is_phrase(text)]
                        prints = [value for phrase in phrases for value in fingerprints(phrase)]
                        if not held.isdisjoint(prints):
                            continue
                        row = WordRow(
                            language=system.tag,
                            headword=entry.headword,
                            gloss=gloss,
                            gloss_language=tag,
                            pos=sense["pos"],
                        )
                        yield Found(row, sources, prints)

    def texts(self) -> Iterator[Found]:
        ours = Sentence.objects.filter(writing_system__own=True)
        columns = ("writing_system__tag", "text", "dialect__name", "source", "fingerprints")
        for split, sentences in self._splits(ours, HeldOutSet.TEXT, "fingerprint"):
            for tag, text, dialect, source, prints in sentences.values_list(*columns).iterator():
                yield Found(
                    TextRow(language=tag, text=text, dialect=dialect or "", split=split), [source], prints
                )

    def pairs(self) -> Iterator[Found]:
        sides = [
            f"{side}__{column}"
            for side in ("sentence", "translation")
            for column in ("writing_system__tag", "text", "source", "fingerprints")
        ]
        for split, pairs in self._splits(
            Translation.objects.all(), HeldOutSet.TRANSLATION, "sentence__fingerprint"
        ):
            for source, *both in pairs.values_list("source", *sides).iterator():
                tag, text, ours, prints, other_tag, other, theirs, other_prints = both
                row = PairRow(
                    language=tag, text=text, translation=other, translation_language=other_tag, split=split
                )
                yield Found(row, [source, ours, theirs], prints + other_prints)

    def labelled(self) -> Iterator[Found]:
        columns = ("writing_system__tag", "text", "dialect__name", "fingerprints")
        train, held = (
            Annotation.objects.filter(split=Split.TRAIN),
            Annotation.objects.exclude(split=Split.TRAIN),
        )
        for annotations in (self.learning.filter(train), self.scoring.filter(held)):
            values = annotations.order_by("pk").values_list(
                "task", "split", "data", "source", *(f"sentence__{column}" for column in columns)
            )
            for task, split, data, source, tag, text, dialect, prints in values.iterator():
                row = LabelledRow(
                    language=tag, task=task, text=text, split=split, dialect=dialect or "", **data
                )
                yield Found(row, [source], prints)

    def _splits(self, records: QuerySet, task: str, fingerprint: str) -> Iterator[tuple[Any, QuerySet]]:
        yield Split.TRAIN.value, self.learning.filter(records).order_by("pk")
        for split in (Split.TEST, Split.DEV):
            members = HeldOut.objects.filter(set__task=task, set__split=split, whole=True).values(
                "fingerprint"
            )
            in_set = {f"{fingerprint}__in": members}
            yield split.value, self.scoring.filter(records.filter(**in_set)).order_by("pk")
            records = records.exclude(**in_set)
