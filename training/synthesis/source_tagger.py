"""Tagging new sentences of a gloss language, by what its tagged ones show. It learns in a second."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from training.crosslingual.glosses import WORD
from training.synthesis.linear import shares
from training.synthesis.sentence import Sentence, likeliest
from training.synthesis.source_tags import shape
from training.synthesis.unspaced import Splitter
from workbench.writing.words import UNSPACED

RARE = 5
"""Words used up to so many times show how unknown ones are tagged."""
AFFIX = 4
TRUST = 5.0
"""How many words a kind of spelling needs, to have as much say as the wider kind."""


class SourceTagger:
    """A hidden Markov model, which guesses at rare words by their spelling (Brants, 2000)."""

    def __init__(self, sentences: Sequence[Sentence], tags: list[str]) -> None:
        self.tags, edge = tags, len(tags)
        numbers = {tag: number for number, tag in enumerate(tags)}
        rows = [[numbers[likeliest(label)] for label in sentence.labels] for sentence in sentences]
        steps = np.full((edge + 1, edge + 1), 0.1)
        for step, count in Counter(step for row in rows for step in pairwise([edge, *row, edge])).items():
            steps[step] += count
        self._steps, self._overall = shares(steps), shares(steps.sum(0)[:edge])

        uses = Counter(
            use for s, row in zip(sentences, rows, strict=True) for use in zip(s.tokens, row, strict=True)
        )
        self._words: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(edge))
        for (word, tag), count in uses.items():
            self._words[word][tag] = count
        kinds = Counter(
            (kind, tag) for word, tag in uses if self._words[word].sum() <= RARE for kind in _kinds(word)
        )
        self._kinds: dict[Hashable, np.ndarray] = defaultdict(lambda: np.zeros(edge))
        for (kind, tag), count in kinds.items():
            self._kinds[kind][tag] = count
        self._split, self._odds = Splitter(self._words), cache(self._odds_of)

    def split(self, text: str) -> list[str]:
        """Into words as the tagged sentences are likely to have them."""
        return [
            part
            for word in self._split(text)
            for part in ([word] if word in self._words or UNSPACED.search(word) else WORD.findall(word))
        ]

    def __call__(self, tokens: Sequence[str]) -> np.ndarray:
        """A row of the tags' probabilities for each token."""
        inner, odds = self._steps[:-1, :-1], [self._odds(token, at == 0) for at, token in enumerate(tokens)]
        table = np.zeros((len(tokens), len(self.tags)))
        ahead, behind = self._steps[-1, :-1], self._steps[:-1, -1]
        for at, row in enumerate(odds):
            table[at] = ahead * row
            ahead = table[at] @ inner / table[at].sum()
        for at in reversed(range(len(odds))):
            table[at] *= behind
            behind = inner @ (behind * odds[at])
            behind /= behind.sum()
        return shares(table)

    def _odds_of(self, word: str, is_first: bool) -> np.ndarray:
        """How much likelier the word makes each tag."""
        guess = self._overall
        for kind in _kinds(word):
            if kind in self._kinds:
                guess = shares(self._kinds[kind] + TRUST * guess)
        seen = self._words.get(word, 0) + self._words.get(word.lower(), 0) * is_first
        return shares(seen + guess / 2) / self._overall


def _kinds(word: str) -> Iterator[Hashable]:
    """From the widest to the narrowest."""
    yield shape(word)
    yield from ((shape(word), word[-length:].lower()) for length in range(1, min(AFFIX + 1, len(word))))
