"""One language's sentences as numbered terms: words, signs, and the dictionary's phrases."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count

import numpy as np
import regex
from anyascii import anyascii
from scipy import sparse

from workbench.writing.folding import folding
from workbench.writing.words import split

Phrase = tuple[int, ...]

LONGEST = 2000
"""Characters. A longer line is no sentence, and is read as empty."""
LONGEST_PHRASE = 4
_DIGIT = regex.compile(r"\d")
_LETTER = regex.compile(r"\p{L}")


class Reader:
    """Numbers the words of a language, whatever their case and marks.

    Where `elides` is set, an apostrophe parts words, as in "l'eau". Elsewhere it may be a letter.
    """

    def __init__(self, letters: Sequence[str] = (), elides: bool = False) -> None:
        self.ids: defaultdict[str | Phrase, int] = defaultdict(count().__next__)
        self.seen = Counter[str]()
        self._letters, self._fold, self._elides = letters, folding(tuple(letters), ()), elides
        self._words: dict[str, Phrase] = {}
        self._openers: defaultdict[Phrase, set[Phrase]] = defaultdict(set)

    def words(self, text: str) -> list[int]:
        tokens = split(text, self._letters) if len(text) <= LONGEST else []
        self.seen.update(tokens)
        return [term for token in tokens for term in self._word(token)]

    def entry(self, text: str) -> tuple[Phrase, int | None]:
        """The words of a headword or gloss, and the term for the whole, which `phrases` will now find."""
        words = tuple(
            t for token in split(text, self._letters) if _LETTER.search(token) for t in self._word(token)
        )
        if not 1 < len(words) <= LONGEST_PHRASE:
            return words, words[0] if len(words) == 1 else None
        self._openers[words[:2]].add(words)
        return words, self.ids[words]

    def term(self, word: str) -> int | None:
        """Of a word that has been read, unless it was read as several."""
        terms = self._words.get(word, ())
        return terms[0] if len(terms) == 1 else None

    def phrases(self, words: Sequence[int]) -> Iterable[tuple[int, int]]:
        """Where each known phrase starts, with its term."""
        for at, opener in enumerate(zip(words, words[1:], strict=False)):
            for phrase in self._openers.get(opener, ()):
                if tuple(words[at : at + len(phrase)]) == phrase:
                    yield at, self.ids[phrase]

    def written(self) -> dict[int, str]:
        """The commonest spelling of each term that has stood as a word of its own."""
        spellings: dict[int, str] = {}
        for token, _ in self.seen.most_common():
            if (term := self.term(token)) is not None:
                spellings.setdefault(term, token)
        return spellings

    def _word(self, token: str) -> Phrase:
        if (terms := self._words.get(token)) is None:
            if _LETTER.search(token):
                key = _DIGIT.sub(lambda digit: anyascii(digit[0]), self._fold(token))
                keys = [part.strip("'") for part in (key.replace("'", " ") if self._elides else key).split()]
            else:
                keys = regex.findall(r"\w+", plain := anyascii(token)) or [plain[:1]]
            terms = self._words[token] = tuple(self.ids[key] for key in keys if key)
        return terms


class Text:
    """`terms` runs through all the sentences, and `places` says how far through its own each one stands."""

    def __init__(self, reader: Reader, lines: Iterable[str]) -> None:
        self.reader = reader
        terms, places, starts, letters = array("i"), array("f"), [0], []
        for line in lines:
            words = reader.words(line)
            found = [*enumerate(words), *reader.phrases(words)]
            terms.extend(term for _, term in found)
            places.extend((at + 0.5) / len(words) for at, _ in found)
            starts.append(len(terms))
            letters.append(len(line))
        self.terms, self.places = np.array(terms, np.int32), np.array(places, np.float32)
        self.starts, self.letters = np.array(starts), np.array(letters)
        self.lengths = np.diff(self.starts)

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def keys(self) -> list[str]:
        """Each term's folded spelling. A phrase has none."""
        return [key if isinstance(key, str) else "" for key in self.reader.ids]

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.terms, minlength=len(self.keys))

    @cached_property
    def shares(self) -> np.ndarray:
        return (self.counts + SEEN) / (len(self.terms) + UNSEEN)

    @cached_property
    def bags(self) -> sparse.csr_array:
        """A row of counts for each sentence."""
        return self.table(np.ones(len(self.terms), np.float32))

    @cached_property
    def rarity(self) -> np.ndarray:
        holders = np.bincount(self.bags.indices, minlength=len(self.keys))
        return np.log((len(self) + 2) / (holders + 1))

    def table(self, values: np.ndarray) -> sparse.csr_array:
        table = sparse.csr_array((values, self.terms, self.starts), (len(self), len(self.keys)), copy=True)
        table.sum_duplicates()
        return table

    def spans(self, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For every term of these sentences, which of them holds it, and its index in `terms`."""
        lengths = self.lengths[sentences]
        holders = np.arange(len(sentences)).repeat(lengths)
        return holders, np.arange(len(holders)) + (self.starts[sentences] - lengths.cumsum() + lengths)[
            holders
        ]


SEEN = 1.0
UNSEEN = 1000
