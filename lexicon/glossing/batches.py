"""Sentences as the arrays that the ranker scores: a row for each reading of each word."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from lexicon.glossing import features
from lexicon.glossing.candidates import Candidate, Candidates, tags
from lexicon.glossing.features import COLUMN, IN_SENTENCE, OF_GUESS, OF_READING, code
from lexicon.glossing.guessing import Guesser, unknown_stem
from lexicon.glossing.phrases import phrase_entries
from lexicon.glossing.shelf import Shelf
from lexicon.glossing.spelling import CACHED, exact
from lexicon.glossing.tokens import Token, surroundings
from lexicon.glossing.translations import Habits, Translation

TRANSLATED = 16
"""How many words of the translation, around the word's place, are its context."""
SILENT = (0.0,) * 6


class Batch(NamedTuple):
    """Each word's rows end with one for all the readings that were not thought of."""

    starts: np.ndarray
    """The first row of each word, then the number of rows."""
    values: np.ndarray
    tags: np.ndarray
    contexts: np.ndarray
    """For each word, the codes of what is around it that do not depend on how other words are read."""
    sentences: np.ndarray
    """The number of each word's sentence."""
    fixed: np.ndarray
    """The tags of each word that a person has glossed; zeros for the others."""


def joined(batches: Sequence[Batch]) -> Batch:
    rows = np.cumsum([0, *(len(batch.values) for batch in batches)])
    starts = [batch.starts[:-1] + offset for batch, offset in zip(batches, rows, strict=False)]
    sentences = [batch.sentences + offset for batch, offset in zip(batches, rows, strict=False)]
    return Batch(
        np.concatenate([*starts, rows[-1:]]),
        np.concatenate([batch.values for batch in batches]),
        np.concatenate([batch.tags for batch in batches]),
        np.concatenate([batch.contexts for batch in batches]),
        np.concatenate(sentences),
        np.concatenate([batch.fixed for batch in batches]),
    )


class Batcher(NamedTuple):
    candidates: Candidates
    shelf: Shelf
    habits: Habits
    memory: np.ndarray
    """Sorted: each code of surroundings in the glossed text, times that of the gloss that was there."""

    def batch(self, sentences: Sequence[tuple[list[Token], str]]) -> tuple[Batch, list[list[Candidate]]]:
        """With each word's candidates, in the order of its rows. There must be a word."""
        said = [Translation(translation) for _, translation in sentences]
        options = [[self.candidates.of(t.key, t.segmented) for t in sentence] for sentence, _ in sentences]
        stems = ([unknown_stem(each) for each in sentence] for sentence in options)
        guesser = Guesser(self.habits, zip(stems, said, strict=True))
        listed: list[list[Candidate]] = []
        rows: list[tuple[float, ...]] = []
        guesses: dict[int, tuple[float, ...]] = {}
        contexts: list[list[int]] = []
        for (sentence, _), translation, found in zip(sentences, said, options, strict=True):
            places = [_place(each, translation) for each in found]
            claims = Counter(place for place in places if place is not None)
            phrases = phrase_entries(self.candidates, self.shelf, sentence, found)
            for at, (token, place) in enumerate(zip(sentence, places, strict=True)):
                own, capital = found[at] + phrases.get(at, []), token.word[0].isupper() and at > 0
                taken = {other for other, times in claims.items() if times > (other == place)}
                rows += [
                    (
                        *_translated(each, translation, (at + 0.5) / len(sentence), taken),
                        n >= len(found[at]),
                        capital,
                    )
                    for n, each in enumerate(own)
                ]
                if translation.keys and unknown_stem(found[at]):
                    expected = _expected(places, at, len(translation.keys))
                    for guess, values in guesser.guessed(found[at], capital, expected, translation, taken):
                        guesses[len(rows)] = values
                        rows.append((*SILENT, False, capital))
                        own.append(guess)
                rows.append((*SILENT, False, capital))
                listed.append(own)
                contexts.append(_context(sentence, at, translation, place))
        return self._arrays(sentences, listed, rows, guesses, contexts), listed

    def _arrays(
        self,
        sentences: Sequence[tuple[list[Token], str]],
        listed: list[list[Candidate]],
        rows: list[tuple[float, ...]],
        guesses: dict[int, tuple[float, ...]],
        contexts: list[list[int]],
    ) -> Batch:
        sizes = np.array([len(each) + 1 for each in listed])
        starts = np.concatenate([[0], sizes.cumsum()])
        ends = starts[1:] - 1
        every = [candidate for each in listed for candidate in (*each, each[0])]
        distinct = {id(candidate): candidate for candidate in every}
        numbers = dict(zip(distinct, range(len(distinct)), strict=True))
        which = np.array([numbers[id(candidate)] for candidate in every])
        values = np.zeros((len(rows), len(COLUMN)), np.float32)
        first, second = len(OF_READING), len(OF_READING) + len(IN_SENTENCE)
        values[:, :first] = _table((each.values for each in distinct.values()), first, np.float32)[which]
        values[:, first:second] = _table(rows, len(IN_SENTENCE), np.float32)
        values[list(guesses), second : COLUMN["is_none"]] = _table(
            guesses.values(), len(OF_GUESS), np.float32
        )
        values[ends, : COLUMN["word_times"]] = 0
        values[ends, COLUMN["is_none"]] = 1
        tagged = _table((each.tags for each in distinct.values()), len(features.TAGS), np.uint32)[which]
        tagged[ends] = 0
        around = [each for sentence, said in sentences for each in surroundings(sentence, said)]
        codes = _table(around, len(features.REMEMBERED), np.uint32).repeat(sizes, 0) * tagged[:, :1]
        times = self.memory.searchsorted(codes, "right") - self.memory.searchsorted(codes)
        values[:, COLUMN["is_none"] + 1 :] = np.log1p(times * (codes > 0))
        unfixed = (0,) * len(features.TAGS)
        fixed = (
            tags(t.fixed.glosses, t.fixed.stem) if t.fixed else unfixed
            for sentence, _ in sentences
            for t in sentence
        )
        return Batch(
            starts,
            values,
            tagged,
            _table(contexts, len(contexts[0]), np.uint32),
            np.arange(len(sentences)).repeat([len(sentence) for sentence, _ in sentences]),
            _table(fixed, len(features.TAGS), np.uint32),
        )


def _table(rows: Iterable[Sequence[float]], width: int, kind: type) -> np.ndarray:
    return np.fromiter(chain.from_iterable(rows), kind).reshape(-1, width)


def _place(options: list[Candidate], translation: Translation) -> int | None:
    """Where the translation says what the word probably means."""
    if translation.keys:
        for each in options[:3]:
            if each.said and (at := translation.match(each.said)[1]) is not None:
                return at
    return None


def _expected(places: list[int | None], at: int, size: int) -> float:
    """Where in the translation a word is expected, from its own place and those of its neighbours."""
    near = [
        ((place + 0.5) / size + (at - other) / len(places), 1 / abs(at - other))
        for other, place in enumerate(places[max(at - 4, 0) : at + 5], max(at - 4, 0))
        if place is not None and other != at
    ] + [((at + 0.5) / len(places), 1.0)]
    return sum([place * weight for place, weight in near]) / sum([weight for _, weight in near])


def _translated(
    candidate: Candidate, translation: Translation, expected: float, taken: set[int]
) -> tuple[float, ...]:
    """The first of the values of `IN_SENTENCE`."""
    if not translation.keys or not (candidate.said or candidate.senses):
        return SILENT
    share, at = translation.match(candidate.said)
    sense = 0.0
    for words in candidate.senses if share < 1 else ():
        if (found := translation.match(words))[0] > max(sense, share):
            sense, at = found
    if at is None:
        return 0, 0, 1, 0, 0, 0
    away = abs((at + 0.5) / len(translation.keys) - expected)
    doubt = max(share, sense) * (candidate.source == "near")
    return share, sense, 0, away, at in taken, doubt


@lru_cache(CACHED)
def _of_word(key: str, form: str) -> tuple[int, ...]:
    word = exact(form)
    named = ("k" + key, "w" + word, "e" + word[-2:], "E" + word[-4:], "b" + word[:2], "B" + word[:3])
    return 1, *map(code, named)


@lru_cache(CACHED)
def _of_place(before: str, after: str, first: bool, capital: bool, left: int, end: str) -> tuple[int, ...]:
    """From the punctuation around a word and at the sentence's end, and the number of words that are left."""
    named = (
        f"a{after}{left == 1}",
        "A" + after[:1],
        f"p{before[-1:]}{first}{capital}",
        f"n{left}",
        "z" + end,
    )
    return tuple(map(code, named))


def _context(sentence: list[Token], at: int, translation: Translation, place: int | None) -> list[int]:
    token, size, keys = sentence[at], len(sentence), translation.keys
    following = sentence[at + 1] if at < size - 1 else None
    found = [
        *_of_word(token.key, token.word),
        *_of_place(
            token.before, token.after, at == 0, token.word[0].isupper(), min(size - at, 5), sentence[-1].after
        ),
        code("<" + sentence[at - 1].key) if at else 0,
        code(">" + following.key) if following else 0,
        code("}" + following.after[:1]) if following else 0,
    ]
    if place is None:
        found += [0, 0, 0, 0]
    else:
        found += [
            code("m" + keys[place]),
            code("M" + keys[place][-2:]),
            code("1" + keys[place - 1]) if place else 0,
            code("2" + keys[place - 2]) if place > 1 else 0,
        ]
    said = translation.codes
    start = max(0, min(int((at + 0.5) / size * len(said)) - TRANSLATED // 2, len(said) - TRANSLATED))
    return found + said[start : start + TRANSLATED] + [0] * (TRANSLATED - len(said))
