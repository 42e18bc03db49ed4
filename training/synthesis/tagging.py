"""Training sentences for parts of speech and names."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from random import Random

from training.spec.options import Method
from training.synthesis import clues, names, parts_of_speech, spelling
from training.synthesis.name_finder import NameFinder, marks_names
from training.synthesis.projection import Projection
from training.synthesis.sentence import Label, Sentence
from training.synthesis.source_tags import SourceTags
from training.synthesis.streams import FURTHER_WEIGHT, SWITCHED, Maker, Material, Route, Stream, epochs
from training.synthesis.tagger import Tagger
from training.synthesis.teacher import Rationed, Teacher
from workbench.writing.words import split

FEWEST_WORDS = 1000
"""Of running text, for its statistics to be worth labels."""
WORDS_FOR_HALF = 5000
"""Of running text, for it to have half of its full weight."""
TEXT_EPOCHS = 3
LONGEST_PAIR = 50
NATIVE, FOREIGN = 0.5, 0.2
"""The shares of names that are swapped in: the language's into the source, and the source's into the text."""


def maker(material: Material) -> Maker:
    return Names(material) if material.data.task == "ner" else PartsOfSpeech(material)


class _Tagging(ABC):
    text_weight: float
    text_takes_teacher: bool
    projected_weight: float
    projects_by_teacher: bool

    def __init__(self, material: Material) -> None:
        self.material, self.usage = material, material.usage
        self.projection = Projection(material)

    @property
    def can_label(self) -> bool:
        """Whether the running text can be labelled."""
        return self.usage.size >= FEWEST_WORDS

    def notes(self, methods: Sequence[Method]) -> list[str]:
        notes = [self._of_text()] if "text" in methods and self.usage.size else []
        if "projection" in methods:
            notes.append(self.projection.note())
        if "back-translation" in methods:
            notes.append("Back-translation labels whole texts, so it is not used for a task that tags words.")
        return notes

    def balanced(self, sentences: list[Sentence]) -> list[Sentence]:
        return sentences

    def rewritten(self, route: Route, sentence: Sentence, random: Random) -> Sentence:
        return spelling.varied(self._rewritten(route, sentence, random, 1), random)

    def switched(self, route: Route, sentence: Sentence, random: Random) -> Sentence:
        return self._rewritten(route, sentence, random, SWITCHED)

    def streams(self, methods: Sequence[Method], teacher: Teacher | None) -> list[Stream]:
        projected = []
        if self._projects(methods):
            if teacher and self.projects_by_teacher:
                teacher = Rationed(
                    teacher, teacher.words // 2 if "distillation" in methods else teacher.words
                )
            projected = self._projected(methods, teacher)
        teacher = teacher if "distillation" in methods else None
        if not self._labels_text(methods):
            return [*projected, *self._distilled(teacher)]
        weight = self.text_weight * self.usage.size / (self.usage.size + WORDS_FOR_HALF)
        random = self.material.random("text")
        sentences = (spelling.varied(s, random) for s in self._text(methods, teacher, random))
        text = Stream("text", weight, sentences)
        return [text, *projected, *self._distilled(None if self.text_takes_teacher else teacher)]

    def words(self, methods: Sequence[Method]) -> int:
        projected = self.projection.size if self._projects(methods) else 0
        return TEXT_EPOCHS * (self.usage.size * self._labels_text(methods) + projected)

    def _projects(self, methods: Sequence[Method]) -> bool:
        return "projection" in methods and bool(self.projection.aligned)

    def _projected(self, methods: Sequence[Method], teacher: Teacher | None) -> list[Stream]:
        """A few sentences have little weight, so that they are not drawn over and over."""
        random = self.material.random("projected")
        sentences = [each for each in self._carried(methods, teacher) if any(each.labels)]
        size = sum(len(sentence.tokens) for sentence in sentences)
        varied = (spelling.varied(sentence, random) for sentence in epochs(self.balanced(sentences), random))
        return (
            [Stream("projected", self.projected_weight * size / (size + WORDS_FOR_HALF), varied)]
            if size
            else []
        )

    def _labels_text(self, methods: Sequence[Method]) -> bool:
        return "text" in methods and self.can_label

    def _of_text(self) -> str:
        if self.usage.size < FEWEST_WORDS:
            return f"The project's text is too short to be labelled: that takes {FEWEST_WORDS:,} words."
        return self._labelling()

    def _distilled(self, teacher: Teacher | None) -> list[Stream]:
        """Rewritten sentences in which the teacher has half of the say on each label (Wang et al., 2022)."""
        if not teacher or not self.material.routes:
            return []
        asked, room = [], teacher.words
        source = {language: self.balanced(some) for language, some in self.material.source.items()}
        for sentence in self.material.rewritten(source, partial(self._rewritten, share=1), "distilled"):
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
    def _labelling(self) -> str:
        """For the log: how the project's text is labelled, or why not."""

    @abstractmethod
    def _text(self, methods: Sequence[Method], teacher: Teacher | None, random: Random) -> Iterator[Sentence]:
        """The project's text with labels, for ever."""

    @abstractmethod
    def _carried(self, methods: Sequence[Method], teacher: Teacher | None) -> Iterable[Sentence]:
        """The translated sentences, with their translations' labels."""


class PartsOfSpeech(_Tagging):
    text_weight, text_takes_teacher = 4, False
    projected_weight, projects_by_teacher = 2, False

    def __init__(self, material: Material) -> None:
        super().__init__(material)
        self._source = cache(lambda language: SourceTags(material.source[language], material.labels))
        self._rewriter = cache(
            lambda route: parts_of_speech.Rewriter(route.lexicon, self._source(route.language))
        )
        self._tagger = cache(self._new_tagger)

    @property
    def can_label(self) -> bool:
        return super().can_label and bool(self.material.routes)

    def methods(self) -> tuple[list[Method], str]:
        methods, reason = _without_text(self.material)
        if self.can_label:
            methods = ["text"]
            reason = "the project's text, tagged from the dictionary, teaches its word order and particles"
        if self.projection.pairs:
            return [*methods, "projection"], f"{reason}, and translations tag words that the dictionary lacks"
        return methods, reason

    def _labelling(self) -> str:
        if not self.can_label:
            return "The dictionary matches no labelled word, so it cannot tag the project's text."
        return f"{self.usage.size:,} words of the project's text are tagged from the dictionary."

    def _rewritten(self, route: Route, sentence: Sentence, random: Random, share: float) -> Sentence:
        return self._rewriter(route)(sentence, random, share)

    def _text(self, methods: Sequence[Method], teacher: Teacher | None, random: Random) -> Iterator[Sentence]:
        return map(self._tagger("projection" in methods).sentence, epochs(self.usage.sentences, random))

    def _carried(self, methods: Sequence[Method], teacher: Teacher | None) -> Iterable[Sentence]:
        tagger = self._tagger(True) if self._labels_text(methods) else None
        return (self.projection.tagged(pair, tagger) for pair in self.projection.aligned)

    def _new_tagger(self, projects: bool) -> Tagger:
        source = self._source(max(self.material.routes, key=lambda route: route.coverage).language)
        further = [pair.words for pair in self.projection.aligned] if projects else []
        return Tagger(self.usage, source, self._votes(projects), self.material.own, further)

    def _votes(self, projects: bool) -> clues.Votes:
        for route in self.material.routes:
            source = self._source(route.language)
            yield from clues.from_glosses(route.lexicon, source)
            yield from clues.from_phrases(route.lexicon, source)
            rows = self.projection.pairs.get(route, []) if projects else []
            pairs = [(self.usage.split(row.text), split(row.translation)) for row in rows]
            yield from clues.from_pairs(
                route.lexicon, source, [p for p in pairs if max(map(len, p)) <= LONGEST_PAIR]
            )


class Names(_Tagging):
    text_weight, text_takes_teacher = 1.5, True
    projected_weight, projects_by_teacher = 1, True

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
            reason = "capitals show the names in the project's text, and the baseline types them"
            if self.projection.pairs:
                reason += ", to which names projected from translations add nothing"
            return ["text", "distillation"], reason
        methods, reason = _without_text(self.material)
        if self.projection.pairs:
            return [*methods, "projection"], f"{reason}, but translations show where its names are"
        return methods, reason

    def _labelling(self) -> str:
        if self.can_label:
            return f"Names are sought by their capitals in {self.usage.size:,} words of the project's text."
        return "Capitals do not mark the names in the project's text, so it cannot be labelled."

    def balanced(self, sentences: list[Sentence]) -> list[Sentence]:
        return names.with_more_names(sentences)

    def _rewritten(self, route: Route, sentence: Sentence, random: Random, share: float) -> Sentence:
        # If every name were the source's, the model would learn that no word of the language is one.
        native = self._made_up(route) | self._found
        return names.swapped(names.rewrite(route.lexicon, sentence, random, share), native, NATIVE, random)

    def _carried(self, methods: Sequence[Method], teacher: Teacher | None) -> Iterable[Sentence]:
        return self.projection.named(teacher)

    def _text(self, methods: Sequence[Method], teacher: Teacher | None, random: Random) -> Iterator[Sentence]:
        finder = NameFinder(self.usage, self._labelled, [r.lexicon for r in self.material.routes], teacher)
        self._found, foreign = finder.names(), names.by_type(self._labelled)
        sentences = epochs(names.with_more_names(finder.sentences()), random)
        return (names.swapped(sentence, foreign, FOREIGN, random) for sentence in sentences)


def _without_text(material: Material) -> tuple[list[Method], str]:
    if material.data.texts:
        return ["text", "pseudo-text"], "the project's running text cannot be labelled"
    return ["pseudo-text"], "the project has no running text"
