"""Reading the language through its dictionary, word by word, for a model that knows the gloss language."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

import regex

from training.crosslingual.glosses import WORD
from training.synthesis.lexicon import Lexicon
from training.synthesis.unspaced import closed
from workbench.writing.folding import Folding

SHORTEST_STEM = 4
LONGEST_WORD = 40
LONGEST_PHRASE = 3

_FOLD = Folding()
_JOINED = regex.compile(r" (['-]) ")
_DOUBLED = regex.compile(r"(\p{L})\1+")


def loose(text: str) -> str:
    """Without what writers of a small language most often differ in: marks, apostrophes, doubled letters."""
    return _DOUBLED.sub(r"\1", _FOLD(text).replace("'", ""))


class Backwards:
    """Of a headword's glosses, it takes the one that the `source` texts use most."""

    def __init__(self, lexicon: Lexicon, source: Iterable[str]) -> None:
        used = Counter(word.casefold() for text in source for word in WORD.findall(text))
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for sense in chain(*lexicon.senses.values()):
            gloss = closed(_JOINED.sub(r"\1", " ".join(sense.gloss)))
            found[" ".join(sense.words)][gloss.capitalize() if sense.capitalised else gloss] = None
        self.glosses = {
            headword: sorted(some, key=lambda gloss: (-used[gloss.casefold()], len(gloss)))
            for headword, some in found.items()
        }
        """For each headword, the likeliest first."""
        ranked = sorted(self.glosses, key=lambda headword: used[self.glosses[headword][0].casefold()])
        self._exact = {headword.casefold(): headword for headword in ranked}
        self._loose = {loose(headword): headword for headword in ranked}
        self.headword, self.split = cache(self._headword), lexicon.usage.split

    def __call__(self, text: str) -> str:
        """A word that the dictionary lacks stays: it may be a name or a loan."""
        words, read, start = self.split(text), [], 0
        while start < len(words):
            length, headword = self._longest(words[start : start + LONGEST_PHRASE])
            read.append(self.glosses[headword][0] if headword else words[start])
            start += length
        return closed(" ".join(read))

    def _longest(self, words: Sequence[str]) -> tuple[int, str]:
        for length in range(len(words), 1, -1):
            headword = self._loose.get(loose(" ".join(words[:length])))
            if headword and all(word[0].isalpha() for word in words[:length]):
                return length, headword
        return 1, self.headword(words[0])

    def _headword(self, word: str) -> str:
        """The one that it spells, or else the longest that makes up most of it, whatever the affixes."""
        if not word[0].isalpha() or len(word) > LONGEST_WORD:
            return ""
        if headword := self._exact.get(word.casefold()) or self._loose.get(plain := loose(word)):
            return headword
        for length in range(len(plain) - 1, max(SHORTEST_STEM - 1, len(plain) // 2), -1):
            for start in range(len(plain) - length + 1):
                if headword := self._loose.get(plain[start : start + length]):
                    return headword
        return ""
