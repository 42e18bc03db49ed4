"""Reading the project's records, through the gate, as a snapshot's rows."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from django.db.models import QuerySet
from msgspec import to_builtins
from msgspec.structs import replace

from lexicon.corpus.models import Annotation, Sentence, Translation
from lexicon.dictionary.models import Entry
from lexicon.documents import interlinear
from lexicon.documents.parts import Field, Part
from lexicon.documents.reading import headword, senses
from lexicon.learned import evidence
from lexicon.learned.evidence import Pair
from training.spec.rows import (
    ExampleRow,
    GlossedRow,
    GlosserRow,
    LabelledRow,
    PairRow,
    Row,
    SenseRow,
    TextRow,
    WordRow,
)
from workbench.projects import held_out
from workbench.projects.gate import Gate
from workbench.projects.models import HeldOut, HeldOutSet, Person, Purpose, Split, WritingSystem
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
        """Each gloss, or failing that each definition, with the headword in each of its writing systems."""
        held = held_out.fingerprints()
        own = list(WritingSystem.objects.filter(own=True).values_list("tag", flat=True))
        for entry in self.learning.filter(Entry.objects.all()).order_by("pk").iterator():
            for head, pos, gloss in _glossed(entry.shown(self.learning), own):
                if held.isdisjoint(prints := _phrase_prints(head.text, gloss.text)):
                    row = WordRow(
                        language=head.lang,
                        headword=head.text,
                        gloss=gloss.text,
                        gloss_language=gloss.lang,
                        pos=pos,
                    )
                    yield Found(row, list(self.learning.sources & {*head.sources, *gloss.sources}), prints)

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
        columns = ("writing_system__tag", "text", "dialect__name", "source", "fingerprints")
        train, held = (
            Annotation.objects.filter(split=Split.TRAIN),
            Annotation.objects.exclude(split=Split.TRAIN),
        )
        for annotations in (self.learning.filter(train), self.scoring.filter(held)):
            values = annotations.order_by("pk").values_list(
                "task", "split", "data", "source", *(f"sentence__{column}" for column in columns)
            )
            for task, split, data, source, tag, text, dialect, written_by, prints in values.iterator():
                row = LabelledRow(
                    language=tag, task=task, text=text, split=split, dialect=dialect or "", **data
                )
                yield Found(row, [source, written_by], prints)

    def glosser(self, pair: Pair) -> Iterator[Found]:
        analyser = evidence.analyser(self.learning, pair)
        row = GlosserRow(
            language=pair.system.tag,
            gloss_language=pair.glossed_in.tag,
            letters=pair.system.alphabet,
            confusables=pair.system.confusables,
            analyser=b64encode(analyser.content).decode() if analyser else "",
        )
        yield Found(row, [analyser.source_id] if analyser else [], [])

    def senses(self, pair: Pair) -> Iterator[Found]:
        held = held_out.fingerprints()
        for entry in evidence.entries(self.learning).iterator():
            sources = list(self.learning.sources.intersection(entry.part_sources))
            for lexeme in evidence.lexemes(entry, self.learning, pair):
                if held.isdisjoint(prints := _phrase_prints(*lexeme.forms, lexeme.gloss, lexeme.definition)):
                    yield Found(
                        SenseRow(language=pair.system.tag, lexeme=to_builtins(lexeme)), sources, prints
                    )

    def glossed(self, pair: Pair) -> Iterator[Found]:
        for data, source in evidence.lines(self.learning, pair).values_list("data", "source").iterator():
            phrase = interlinear.load(data)
            prints = [
                value for text in (phrase.text, *phrase.translations.values()) for value in fingerprints(text)
            ]
            yield Found(GlossedRow(language=pair.system.tag, phrase=data), [source], prints)

    def examples(self, pair: Pair) -> Iterator[Found]:
        """The dictionary's examples, and then those of them that a test set holds."""
        tests = HeldOut.objects.filter(set__task=HeldOutSet.TRANSLATION, set__split=Split.TEST, whole=True)
        tested = set(tests.values_list("fingerprint", flat=True))
        gates: dict[Any, Gate] = {Split.TRAIN.value: self.learning, Split.TEST.value: self.scoring}
        for split, gate in gates.items():
            for entry in evidence.entries(gate).iterator() if split == Split.TRAIN or tested else ():
                for text, translation, sources in evidence.examples(entry, gate, pair):
                    prints = fingerprints(text)
                    if split == Split.TRAIN or prints[0] in tested:
                        row = ExampleRow(
                            language=pair.system.tag,
                            text=text,
                            translation=translation,
                            translation_language=pair.glossed_in.tag,
                            split=split,
                        )
                        yield Found(row, list(sources), prints + fingerprints(translation))

    def _splits(self, records: QuerySet, task: str, fingerprint: str) -> Iterator[tuple[Any, QuerySet]]:
        yield Split.TRAIN.value, self.learning.filter(records).order_by("pk")
        for split in (Split.TEST, Split.DEV):
            members = HeldOut.objects.filter(set__task=task, set__split=split, whole=True).values(
                "fingerprint"
            )
            in_set = {f"{fingerprint}__in": members}
            yield split.value, self.scoring.filter(records.filter(**in_set)).order_by("pk")
            records = records.exclude(**in_set)


def _phrase_prints(*texts: str) -> list[int]:
    """A phrase in the dictionary can be a whole test sentence. A single word is only vocabulary."""
    return [value for text in texts if words.is_phrase(text) for value in fingerprints(text)]


def _glossed(entry: Part, own: list[str]) -> Iterator[tuple[Field, str, Field]]:
    for word in (part for part in entry.walk() if part.kind in ("entry", "subentry")):
        heads = [
            replace(head, lang=tag)
            for tag in own
            if (head := headword(word, [tag])).lang.lower() == tag.lower()
        ]
        for sense in (sense for top in word.of_kind("sense") for sense in senses(top)):
            glossed_in = {gloss.lang for gloss in sense.named("gloss")}
            unglossed = [field for field in sense.named("definition") if field.lang not in glossed_in]
            for head, gloss in product(heads, sense.named("gloss") + unglossed):
                yield head, sense.text("pos"), gloss
