"""What a sentence's translation says about its glosses. No list of words of any one language is used."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import log

import msgspec
from rapidfuzz.distance import Prefix

from lexicon.glossing.features import code
from lexicon.glossing.spelling import CACHED, PLAIN, gloss_words, terms

MOST_WORDS = 120
LONGEST_ENDING = 4


@lru_cache(CACHED)
def _token(token: str) -> list[tuple[str, str, tuple[str, ...]]]:
    """Each word in it, with its key and with what the key may be an inflection of."""
    return [
        (word, key, tuple(key[:size] for size in range(max(2, len(key) - LONGEST_ENDING), len(key))))
        for word in gloss_words(token)
        if (key := PLAIN.key(word))
    ]


class Translation:
    def __init__(self, text: str) -> None:
        found = [word for token in text.split()[:MOST_WORDS] for word in _token(token)][:MOST_WORDS]
        self.words, self.keys = [word for word, _, _ in found], [key for _, key, _ in found]
        self.codes = list(map(code, dict.fromkeys(self.keys)))
        self._matches: dict[tuple[str, ...], tuple[float, int | None]] = {}
        self._whole = {key: at for at, key in reversed(list(enumerate(self.keys)))}
        self._starts = {start: at for at, (_, _, starts) in enumerate(found) for start in starts}

    def place(self, term: str) -> int | None:
        """Where the word stands, as it is or with another ending."""
        if (at := self._whole.get(term)) is None:
            at = self._starts.get(term)
            if at is None and len(term) > 3:
                return self._starts.get(term[:-1])
            if at is not None and len(term) == 2 and len(self.keys[at]) < 4:
                return None
        return at

    def match(self, said: tuple[str, ...]) -> tuple[float, int | None]:
        """The share of the letters of these words that it has, and the place of the longest that it has."""
        if said not in self._matches:
            letters, longest, place = 0, 0, None
            for term in said:
                if (at := self.place(term)) is not None:
                    letters += len(term)
                    if len(term) > longest:
                        longest, place = len(term), at
            self._matches[said] = letters and letters / len("".join(said)), place
        return self._matches[said]


class Habits(msgspec.Struct, gc=False):
    """How the words of translations turn up as glosses."""

    words: dict[str, tuple[int, int, str]] = {}
    """For each key: how often it was seen, how often it was a gloss, and the usual gloss."""
    endings: dict[str, dict[str, int]] = {}
    """For the last two letters of words, what was cut off them and added to make a gloss, as `ied>y`."""

    def glossed(self, key: str) -> tuple[float, float]:
        """How often the word was seen, and the share of those times that it was a gloss, as logarithms."""
        seen, glossed, _ = self.words.get(key, (0, 0, ""))
        return log(1 + seen), log((glossed + 0.3) / (seen + 0.6))

    def lemmas(self, word: str, key: str) -> list[tuple[str, float]]:
        """The glosses that the word may stand for, each with its probability."""
        if usual := self.words.get(key, (0, 0, ""))[2]:
            return [(usual, 1.0)]
        found = Counter({word: 0.5})
        for rule, times in self.endings.get(key[-2:], {}).items():
            cut, _, added = rule.partition(">")
            if word.endswith(cut) and len(word) > len(cut) + 2:
                lemma = word.removesuffix(cut) + added
                found[lemma] += times * (5 if cut and PLAIN.key(lemma) in self.words else 1)
        return [(lemma, times / found.total()) for lemma, times in found.most_common(2)]


def paired(translation: str, glosses: Iterable[str]) -> list[tuple[str, str]]:
    """The key of each word of the translation, with the gloss that it is, if any."""
    said = Translation(translation)
    found = dict.fromkeys(said.keys, "")
    for gloss in glosses:
        if len(words := terms(gloss)) == 1 and (at := said.place(words[0])) is not None:
            found[said.keys[at]] = gloss
    return list(found.items())


def habits(pairs: Counter[tuple[str, str]]) -> Habits:
    found = Habits()
    for (key, gloss), times in pairs.most_common():
        seen, glossed, usual = found.words.get(key, (0, 0, ""))
        found.words[key] = seen + times, glossed + times * bool(gloss), usual or gloss
        if gloss:
            shared = Prefix.similarity(key, term := terms(gloss)[0])
            rules, rule = found.endings.setdefault(key[-2:], {}), f"{key[shared:]}>{term[shared:]}"
            rules[rule] = rules.get(rule, 0) + 1
    return found
