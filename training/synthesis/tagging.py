"""Training sentences for parts of speech and names."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from random import Random

from training.spec.needs import written_language
from training.spec.options import Method, Transfer
from training.synthesis import clues, names, parts_of_speech, spelling
from training.synthesis.name_finder import NameFinder, marks_names
from training.synthesis.sentence import Label, Sentence
from training.synthesis.source_tags import SourceTags
from training.synthesis.streams import Maker, Material, Route, Stream, epochs
from training.synthesis.tagger import Tagger
from training.synthesis.teacher import Teacher
from workbench.writing.words import split

FEWEST_WORDS = 1000
"""Of running text, for its statistics to be worth labels."""
WORDS_FOR_HALF = 5000
"""Of running text, for it to have half of its full weight."""
TEXT_EPOCHS = 3
PAIRS_A_SECOND, LONGEST_PAIR = 3, 50
SWITCHED = 0.5
"""The share of a code-switched sentence's words that are translated."""
FURTHER_WEIGHT = 0.5
"""Of code-switched and of distilled sentences."""
NATIVE, FOREIGN = 0.5, 0.2
"""The shares of names that are swapped in: the language's into the source, and the source's into the text."""


def maker(material: Material) -> Maker:
    return Names(material) if material.data.task == "ner" else PartsOfSpeech(material)


class _Tagging(ABC):
    text_weight: float

    def __init__(self, material: Material) -> None:
        self.material, self.usage = material, material.usage

    @property
    def can_label(self) -> bool:
        """Whether the running text can be labelled."""
        return self.usage.size >= FEWEST_WORDS

    def transfer(self) -> tuple[Transfer, str]:
        return "translate-train", "the time is better spent on the language's words than on the source's"

    def balanced(self, sentences: list[Sentence]) -> list[Sentence]:
        return sentences

    def rewritten(self, route: Route, sentence: Sentence, random: Random) -> Sentence:
        return spelling.varied(self._rewritten(route, sentence, random, 1), random)

    def streams(self, methods: Sequence[Method], teacher: Teacher | None) -> list[Stream]:
        streams = []
        teacher = teacher if "distillation" in methods else None
        if self._labels_text(methods):
            weight = self.text_weight * self.usage.size / (self.usage.size + WORDS_FOR_HALF)
            random = self.material.random("text")
            streams.append(
                Stream("text", weight, (spelling.varied(s, random) for s in self._text(teacher, random)))
            )
        if "code-switching" in methods and self.material.routes:
            streams.append(Stream("code-switched", FURTHER_WEIGHT, self._from_source("switched", SWITCHED)))
        return streams

    def words(self, methods: Sequence[Method]) -> int:
        return TEXT_EPOCHS * self.usage.size * self._labels_text(methods)

    def _labels_text(self, methods: Sequence[Method]) -> bool:
        return "text" in methods and self.can_label

    def _from_source(self, purpose: str, share: float) -> Iterator[Sentence]:
        random = self.material.random(purpose)
        source = {language: self.balanced(some) for language, some in self.material.source.items()}
        for route, sentence in self.material.routed(source, random):
            yield replace(self._rewritten(route, sentence, random, share), source=" ".join(sentence.tokens))

    def _distilled(self, teacher: Teacher | None) -> list[Stream]:
        """Rewritten sentences in which the teacher has half of the say on each label (Wang et al., 2022)."""
        if not teacher or not self.material.routes:
            return []
        asked, room = [], teacher.words
        for sentence in self._from_source("distilled", 1):
            asked.append(sentence)
            if (room := room - len(sentence.tokens)) <= 0:
                break

        def blended(label: Label, row: list[float]) -> Label:
            chances = dict(zip(teacher.labels, row, strict=True))
            return {tag: (p + (tag == label)) / 2 for tag, p in chances.items()} if label else chances

        relabelled = [
            replace(sentence, labels=list(map(blended, sentence.labels, answer.tolist())))
            for sentence, answer in zip(asked, teacher([sentence.tokens for sentence in asked]), strict=True)
        ]
        return [Stream("distilled", FURTHER_WEIGHT, epochs(relabelled, self.material.random("distilled")))]

    @abstractmethod
    def _rewritten(self, route: Route, sentence: Sentence, random: Random, share: float) -> Sentence:
        """With about this `share` of its words translated."""

    @abstractmethod
    def _text(self, teacher: Teacher | None, random: Random) -> Iterator[Sentence]:
        """The project's text with labels, for ever."""


class PartsOfSpeech(_Tagging):
    text_weight = 4

    def __init__(self, material: Material) -> None:
        super().__init__(material)
        self._source = cache(lambda language: SourceTags(material.source[language], material.labels))
        self._rewriter = cache(
            lambda route: parts_of_speech.Rewriter(route.lexicon, self._source(route.language))
        )

    @property
    def can_label(self) -> bool:
        return super().can_label and bool(self.material.routes)

    def methods(self) -> tuple[list[Method], str]:
        if self.can_label:
            return [
                "text"
            ], "the project's text, tagged from the dictionary, teaches its word order and particles"
        return _without_text(self.material)

    def notes(self, methods: Sequence[Method]) -> list[str]:
        if not self._labels_text(methods):
            return []
        pairs = f" and {len(self._pairs):,} translated sentences" if self._pairs else ""
        return [f"{self.usage.size:,} words of the project's text are tagged from the dictionary{pairs}."]

    def streams(self, methods: Sequence[Method], teacher: Teacher | None) -> list[Stream]:
        return super().streams(methods, teacher) + self._distilled(
            teacher if "distillation" in methods else None
        )

    def _rewritten(self, route: Route, sentence: Sentence, random: Random, share: float) -> Sentence:
        return self._rewriter(route)(sentence, random, share)

    def _text(self, teacher: Teacher | None, random: Random) -> Iterator[Sentence]:
        return map(self._tagger.sentence, epochs(range(len(self.usage.sentences)), random))

    @cached_property
    def _tagger(self) -> Tagger:
        widest = max(self.material.routes, key=lambda route: route.coverage)
        return Tagger(self.usage, self._source(widest.language), self._votes(), self.material.own)

    def _votes(self) -> clues.Votes:
        for route in self.material.routes:
            source = self._source(route.language)
            pairs = [pair for way, pair in self._pairs if way == (route.system, route.language)]
            yield from clues.from_glosses(route.lexicon, source)
            yield from clues.from_phrases(route.lexicon, source)
            yield from clues.from_pairs(route.lexicon, source, pairs)

    @cached_property
    def _pairs(self) -> list[tuple[tuple[str, str], clues.Pair]]:
        rows = self.material.data.pairs
        rows = rows[:: 1 + int(len(rows) / (PAIRS_A_SECOND * min(self.material.seconds, 1200) + 1))]
        return [
            ((row.language, written_language(row.translation_language)), pair)
            for row in rows
            if max(map(len, pair := (split(row.text), split(row.translation)))) <= LONGEST_PAIR
        ]


class Names(_Tagging):
    text_weight = 1.5

    def __init__(self, material: Material) -> None:
        super().__init__(material)
        self._labelled = [*chain(*material.source.values()), *material.own]
        self._made_up = cache(
            lambda route: names.made_up(self._labelled, route.lexicon, material.random("names"))
        )
        self._found: dict[str, list[names.Name]] = {}

    @property
    def can_label(self) -> bool:
        return super().can_label and marks_names(self.usage)

    def methods(self) -> tuple[list[Method], str]:
        if self.can_label:
            return [
                "text",
                "distillation",
            ], "capitals show the names in the project's text, and the baseline types them"
        return _without_text(self.material)

    def notes(self, methods: Sequence[Method]) -> list[str]:
        if "text" not in methods or self.usage.size < FEWEST_WORDS:
            return []
        if self.can_label:
            return [f"Names are sought by their capitals in {self.usage.size:,} words of the project's text."]
        return ["Capitals do not mark the names in the project's text, so it cannot be labelled."]

    def balanced(self, sentences: list[Sentence]) -> list[Sentence]:
        return names.with_more_names(sentences)

    def streams(self, methods: Sequence[Method], teacher: Teacher | None) -> list[Stream]:
        distils = "distillation" in methods and not self._labels_text(methods)
        return super().streams(methods, teacher) + self._distilled(teacher if distils else None)

    def _rewritten(self, route: Route, sentence: Sentence, random: Random, share: float) -> Sentence:
        # If every name were the source's, the model would learn that no word of the language is one.
        native = self._made_up(route) | self._found
        return names.swapped(names.rewrite(route.lexicon, sentence, random, share), native, NATIVE, random)

    def _text(self, teacher: Teacher | None, random: Random) -> Iterator[Sentence]:
        finder = NameFinder(self.usage, self._labelled, [r.lexicon for r in self.material.routes], teacher)
        self._found, foreign = finder.names(), names.by_type(self._labelled)
        sentences = epochs(names.with_more_names(finder.sentences()), random)
        return (names.swapped(sentence, foreign, FOREIGN, random) for sentence in sentences)


def _without_text(material: Material) -> tuple[list[Method], str]:
    if material.data.texts:
        return ["text", "pseudo-text"], "the project's running text cannot be labelled"
    return ["pseudo-text"], "the project has no running text"
