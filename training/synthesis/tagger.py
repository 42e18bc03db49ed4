"""Tagging the project's running text with parts of speech, from votes on some of its words."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np
from scipy import sparse

from training.crosslingual.glosses import key
from training.synthesis.linear import indicators, second_opinion, shares
from training.synthesis.sentence import Label, Sentence
from training.synthesis.source_tags import CAPITAL, SMALL, SourceTags, band, shape
from training.synthesis.usage import Usage

NEIGHBOURS = 300
"""A word is described by how often each of so many commonest words stands before and after it."""
COMMON, FEWEST_USES = 1000, 10
"""Up to so many words, each used so often, pass their tags to those that are used like them."""
MOST_VOTES = 2.0
FREQUENT = 2e-3
ROUNDS = 4
SENTENCES_A_ROUND = 10_000
OWN_WEIGHT = 3.0
UNLIKELY = 0.02


class Tagger:
    """First each word gets its possible tags, and then each use chooses among them by the words beside it.

    No word order is assumed: all that it knows of context comes from the text.
    """

    def __init__(
        self,
        usage: Usage,
        source: SourceTags,
        votes: Iterable[tuple[str, np.ndarray]],
        own: Sequence[Sentence] = (),
        further: Sequence[list[str]] = (),
    ) -> None:
        """`further` sentences can be tagged like the text's, and nothing is learnt from them."""
        self.usage, self.tags, self._ids = usage, source.tags, {"": 0}
        self._text = [self._encoded(tokens) for tokens in usage.sentences]
        for tokens in further:
            self._encoded(tokens)
        cast = [(self._id(word), tags) for word, tags in votes]
        taught = [
            (at, OWN_WEIGHT * source.only[tag])
            for sentence in own
            for at, tag in zip(self._encoded(sentence.tokens), sentence.labels, strict=True)
            if isinstance(tag, str)
        ]
        self._words = list(self._ids)
        self._flat = _joined(self._text)
        self._counts = np.bincount(self._flat, minlength=len(self._words))
        self._shapes = np.array(list(map(shape, self._words)))
        self._frequency = np.array(list(map(usage.frequency, self._words)))

        tally, known = np.zeros((2, len(self._words), len(self.tags)))
        for table, entries in ((tally, cast), (known, taught)):
            for at, tags in entries:
                table[at] += tags
        self._possible = shares(self._of_words(source, tally + known) + known)
        # A rare word tells about its neighbour through its tag, and a common one by itself.
        is_own_cue = (self._counts >= 2 * FEWEST_USES) & (self._shapes != CAPITAL)
        self._cue = np.where(is_own_cue, np.arange(len(tally)), len(tally) + self._possible.argmax(1))
        self._beside = np.ones((2, len(tally) + len(self.tags), len(self.tags)))
        self._learn_contexts()

    def sentence(self, tokens: list[str], odds: np.ndarray | float = 1) -> Sentence:
        """With the probabilities of its words' tags, which other evidence may multiply by `odds`."""
        rows = self._of_uses(_joined([self._encoded(tokens)]))[:-1] * odds
        labels: list[Label] = [
            {tag: chance for tag, chance in zip(self.tags, row, strict=True) if chance}
            for row in shares(rows * (rows >= UNLIKELY * rows.max(1, keepdims=True))).tolist()
        ]
        return Sentence(tokens, labels)

    def _id(self, word: str) -> int:
        return self._ids.setdefault(word, len(self._ids))

    def _encoded(self, tokens: list[str]) -> list[int]:
        """A word with a capital that is not owed to its place is another word than the one without."""
        return [
            self._id(self.usage.key(token).capitalize())
            if shape(token) == CAPITAL and (at or self.usage.capitals(token) > 0.5)
            else self._id(self.usage.key(token))
            for at, token in enumerate(tokens)
        ]

    def _of_words(self, source: SourceTags, tally: np.ndarray) -> np.ndarray:
        small, mass = self._shapes == SMALL, tally.sum(1, keepdims=True)
        usual = np.array(list(map(source.usual, self._words, self._frequency)))
        voted = shares(tally * usual**0.3) * small[:, None]
        contexts = self._contexts()
        spelling = indicators(map(_spelling, self._words, self._frequency))
        weight = np.minimum(mass, 1) * (mass > 0.05) * (1 + self._counts[:, None]) ** 0.25
        guessed = second_opinion(sparse.hstack([spelling / 2, 2 * contexts], "csr"), voted * weight, usual)
        voted *= np.minimum(mass, MOST_VOTES)

        common = np.flatnonzero(small & (self._counts >= FEWEST_USES))
        common = common[np.argsort(-self._counts[common], kind="stable")[:COMMON]]
        if len(common) > 1:
            guessed[common] = _spread(contexts[common].toarray(), voted[common], guessed[common] / 2)
        possible = shares(((voted + guessed) * (guessed + 0.01) / (usual + 0.01) ** 0.3) ** 1.3)
        if (frequent := small & (self._frequency > FREQUENT)).any():
            possible[frequent] = _evened(
                possible[frequent], usual[frequent], self._frequency[frequent], mass[frequent]
            )
        # Names, numbers and punctuation are alike in both languages.
        for at in np.flatnonzero(~small):
            same = source.none if self._shapes[at] == CAPITAL else source.of(key(self._words[at]))
            possible[at] = same if same.any() else shares(usual[at] ** 2)
        return possible

    def _contexts(self) -> sparse.csr_array:
        rank = np.minimum(np.argsort(np.argsort(-self._counts, kind="stable")), NEIGHBOURS)
        size, parts = (len(rank), NEIGHBOURS + 1), 1 / (self._counts[self._flat] + 2)
        sides = [
            sparse.csr_array((parts, (self._flat, rank[np.roll(self._flat, side)])), size) for side in (1, -1)
        ]
        return sparse.hstack(sides, "csr").sqrt()

    def _learn_contexts(self) -> None:
        """Expectation maximisation, in which a tag gives a word and, apart, the words before and after it."""
        flat, first = _joined(self._text[:: 1 + len(self._text) // SENTENCES_A_ROUND]), self._possible

        def totals(values: np.ndarray, groups: np.ndarray, size: int) -> np.ndarray:
            return np.stack([np.bincount(groups, column, size) for column in values.T], 1)

        for _ in range(ROUNDS):
            uses = self._of_uses(flat) * (flat > 0)[:, None]
            overall = shares(uses.sum(0) + 0.1)
            for table, side in zip(self._beside, (1, -1), strict=True):
                beside = totals(uses, self._cue[np.roll(flat, side)], len(table))
                table[:] = (shares(beside + 10 * overall) / overall) ** 0.8
            found = totals(uses, flat, len(first))
            self._possible = shares(first * (found.sum(1, keepdims=True) + 3) + found)

    def _of_uses(self, flat: np.ndarray) -> np.ndarray:
        cues, (before, after) = self._cue[flat], self._beside
        return shares(self._possible[flat] * before[np.roll(cues, 1)] * after[np.roll(cues, -1)])


def _joined(sentences: list[list[int]]) -> np.ndarray:
    """With a 0 after each."""
    return np.array([word for sentence in sentences for word in (*sentence, 0)], dtype=int)


def _spelling(word: str, frequency: float) -> Iterator[Hashable]:
    yield from (("length", min(len(word), 6)), ("band", band(frequency)))
    for length in range(1, min(4, len(word))):
        yield from (("start", word[:length]), ("end", word[-length:]))


def _spread(contexts: np.ndarray, voted: np.ndarray, guessed: np.ndarray) -> np.ndarray:
    """Each word's guess, joined by the tags of the words whose contexts are most like its own."""
    contexts = contexts - contexts.mean(0)
    contexts /= np.linalg.norm(contexts, axis=1, keepdims=True) + 1e-9
    likeness = np.exp(20 * contexts @ contexts.T)
    np.fill_diagonal(likeness, 0)
    heard = np.zeros_like(voted)
    for _ in range(5):
        heard = shares(likeness @ (voted + guessed + heard))
    return shares(guessed + heard)


def _evened(possible: np.ndarray, usual: np.ndarray, frequency: np.ndarray, mass: np.ndarray) -> np.ndarray:
    """Tilt frequent words towards the source's mix of tags, or a few known ones would claim all the rest.

    A word yields less, the more votes it has.
    """
    tilt, yielding = np.ones(possible.shape[1]), 1 / (1 + mass)
    for _ in range(20):
        found = shares(frequency @ shares(possible * tilt**yielding))
        tilt = (tilt * shares(frequency @ usual) / (found + 1e-6)) ** 0.75
    return shares(possible * tilt**yielding)
