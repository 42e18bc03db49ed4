"""The tags, names and trees of translations, which an alignment carries into the language."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from lexicon.corpus.models import Annotation
from training.crosslingual.projecting import Annotated
from training.mining.reading import Reading
from training.synthesis.sentence import Sentence
from training.synthesis.source_tagger import SourceTagger
from workbench.writing.text import fingerprints

FEWEST_TAGGED, MOST_TAGGED = 100, 15_000
"""Sentences, for a tagger to learn from."""


class Labelled(NamedTuple):
    labels: Annotated
    guessed: bool
    """Whether its parts of speech are a tagger's."""


class Labels:
    def __init__(self, reading: Reading) -> None:
        theirs = Annotation.objects.filter(sentence__writing_system__in=reading.pair.gloss_languages)
        self.reading, self.annotations = reading, reading.gate.filter(theirs).order_by("pk")

    def of(self, texts: Sequence[str]) -> list[Labelled]:
        """Any copy of a text may have the labels: a treebank and a file of pairs are imported apart."""
        prints = [fingerprints(text)[0] for text in texts]
        stored: dict[int, dict[str, Any]] = defaultdict(dict)
        tasks = (Annotation.Task.POS, Annotation.Task.NER)
        for fingerprint, task, data in self._read(task__in=tasks, sentence__fingerprint__in=prints):
            stored[fingerprint][task] = data
        return [self._one(text, stored[fingerprint]) for text, fingerprint in zip(texts, prints, strict=True)]

    def _one(self, text: str, stored: dict[str, Any]) -> Labelled:
        if Annotation.Task.POS in stored or not (tagger := self._tagger):
            words = self.reading.pair.glossed_in.words(text)
            return Labelled(Annotated.of(**stored) if stored else Annotated(words), False)
        labels = Annotated.of(**stored) if stored else Annotated(tagger.split(text))
        tags = [tagger.tags[row.argmax()] for row in tagger(labels.words)]
        return Labelled(replace(labels, tags=tags), True)

    @cached_property
    def _tagger(self) -> SourceTagger | None:
        rows = self._read(MOST_TAGGED, task=Annotation.Task.POS)
        sentences = [Sentence(data["tokens"], data["tags"]) for _, _, data in rows]
        tags = sorted({tag for _, _, data in rows for tag in data["tags"]})
        return SourceTagger(sentences, tags) if len(sentences) >= FEWEST_TAGGED else None

    def _read(self, most: int | None = None, **where: Any) -> list[tuple[int, str, Any]]:
        columns = ("sentence__fingerprint", "task", "data", "source", "sentence__source")
        rows = list(self.annotations.filter(**where).values_list(*columns)[:most])
        self.reading.sources.update(source for row in rows for source in row[3:])
        return [row[:3] for row in rows]
