"""Endless streams of training sentences: the gloss language's alone, and with the project's data."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import TypeVar

from training.spec.needs import Labelled
from training.spec.rows import LabelledRow, Task
from training.synthesis import classes, names, parts_of_speech
from training.synthesis.glosses import WORD
from training.synthesis.lexicon import Lexicon
from training.synthesis.sentence import Sentence

T = TypeVar("T")
Rewrite = Callable[[Sentence, Random], Sentence]

OWN_SENTENCES_FOR_HALF = 200
MOST_OWN_SHARE = 0.8


@dataclass(frozen=True)
class Route:
    """From one gloss language into one writing system, so that no sentence mixes two."""

    name: str
    coverage: float
    rewrite: Rewrite


class Mixture:
    def __init__(self, data: Labelled) -> None:
        self.own = _sentences(data.task, data.own)
        self.source: list[tuple[str, Sentence]] = []
        self.routes: dict[str, list[Route]] = defaultdict(list)
        for language, rows in data.source.items():
            sentences = _sentences(data.task, rows)
            self.source += [(language, sentence) for sentence in sentences]
            sample = rows[:: 1 + len(rows) // 2000]
            tokens = [WORD.findall(row.text) if data.task == "classify" else row.tokens for row in sample]
            for system in sorted({word.language for word in data.words[language]}):
                lexicon = Lexicon(word for word in data.words[language] if word.language == system)
                if coverage := lexicon.coverage(tokens):
                    rewrite = _rewriter(data.task, lexicon, sentences)
                    self.routes[language].append(
                        Route(f"{rows[0].language} into {system}", coverage, rewrite)
                    )
        half = min(OWN_SENTENCES_FOR_HALF, sum(map(len, data.source.values())))
        self.own_share = min(MOST_OWN_SHARE, len(data.own) / (len(data.own) + half))

    def before(self, seed: int) -> Iterator[Sentence]:
        return (sentence for _, sentence in epochs(self.source, Random(seed)))

    def after(self, seed: int) -> Iterator[Sentence]:
        """The sentences of `before`, rewritten afresh on each pass, among the language's own."""
        random = Random(f"after {seed}")
        source, own = epochs(self.source, Random(seed)), epochs(self.own, random)
        while True:
            if random.random() < self.own_share:
                yield next(own)
                continue
            language, sentence = next(source)
            if routes := self.routes.get(language):
                (route,) = random.choices(routes, [route.coverage for route in routes])
                sentence = route.rewrite(sentence, random)
            yield sentence


def epochs(items: Sequence[T], random: Random) -> Iterator[T]:
    """Pass over the items for ever, in a new order each time."""
    while items:
        yield from random.sample(items, len(items))


def _sentences(task: Task, rows: list[LabelledRow]) -> list[Sentence]:
    sentences = [Sentence.of(row) for row in rows]
    return names.with_more_names(sentences) if task == "ner" else sentences


def _rewriter(task: Task, lexicon: Lexicon, sentences: list[Sentence]) -> Rewrite:
    if task == "pos":
        return parts_of_speech.Rewriter(lexicon, sentences)
    return partial(names.rewrite if task == "ner" else classes.rewrite, lexicon)
