"""Training. The ranker learns on sentences that the counts behind their candidates have not seen."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain

import msgspec
import numpy as np

from lexicon.documents.interlinear import Word
from lexicon.glossing import batches, translations
from lexicon.glossing.analysers import Analyser
from lexicon.glossing.batches import Batch, Batcher
from lexicon.glossing.candidates import Candidate, Candidates
from lexicon.glossing.collector import uncollected
from lexicon.glossing.corpus import Corpus, Sentence, prepared
from lexicon.glossing.counts import Counts, counted, pattern
from lexicon.glossing.dictionary import Dictionary, indexed
from lexicon.glossing.evidence import Evidence
from lexicon.glossing.features import code
from lexicon.glossing.morphemes import Morphemes
from lexicon.glossing.near import Near
from lexicon.glossing.ranker import Ranker, Weights
from lexicon.glossing.readings import STEM, Reading
from lexicon.glossing.shelf import Shelf
from lexicon.glossing.spelling import Spelling
from lexicon.glossing.tokens import Token, surroundings, tokenised
from lexicon.glossing.translations import Habits

FOLDS = 8
FEWEST_WORDS = 100
"""Fewer glossed words than this would mislead the ranker."""
MOST_WORDS = 40_000
"""The ranker learns from no more. All are counted."""
REMEMBERED_SENTENCES = 15_000
UNTRANSLATED = 8
"""One sentence in this many is learned without its translation, as much text has none."""
CONFIRMED = 5
"""And one in this many with its other words confirmed, as they are in the editor."""
BARE = 7
"""And, where it is segmented, one in this many as segments alone."""

Progress = Callable[[str, float], None]


class Model(msgspec.Struct, gc=False):
    """All that is learned, as plain data."""

    gloss_language: str
    letters: list[str]
    confusables: list[list[str]]
    analyser: bytes
    dictionary: Dictionary
    counts: Counts
    habits: Habits
    memory: bytes
    weights: list[Weights]
    """For written words, then for segmented ones if the text has any."""


@uncollected()
def trained(evidence: Evidence, progress: Progress) -> Model:
    spelling = Spelling(evidence.letters, evidence.confusables)
    analyser = Analyser(evidence.analyser) if evidence.analyser else None
    progress("Indexing the dictionary", 0)
    shelf = Shelf(indexed(evidence.lexemes, spelling), spelling)
    progress("Segmenting the texts", 0.1)
    lessons = _Lessons(prepared(evidence.phrases, evidence.gloss_language, shelf), shelf, analyser)
    weights = lessons.weights(progress)
    counts, habits, memory = lessons.without(set())
    return Model(
        evidence.gloss_language,
        evidence.letters,
        evidence.confusables,
        evidence.analyser,
        shelf.trained,
        counts,
        habits,
        memory.astype("<u4").tobytes(),
        weights,
    )


def uses(corpus: Corpus, sentences: Iterable[Sentence], spelling: Spelling) -> Counts:
    times = Counter(chain.from_iterable(sentence.truth for sentence in sentences))
    return counted(((corpus.analyses[n], count) for n, count in times.items() if n is not None), spelling)


class _Lessons:
    def __init__(self, corpus: Corpus, shelf: Shelf, analyser: Analyser | None) -> None:
        self._corpus, self._shelf, self._analyser = corpus, shelf, analyser
        self._near = Near(shelf.trained.forms[STEM])
        self._modes = [False, True] if any(each.given for each in corpus.analyses) else [False]
        recent = list(enumerate(corpus.sentences))[-REMEMBERED_SENTENCES:]
        self._pairs = {number: self._paired(sentence) for number, sentence in recent}
        self._memories = {number: self._remembered(sentence) for number, sentence in recent}

    def _truth(self, sentence: Sentence, index: int) -> Reading | None:
        number = sentence.truth[index]
        return None if number is None else self._corpus.analyses[number].reading

    def _paired(self, sentence: Sentence) -> list[tuple[str, str]]:
        readings = [self._truth(sentence, index) for index in range(len(sentence.truth))]
        return translations.paired(sentence.translation, (r.units[r.stem].gloss for r in readings if r))

    def _tokens(self, sentence: Sentence, segmented: bool, bare: bool = False) -> list[Token]:
        """A `bare` sentence is a line of segments alone, without the words as they are written."""
        readings = [self._truth(sentence, index) for index in range(len(sentence.truth))]
        segments = [[unit.bare for unit in each.units] if each else [] for each in readings]
        words = [
            Word("-".join(forms)) if bare and forms else word
            for word, forms in zip(sentence.words, segments, strict=True)
        ]
        tokens = tokenised(words, self._shelf.spelling, segments if segmented else ())
        return [token._replace(fixed=readings[token.place]) for token in tokens]

    def _remembered(self, sentence: Sentence) -> list[int]:
        return [
            around * code("-".join(token.fixed.glosses)) & 0xFFFFFFFF
            for tokens in (self._tokens(sentence, segmented) for segmented in self._modes)
            for token, codes in zip(tokens, surroundings(tokens, sentence.translation), strict=True)
            if token.fixed
            for around in codes
        ]

    def without(self, fold: set[int]) -> tuple[Counts, Habits, np.ndarray]:
        rest = (each for number, each in enumerate(self._corpus.sentences) if number not in fold)
        pairs = Counter(chain.from_iterable(each for n, each in self._pairs.items() if n not in fold))
        memories = chain.from_iterable(each for n, each in self._memories.items() if n not in fold)
        counts = uses(self._corpus, rest, self._shelf.spelling)
        return counts, translations.habits(pairs), np.sort(np.fromiter(memories, np.uint32))

    def _folds(self) -> Iterator[list[int]]:
        """Runs of sentences, since a new text is less like the old ones than a new sentence of theirs is."""
        ends = list(accumulate(len(sentence.truth) for sentence in self._corpus.sentences))
        if len(ends) < 2 or ends[-1] < FEWEST_WORDS:
            return
        wanted = min(FOLDS, -(-MOST_WORDS * FOLDS // ends[-1]))
        runs = max(FOLDS, ends[-1] * wanted // MOST_WORDS)
        # In a large corpus a fold is many short runs, so that all its texts have a say.
        length = ends[-1] / runs if wanted == FOLDS else min(ends[-1] / runs, 500)
        for fold in range(wanted):
            if numbers := [n for n, end in enumerate(ends) if int((end - 1) / length) % runs == fold]:
                yield numbers

    def weights(self, progress: Progress) -> list[Weights]:
        modes = self._modes
        lessons: list[list[tuple[Batch, np.ndarray]]] = [[] for _ in modes]
        for number, fold in enumerate(folds := list(self._folds())):
            progress("Trying the glosser on its own texts", 0.2 + 0.5 * number / len(folds))
            counts, habits, memory = self.without(set(fold))
            morphemes = Morphemes([counts], self._shelf, [self._near, Near(counts.pieces[False][STEM])])
            batcher = Batcher(Candidates(morphemes, self._analyser), self._shelf, habits, memory)
            for segmented in modes:
                lessons[segmented].append(self._lesson(batcher, fold, segmented))
        rankers = [Ranker(Weights()) for _ in modes]
        for done, (ranker, lesson) in enumerate(zip(rankers, lessons, strict=True)):
            if lesson:

                def report(fraction: float, done: int = done) -> None:
                    progress("Learning to rank", 0.7 + 0.3 * (done + fraction) / len(modes))

                parts, rights = zip(*lesson, strict=True)
                ranker.fit(batches.joined(parts), np.concatenate(rights), report)
        return [ranker.weights() for ranker in rankers]

    def _lesson(self, batcher: Batcher, fold: list[int], segmented: bool) -> tuple[Batch, np.ndarray]:
        asked: list[tuple[list[Token], str]] = []
        truths: list[Reading | None] = []
        for number in fold:
            sentence = self._corpus.sentences[number]
            tokens = self._tokens(sentence, segmented, bare=segmented and number % BARE == 1)
            truths += [token.fixed for token in tokens]
            if number % CONFIRMED:
                tokens = [token._replace(fixed=None) for token in tokens]
            asked.append((tokens, sentence.translation if (number + 1) % UNTRANSLATED else ""))
        batch, listed = batcher.batch(asked)
        return batch, np.fromiter(chain.from_iterable(map(_right, listed, truths)), bool)


def _right(candidates: Sequence[Candidate], truth: Reading | None) -> list[bool]:
    """For each row. Failing the right glosses, the right sense in other words will do, or an unknown stem."""
    if truth is None:
        return [False] * (len(candidates) + 1)
    stem, glosses = truth.units[truth.stem], truth.glosses
    affixes = pattern(glosses, truth.stem)
    ranks = []
    for reading, *_ in candidates:
        own, same = reading.units[reading.stem], reading.glosses == glosses
        framed = same or pattern(reading.glosses, reading.stem) == affixes
        sense = bool(stem.entry) and own[3:] == stem[3:]
        ranks.append(framed * (4 * same + 2 * sense + (not own.gloss)))
    best = max(ranks)
    return [*(rank == best > 0 for rank in ranks), not best]
