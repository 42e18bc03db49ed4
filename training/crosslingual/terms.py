"""One language's sentences as numbered terms: words, signs, and the dictionary's phrases."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
import regex
from anyascii import anyascii
from scipy import sparse

from training.crosslingual.neighbours import Beat
from workbench.writing.folding import folding
from workbench.writing.text import LETTER
from workbench.writing.words import split

Terms = tuple[int, ...]

LONGEST = 2000
"""Characters. A longer line is no sentence, and is read as empty."""
LONGEST_PHRASE, LONGEST_ENTRY = 4, 12
"""Words."""
UNSEEN = 1000
"""Terms that are added to a text's size, since in a few lines every word looks common."""
_DIGIT = regex.compile(r"\d")


class Entry(NamedTuple):
    """A headword or gloss. The `whole` has a term unless it is too long to be met in text."""

    words: Terms
    whole: int | None


class Reader:
    """Numbers the words of a language, whatever their case and marks. Digits and signs are read as ASCII.

    Where `elides` is set, an apostrophe parts words, as in "l'eau". Elsewhere it may be a letter.
    """

    def __init__(self, letters: Sequence[str] = (), elides: bool = False) -> None:
        self.ids: defaultdict[str | Terms, int] = defaultdict(count().__next__)
        self.seen = Counter[str]()
        self._letters, self._fold, self._elides = ["".join(letters)], folding(tuple(letters), ()), elides
        self._terms: dict[str, Terms] = {}
        self._phrases: defaultdict[Terms, set[Terms]] = defaultdict(set)

    def words(self, text: str) -> list[int]:
        tokens = split(text, self._letters) if len(text) <= LONGEST else []
        self.seen.update(tokens)
        return [term for token in tokens for term in self._read(token)]

    def entry(self, text: str) -> Entry:
        """From now on, `phrases` finds it."""
        tokens = filter(LETTER.search, split(text[:LONGEST], self._letters))
        words = tuple(term for token in tokens for term in self._read(token))[:LONGEST_ENTRY]
        if not 1 < len(words) <= LONGEST_PHRASE:
            return Entry(words, words[0] if len(words) == 1 else None)
        self._phrases[words[:2]].add(words)
        return Entry(words, self.ids[words])

    def phrases(self, words: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Where each known phrase starts, with its term."""
        for at, opening in enumerate(pairwise(words)):
            for phrase in self._phrases.get(opening, ()):
                if tuple(words[at : at + len(phrase)]) == phrase:
                    yield at, self.ids[phrase]

    def term(self, word: str) -> int | None:
        """Of a word that has been read, unless it was read as several."""
        terms = self._terms.get(word, ())
        return terms[0] if len(terms) == 1 and LETTER.search(word) else None

    def written(self) -> dict[int, str]:
        """The commonest spelling of each term that has stood as a word of its own."""
        spellings: dict[int, str] = {}
        for token, _ in self.seen.most_common():
            if (term := self.term(token)) is not None:
                spellings.setdefault(term, token)
        return spellings

    def _read(self, token: str) -> Terms:
        if (terms := self._terms.get(token)) is None:
            if LETTER.search(token):
                key = _DIGIT.sub(lambda digit: anyascii(digit[0]), self._fold(token))
                keys = [part.strip("'") for part in (key.replace("'", " ") if self._elides else key).split()]
            else:
                keys = regex.findall(r"\w+", plain := anyascii(token)) or [plain[:1]]
            terms = self._terms[token] = tuple(self.ids[key] for key in keys if key) or (self.ids[token],)
        return terms


class Text:
    """`terms` runs through all the sentences. The reader must have met the dictionary first."""

    def __init__(self, reader: Reader, lines: Iterable[str], beat: Beat) -> None:
        terms, places, repeats, starts, letters = array("i"), array("f"), array("f"), [0], []
        for number, line in enumerate(lines):
            words = reader.words(line)
            found = [*enumerate(words), *reader.phrases(words)]
            times = Counter(held := [term for _, term in found])
            terms.extend(held)
            repeats.extend([times[term] for term in held])
            places.extend([(at + 0.5) / len(words) for at, _ in found])
            starts.append(len(terms))
            letters.append(len(line))
            if not number % 1000:
                beat()
        self.reader = reader
        self.keys = [key if isinstance(key, str) else "" for key in reader.ids]
        """Each term's folded spelling. A phrase has none."""
        self.is_word = np.array([LETTER.search(key) is not None for key in self.keys], bool)
        self.terms, self.places, self.repeats = np.array(terms), np.array(places), np.array(repeats)
        """With how far through its sentence each one stands, and how often it does."""
        self.starts, self.lengths, self.letters = np.array(starts), np.diff(starts), np.array(letters)
        self.counts = np.bincount(self.terms, minlength=len(self.keys))
        self.shares = (self.counts + 0.2) / (len(terms) + UNSEEN)
        self.bags = self.table(np.ones(len(terms), np.float32))
        holders = np.bincount(self.bags.indices, minlength=len(self.keys))
        self.rarity = np.log((len(letters) + 2) / (holders + 1))

    def table(self, values: np.ndarray) -> sparse.csr_array:
        """A row for each sentence, with the sum of each term's values."""
        shape = len(self.lengths), len(self.keys)
        table = sparse.csr_array((values, self.terms, self.starts), shape, copy=True)
        table.sum_duplicates()
        return table

    def spans(self, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For every term of these sentences, which of them holds it, and its index in `terms`."""
        lengths = self.lengths[sentences]
        holders = np.arange(len(sentences)).repeat(lengths)
        shifts = self.starts[sentences] - lengths.cumsum() + lengths
        return holders, np.arange(len(holders)) + shifts[holders]
