"""Training sentences for parts of speech and names."""

from collections.abc import Sequence
from functools import cache
from random import Random

from training.spec.options import Method, Transfer
from training.synthesis import names, parts_of_speech
from training.synthesis.sentence import Sentence
from training.synthesis.streams import Material, Route, Stream
from training.synthesis.teacher import Teacher


class Maker:
    def __init__(self, material: Material) -> None:
        self.material, self.task = material, material.data.task
        self._rewriter = cache(
            lambda route: parts_of_speech.Rewriter(route.lexicon, material.source[route.language])
        )

    def transfer(self) -> tuple[Transfer, str]:
        return "translate-train", "the dictionary's words carry the labels into the language"

    def methods(self) -> tuple[list[Method], str]:
        if self.material.data.texts:
            return ["text"], "the project has running text"
        return ["pseudo-text"], "the project has no running text"

    def notes(self, methods: Sequence[Method]) -> list[str]:
        return []

    def balanced(self, sentences: list[Sentence]) -> list[Sentence]:
        return names.with_more_names(sentences) if self.task == "ner" else sentences

    def rewritten(self, route: Route, sentence: Sentence, random: Random) -> Sentence:
        if self.task == "ner":
            return names.rewrite(route.lexicon, sentence, random)
        return self._rewriter(route)(sentence, random)

    def streams(self, methods: Sequence[Method], teacher: Teacher | None) -> list[Stream]:
        return []

    def words(self, methods: Sequence[Method]) -> int:
        return 0
