"""What the `dictionary` recipe's mixture asks of each task, and what it gives them to work with."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from random import Random
from typing import Protocol, TypeVar

from training.crosslingual.glosses import WORD
from training.spec.languages import written_language
from training.spec.needs import Labelled
from training.spec.options import Method
from training.spec.rows import PairRow
from training.synthesis.lexicon import Lexicon
from training.synthesis.sentence import Sentence
from training.synthesis.teacher import Teacher
from training.synthesis.usage import Usage

T = TypeVar("T")

SWITCHED = 0.5
"""The share of a code-switched sentence's words that are translated."""
FURTHER_WEIGHT = 0.5
"""Of code-switched and of distilled sentences."""
SENTENCES_FOR_COVERAGE = 2000
WORDS_A_SECOND = 2500
"""Of running text that is read, for each second of the budget."""
MOST_WORDS = 600_000


@dataclass(frozen=True, eq=False)
class Route:
    """From one gloss language into one writing system, so that no sentence mixes two."""

    name: str
    language: str
    """A key of `Labelled.source`."""
    system: str
    lexicon: Lexicon
    coverage: float


Rewrite = Callable[[Route, Sentence, Random], Sentence]


@dataclass(frozen=True)
class Stream:
    """One kind of training sentence."""

    name: str
    weight: float
    """How often its sentences are drawn, against the other streams'."""
    sentences: Iterator[Sentence]
    """Endless."""


class Material:
    """A run's data, with the dictionary turned round. `seconds` is the run's budget, and scales the work."""

    def __init__(self, data: Labelled, seed: int, seconds: float) -> None:
        self.data, self.seed, self.seconds = data, seed, seconds
        self.source = {language: list(map(Sentence.of, rows)) for language, rows in data.source.items()}
        self.labels = sorted({x for row in chain(*data.source.values(), data.own) for x in row.labels})
        self.own = list(map(Sentence.of, data.own))
        headwords = {word.headword for words in data.words.values() for word in words}
        self.usage = Usage(data.texts, sorted(headwords), min(MOST_WORDS, int(WORDS_A_SECOND * seconds)))
        self.routes: list[Route] = []
        for language, rows in data.source.items():
            for system in sorted({word.language for word in data.words[language]}):
                lexicon = Lexicon([w for w in data.words[language] if w.language == system], self.usage)
                if coverage := lexicon.coverage(self.sample(language)):
                    self.routes.append(
                        Route(f"{rows[0].language} into {system}", language, system, lexicon, coverage)
                    )

    def words(self, sentence: Sentence) -> list[str]:
        return WORD.findall(sentence.tokens[0]) if self.data.task == "classify" else sentence.tokens

    def sample(self, language: str) -> list[list[str]]:
        """The words of evenly spaced source sentences."""
        sentences = self.source[language]
        return list(map(self.words, sentences[:: 1 + len(sentences) // SENTENCES_FOR_COVERAGE]))

    def pairs(self, route: Route, most: int) -> list[PairRow]:
        """Evenly spaced translations along a route."""
        way = route.system, route.language
        rows = [
            row
            for row in self.data.pairs
            if (row.language, written_language(row.translation_language)) == way
        ]
        return rows[:: 1 + len(rows) // (most + 1)]

    def random(self, purpose: str) -> Random:
        return Random(f"{purpose} {self.seed}")

    def rewritten(
        self, source: dict[str, list[Sentence]], rewrite: Rewrite, purpose: str
    ) -> Iterator[Sentence]:
        """For ever, each sentence by a route out of its language. Wider routes come more often."""
        random = self.random(purpose)
        routes = {language: [r for r in self.routes if r.language == language] for language in source}
        pool = [(routes[language], s) for language in source if routes[language] for s in source[language]]
        for some, sentence in epochs(pool, random):
            (route,) = random.choices(some, [route.coverage for route in some])
            yield replace(rewrite(route, sentence, random), source=" ".join(sentence.tokens))


class Maker(Protocol):
    """Makes one task's training sentences from a `Material`. It does no slow work until asked."""

    def methods(self) -> tuple[list[Method], str]:
        """The default, and a clause that says why."""

    def notes(self, methods: Sequence[Method]) -> list[str]:
        """Sentences for the log."""

    def balanced(self, sentences: list[Sentence]) -> list[Sentence]:
        """Labelled sentences as often as a model should see them."""

    def rewritten(self, route: Route, sentence: Sentence, random: Random) -> Sentence:
        """A source sentence in the dictionary's words."""

    def switched(self, route: Route, sentence: Sentence, random: Random) -> Sentence:
        """A source sentence with only some of its words translated."""

    def streams(self, methods: Sequence[Method], teacher: Teacher | None) -> list[Stream]:
        """What the methods add to the rewritten source, whose weight is 1."""

    def words(self, methods: Sequence[Method]) -> int:
        """How many words of those streams are worth training on."""


def epochs(items: Sequence[T], random: Random) -> Iterator[T]:
    """Pass over the items for ever, in a new order each time."""
    while items:
        yield from random.sample(items, len(items))


def shuffled(items: Iterable[T], text: Callable[[T], str]) -> list[T]:
    """In an order that their texts alone decide, so that the first few stand for all in every run."""
    return sorted(items, key=lambda item: Random(text(item)).random())
