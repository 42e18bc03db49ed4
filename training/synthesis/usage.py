"""The project's running text as sentences of words, and how it uses each word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise

import regex

from training.synthesis import spelling
from training.synthesis.unspaced import Splitter, lacks_spaces

LONGEST = 60
"""Words in a sentence. A longer one is cut."""
SHORT_TEXT = 20_000
LONG_WORD = 12
"""Characters. A text with fewer spaces than this gives is measured by its length."""
TEXTS_FOR_SPACING = 200
_END = regex.compile(r"\p{Sentence_Terminal}")
_ELIDED = regex.compile(r"(\w{1,3}['’])(\w+)")
_REFERENCE = regex.compile(r"\[\d+\]")


class Usage:
    """Reads evenly spaced texts, of about `most` words in all."""

    def __init__(self, texts: Sequence[str], headwords: Iterable[str], most: int) -> None:
        self.listed = listed = Counter(word for headword in headwords for word in headword.split())
        self.split = Splitter(listed)
        self.lacks_spaces = lacks_spaces(texts[:: 1 + len(texts) // TEXTS_FOR_SPACING], self.split)
        size = sum(max(text.count(" ") + 1, len(text) // LONG_WORD) for text in texts)
        kept = min(len(texts), 1 + len(texts) * most // max(size, 1))
        read = [self.split(_REFERENCE.sub("", texts[at * len(texts) // kept])) for at in range(kept)]
        written = Counter(token for tokens in read for token in tokens)
        self.written = {token: count for token, count in written.items() if token[0].isalpha()}
        marks = spelling.mismatched(self.written, listed) + spelling.mismatched(listed, self.written)
        self.key = cache(lambda word: spelling.without(marks, word.lower().replace("’", "'")))
        """What a word has in common in the dictionary and the text."""

        known, counts = set(map(self.key, listed)), self._counted(written.items())

        @cache
        def parts(token: str) -> tuple[str, ...]:
            # An apostrophe ends a clitic if the rest is a commoner word, and is otherwise a letter.
            cut, whole = _ELIDED.fullmatch(token), self.key(token)
            return (
                cut.groups()
                if cut and whole not in known and counts[self.key(cut[2])] > counts[whole]
                else (token,)
            )

        self._parts = parts
        self.sentences = [
            sentence
            for tokens in read
            for sentence in _sentences([p for token in tokens for p in parts(token)])
        ]
        self.counts = self._counted((part, n) for token, n in written.items() for part in parts(token))
        """By `key`."""
        self.size = self.counts.total()
        self.lift = cache(self._lift)

    def words(self, text: str) -> list[str]:
        """Any text of the language, cut as the running text is."""
        return [part for token in self.split(text) for part in self._parts(token)]

    def count(self, word: str) -> int:
        return self.counts[self.key(word)]

    def frequency(self, word: str) -> float:
        """Its share of the text. A short text makes no word look frequent."""
        return (self.count(word) + 1) / (self.size + SHORT_TEXT)

    def capitals(self, word: str) -> float:
        """The share of its uses inside a sentence that have a capital: a half if there are none."""
        small, capital = (self._inner[self.key(word), case] for case in (False, True))
        return (capital + 0.1) / (small + capital + 0.2)

    @property
    def capital_share(self) -> float:
        """Of all the words inside sentences."""
        return sum(count for (_, capital), count in self._inner.items() if capital) / (
            self._inner.total() + 1
        )

    @cached_property
    def _inner(self) -> Counter[tuple[str, bool]]:
        pairs = Counter(pair for sentence in self.sentences for pair in pairwise(sentence))
        inner = Counter[tuple[str, bool]]()
        for (before, word), count in pairs.items():
            if continues(before) and word[0].isalpha():
                inner[self.key(word), word[0].isupper()] += count
        return inner

    def _counted(self, counts: Iterable[tuple[str, int]]) -> Counter[str]:
        total = Counter[str]()
        for word, count in counts:
            total[self.key(word)] += count
        return total

    def _lift(self, word: str, other: str) -> float:
        """How many times as often as by chance the two share a sentence. Little evidence gives about 1."""
        one, two = (self._places.get(self.key(each), set()) for each in (word, other))
        return (len(one & two) + 1) / (len(one) * len(two) / max(len(self.sentences), 1) + 1)

    @cached_property
    def _places(self) -> dict[str, set[int]]:
        places = defaultdict(set)
        for at, sentence in enumerate(self.sentences):
            for key in map(self.key, sentence):
                places[key].add(at)
        return places


def continues(token: str) -> bool:
    """Whether a capital after this token belongs to its word, as it need not after a stop or a quote."""
    return token[0].isalpha() or token in ",،("


def _sentences(tokens: list[str]) -> Iterator[list[str]]:
    start = 0
    for end, token in enumerate(tokens, 1):
        # A stop after an initial, or before a small letter or a digit, ends no sentence.
        if (
            end == len(tokens)
            or end - start == LONGEST
            or (
                len(token) == 1
                and _END.match(token)
                and not (len(tokens[end - 2]) == 1 and tokens[end - 2].isupper())
                and tokens[end][0].isalpha()
                and not tokens[end][0].islower()
            )
        ):
            yield tokens[start:end]
            start = end
