"""Sentences as the arrays that the ranker scores: a row for each reading of each word."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from lexicon.documents.interlinear import Word
from lexicon.glossing import features
from lexicon.glossing.candidates import Candidate, Candidates, tags
from lexicon.glossing.counts import segments_key
from lexicon.glossing.features import COLUMN, IN_SENTENCE, OF_GUESS, OF_READING, code
from lexicon.glossing.guessing import Guesser, copied
from lexicon.glossing.readings import STEM, Reading, Unit
from lexicon.glossing.shelf import Shelf
from lexicon.glossing.spelling import Spelling, exact
from lexicon.glossing.translations import Habits, Translation

TRANSLATED = 16
"""How many words of the translation, around the word's place, are its context."""
NO_GUESS = (0.0,) * len(OF_GUESS)
GUESSED_FRAMES = 2


class Token(NamedTuple):
    """A word that is not punctuation."""

    index: int  # type: ignore[assignment]
    """Among its sentence's words."""
    word: str
    key: str
    """Of its segments, if it is `segmented`."""
    segmented: bool
    before: str
    """Punctuation, whether it clings or stands apart."""
    after: str
    fixed: Reading | None = None


def tokens(words: Sequence[Word], spelling: Spelling, segments: Sequence[Sequence[str]] = ()) -> list[Token]:
    """`segments` has the bare forms of each word's morphemes, where they are given."""
    found: list[Token] = []
    between = ""
    for index, word in enumerate(words):
        before, core, after = (word.form, "", "") if word.punctuation else spelling.parted(word.form)
        between += before
        if found and between != found[-1].after:
            found[-1] = found[-1]._replace(after=between)
        if core:
            forms = segments[index] if segments else ()
            key = segments_key(forms) if forms else exact(core)
            found.append(Token(index, core, key, bool(forms), between, after))
            between = after
    return found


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


def surroundings(sentence: Sequence[Token], translation: str) -> list[tuple[int, ...]]:
    """For each word, a code for each kind of neighbourhood in `REMEMBERED`."""
    words = ["", "", *(exact(token.word) for token in sentence), "", ""]
    codes, said = [code(word) for word in words], code(translation) if translation else 0
    found = []
    for at, token in enumerate(sentence):
        far, left, own, right, further = codes[at : at + 5]
        left, right = 3 * left * code(token.before), 5 * right * right * code(token.after)
        kinds = left, right, left + 2 * right, left + 2 * (right + 7 * far + 11 * further), said
        found.append(tuple([own * kind & 0xFFFFFFFF for kind in kinds]))
    return found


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
        stems = ([_unknown_stem(each) for each in sentence] for sentence in options)
        guesser = Guesser(self.habits, zip(stems, said, strict=True))
        listed: list[list[Candidate]] = []
        rows: list[tuple[float, ...]] = []
        guesses: dict[int, tuple[float, ...]] = {}
        contexts: list[list[int]] = []
        for (sentence, _), translation, found in zip(sentences, said, options, strict=True):
            places = [_place(each, translation) for each in found]
            taken = {place for place in places if place is not None}
            phrases = self._phrases(sentence, found)
            for at, token in enumerate(sentence):
                own = found[at] + phrases.get(at, [])
                capital = token.word[0].isupper() and at > 0
                expected = (at + 0.5) / len(sentence)
                others = taken - {places[at]} if places.count(places[at]) == 1 else taken
                rows += [_in_sentence(each, translation, expected, others, capital) for each in own]
                for row in range(len(rows) - len(own) + len(found[at]), len(rows)):
                    rows[row] = (*rows[row][:-2], 1.0, capital)
                if _unknown_stem(found[at]):
                    free = _expected(places, at, len(translation.keys))
                    for guess, values in self._guessed(
                        token, own, capital, free, translation, others, guesser
                    ):
                        guesses[len(rows)] = values
                        rows.append((0, 0, 0, 0, 0, 0, 0, capital))
                        own.append(guess)
                rows.append((0, 0, 0, 0, 0, 0, 0, capital))
                listed.append(own)
                contexts.append(_context(sentence, at, translation, places[at]))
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
        fixed = (tags(t.fixed) if t.fixed else unfixed for sentence, _ in sentences for t in sentence)
        return Batch(
            starts,
            values,
            tagged,
            _table(contexts, len(contexts[0]), np.uint32),
            np.arange(len(sentences)).repeat([len(sentence) for sentence, _ in sentences]),
            _table(fixed, len(features.TAGS), np.uint32),
        )

    def _phrases(self, sentence: list[Token], options: list[list[Candidate]]) -> dict[int, list[Candidate]]:
        """Entries of several words. Each of the words gets the entry's gloss; the last can be inflected."""
        found: dict[int, list[Candidate]] = {}
        spelling = self.shelf.spelling
        keys = [spelling.key(token.word) for token in sentence] if self.shelf.has_phrases else []
        for start, key in enumerate(keys):
            for last in range(start + 1, min(start + self.shelf.longest_from(key), len(keys))):
                endings: dict[str, Candidate | None] = {keys[last]: None}
                for each in options[last][:3]:
                    if lexeme := self.shelf.lexeme(*each.reading.units[each.reading.stem][3:]):
                        endings.setdefault(spelling.key(lexeme.forms[0]), each)
                for ending, inflected in endings.items():
                    for book, number, _, _ in self.shelf.listed(STEM, " ".join([*keys[start:last], ending])):
                        for at in range(start, last + 1):
                            part = self._part(
                                book.unit(number, STEM), sentence[at], options[at], at == last and inflected
                            )
                            found.setdefault(at, []).extend(part)
        return found

    def _part(
        self, unit: Unit, token: Token, options: list[Candidate], inflected: Candidate | bool | None
    ) -> list[Candidate]:
        if isinstance(inflected, Candidate):
            units, stem = inflected.reading
            reading = inflected.reading.with_stem(unit._replace(form=units[stem].form))
        elif "\0" in token.key:
            return []
        else:
            reading = Reading((unit._replace(form=token.word.lower()),), 0)
        values = (0.0,) * COLUMN["word_times"] + options[0].values[COLUMN["word_times"] :]
        return [self.candidates.candidate(reading, "dictionary", values)]

    def _guessed(
        self,
        token: Token,
        own: list[Candidate],
        capital: bool,
        place: float,
        translation: Translation,
        taken: set[int],
        guesser: Guesser,
    ) -> list[tuple[Candidate, tuple[float, ...]]]:
        frames = [each for each in own if not each.reading.units[each.reading.stem].gloss][:GUESSED_FRAMES]
        stem = frames[0].reading.units[frames[0].reading.stem]
        glosses = guesser.guesses(_unknown_stem(own), stem.bare, capital, place, translation, taken)
        found = []
        for rank, frame in enumerate(frames):
            stem = frame.reading.units[frame.reading.stem]
            name = [(stem.bare.capitalize(), copied(capital))] if capital and translation.keys else []
            for gloss, values in glosses[: None if rank == 0 else 3] + name:
                reading = frame.reading.with_stem(Unit(stem.form, gloss, stem.pos))
                found.append((Candidate(reading, "translation", frame.values, frame.tags, (), ()), values))
        return found


def _table(rows: Iterable[Sequence[float]], width: int, kind: type) -> np.ndarray:
    return np.fromiter(chain.from_iterable(rows), kind).reshape(-1, width)


def _unknown_stem(options: list[Candidate]) -> str:
    if options[0].values[0]:
        return ""
    stems = (each.reading.units[each.reading.stem] for each in options)
    return next((stem.form for stem in stems if not stem.gloss), "")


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


def _in_sentence(
    candidate: Candidate, translation: Translation, expected: float, taken: set[int], capital: bool
) -> tuple[float, ...]:
    """In the order of `IN_SENTENCE`."""
    if not translation.keys or not (candidate.said or candidate.senses):
        return 0, 0, 0, 0, 0, 0, 0, capital
    share, at = translation.match(candidate.said)
    sense = 0.0
    for words in candidate.senses if share < 1 else ():
        if (found := translation.match(words))[0] > max(sense, share):
            sense, at = found
    if at is None:
        return 0, 0, 1, 0, 0, 0, 0, capital
    away = abs((at + 0.5) / len(translation.keys) - expected)
    doubt = max(share, sense) * (candidate.source == "near")
    return share, sense, 0, away, at in taken, doubt, 0, capital


def _context(sentence: list[Token], at: int, translation: Translation, place: int | None) -> list[int]:
    token, size, keys = sentence[at], len(sentence), translation.keys
    word = exact(token.word)
    last = at == size - 1
    following = sentence[at + 1] if not last else None
    found = [
        1,
        code("k" + token.key),
        code("w" + word),
        code("e" + word[-2:]),
        code("E" + word[-4:]),
        code("b" + word[:2]),
        code("B" + word[:3]),
        code(f"a{token.after}{last}"),
        code(f"A{token.after[:1]}"),
        code(f"p{token.before[-1:]}{at == 0}{word[0] != token.word[0] and token.word[0].isupper()}"),
        code(f"n{min(size - at, 5)}"),
        code("z" + sentence[-1].after),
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
    start = max(0, min(int((at + 0.5) / size * len(keys)) - TRANSLATED // 2, len(keys) - TRANSLATED))
    said = list(map(code, dict.fromkeys(keys[start : start + TRANSLATED])))
    return found + said + [0] * (TRANSLATED - len(said))
