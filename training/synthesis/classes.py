"""Rewrite a classified text. Its label, spacing and untranslated words stay."""

from collections.abc import Sequence
from random import Random

from training.spec.options import Method, Transfer
from training.synthesis.glosses import WORD
from training.synthesis.lexicon import Lexicon
from training.synthesis.sentence import Sentence
from training.synthesis.streams import Material, Route, Stream
from training.synthesis.teacher import Teacher


class Maker:
    def __init__(self, material: Material) -> None:
        self.material = material

    def transfer(self) -> tuple[Transfer, str]:
        return "translate-train", "the dictionary's words carry the labels into the language"

    def methods(self) -> tuple[list[Method], str]:
        if self.material.data.texts:
            return ["text"], "the project has running text"
        return ["pseudo-text"], "the project has no running text"

    def notes(self, methods: Sequence[Method]) -> list[str]:
        return []

    def balanced(self, sentences: list[Sentence]) -> list[Sentence]:
        return sentences

    def rewritten(self, route: Route, sentence: Sentence, random: Random) -> Sentence:
        return rewrite(route.lexicon, sentence, random)

    def streams(self, methods: Sequence[Method], teacher: Teacher | None) -> list[Stream]:
        return []

    def words(self, methods: Sequence[Method]) -> int:
        return 0


def rewrite(lexicon: Lexicon, sentence: Sentence, random: Random) -> Sentence:
    (text,) = sentence.tokens
    found = list(WORD.finditer(text))
    tokens = [match[0] for match in found]
    rewritten, done = "", 0
    for span in lexicon.spans(tokens):
        if span.senses:
            # Where the gloss language has no spaces, two translations would run together.
            gap = text[done : found[span.start].start()] or (" " if done else "")
            rewritten += gap + " ".join(random.choice(span.senses).written_like(tokens, span.start))
            done = found[span.end - 1].end()
    return Sentence([rewritten + text[done:]], sentence.labels)
