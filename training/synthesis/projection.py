"""The project's translated sentences, with the labels of their translations carried across an alignment."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from training.crosslingual import aligning, projecting
from training.crosslingual.aligning import Link
from training.crosslingual.known import Known
from training.synthesis.sentence import Label, Sentence, likeliest
from training.synthesis.source_tagger import SourceTagger
from training.synthesis.streams import Material, Route
from training.synthesis.tagger import Tagger
from training.synthesis.teacher import Teacher
from workbench.writing.text import letters

PAIRS_A_SECOND, MOST_PAIRS = 25, 10_000
"""Aligned for each second of the budget, and in all."""
TILT = 10
"""How many times as likely a sure link makes its tag."""
LEAST_CHANCE = 0.7
"""Of a tag in a name that a tagger gives, for it to cross."""


class Aligned(NamedTuple):
    words: list[str]
    translation: list[str]
    links: list[Link]
    """Only the sure ones."""
    chances: np.ndarray
    """A row for each word of the translation, and a column for each of `Material.labels`."""
    is_annotated: bool
    """Whether people labelled the translation."""


class Projection:
    def __init__(self, material: Material) -> None:
        self.material, routes = material, material.routes
        most = max(1, min(MOST_PAIRS, int(PAIRS_A_SECOND * material.seconds)) // max(1, len(routes)))
        self.pairs = {route: rows for route in routes if (rows := material.pairs(route, most))}
        self._tagger = cache(lambda language: SourceTagger(material.source[language], material.labels))

    @cached_property
    def aligned(self) -> list[Aligned]:
        """The pairs that are close enough."""
        return [pair for route in self.pairs for pair in self._along(route)]

    def note(self) -> str:
        if not self.pairs:
            return (
                "No sentence is translated into a language of the labelled ones, so no labels are projected: "
                "import some (--as parallel)."
            )
        annotated = sum(pair.is_annotated for pair in self.aligned)
        return (
            f"Labels are projected onto {len(self.aligned):,} of {sum(map(len, self.pairs.values())):,} "
            f"translated sentences, and the rest align too poorly. Of their translations, {annotated:,} have "
            f"labels of their own, and {len(self.aligned) - annotated:,} are tagged by machine."
        )

    @property
    def size(self) -> int:
        """In words."""
        return sum(len(pair.words) for pair in self.aligned)

    def tags(self, pair: Aligned) -> np.ndarray:
        """For each word, its partner's tags, as far as the link is sure. Zeros where there is none."""
        table = np.zeros((len(pair.words), len(self.material.labels)))
        for link in filter(None, projecting.best(len(pair.words), pair.links)):
            table[link.own] = link.score**2 * pair.chances[link.other]
        return table

    def tagged(self, pair: Aligned, tagger: Tagger | None) -> Sentence:
        """A word with no sure link has no tag, unless the tagger of the project's text gives it one.

        That one knows each word from all its uses, so a link only tilts it (Täckström et al., 2013).
        """
        table, source = self.tags(pair), " ".join(pair.translation)
        if tagger:
            return replace(tagger.sentence(pair.words, 1 + TILT * table), source=source)
        labels: list[Label] = [self.material.labels[row.argmax()] if row.any() else None for row in table]
        return Sentence(pair.words, labels, source)

    def named(self, teacher: Teacher | None) -> Iterator[Sentence]:
        """The teacher is far better at names than counts, which only choose what it has time to read."""
        labels, tables = self.material.labels, {at: pair.chances for at, pair in enumerate(self.aligned)}
        if teacher:
            in_name = np.array(labels) != projecting.OUTSIDE
            unlabelled = [at for at, pair in enumerate(self.aligned) if not pair.is_annotated]
            unlabelled.sort(key=lambda at: -(tables[at] @ in_name).max())
            sentences = [self.aligned[at].translation for at in unlabelled]
            asked = sentences[: bisect_right(list(accumulate(map(len, sentences))), teacher.words)]
            tables = {at: table for at, table in tables.items() if self.aligned[at].is_annotated}
            tables.update(zip(unlabelled, teacher(asked) if asked else [], strict=False))
        for at, table in tables.items():
            pair = self.aligned[at]
            theirs = [labels[row.argmax()] if row.max() >= LEAST_CHANCE else "" for row in table]
            tags = projecting.names(len(pair.words), theirs, pair.links)
            yield Sentence(pair.words, [tag or None for tag in tags], " ".join(pair.translation))

    def _along(self, route: Route) -> Iterator[Aligned]:
        material, tagger = self.material, self._tagger(route.language)
        rows = zip(material.data.source[route.language], material.source[route.language], strict=True)
        annotated = {letters(row.text): sentence for row, sentence in rows}
        given = [annotated.get(letters(row.translation)) for row in self.pairs[route]]
        pairs = [
            (material.usage.words(row.text), sentence.tokens if sentence else tagger.split(row.translation))
            for row, sentence in zip(self.pairs[route], given, strict=True)
        ]
        known = Known([(" ".join(sense.words), " ".join(sense.gloss)) for sense in route.lexicon.entries])
        only = dict(zip(material.labels, np.eye(len(material.labels)), strict=True))
        for (words, other), sentence, links in zip(pairs, given, aligning.align(pairs, known), strict=True):
            if projecting.is_close(words, links):
                chances = (
                    np.array([only[likeliest(tag)] for tag in sentence.labels]) if sentence else tagger(other)
                )
                sure = [link for link in links if link.score >= projecting.SURE]
                yield Aligned(words, other, sure, chances, sentence is not None)
