"""What a gloss language's tagged sentences say of its words, and of words in general."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import regex

from training.crosslingual.glosses import Key, key
from training.synthesis.lexicon import Sense
from training.synthesis.linear import shares
from training.synthesis.sentence import Sentence

SMALL, CAPITAL = "small", "capital"
_UNIVERSAL_TAGS = {
    "NOUN": "n noun nom nombre sustantivo substantivo nome",
    "VERB": "v vi vt verb verbe verbo",
    "ADJ": "adj adjective adjectif adjetivo",
    "ADV": "adv adverb adverbe adverbio advérbio",
    "PRON": "pro pron pronoun pronom pronombre pronome",
    "ADP": "adp prep post postp adposition preposition postposition préposition",
    "DET": "det art determiner article",
    "NUM": "num numeral",
    "INTJ": "intj interj interjection",
    "AUX": "aux auxiliary auxiliaire auxiliar",
    "CCONJ": "conj conjunction conjonction conjunción",
    "PART": "prt ptcl particle particule partícula",
    "PROPN": "proper nprop",
}
_TAG_NAMED = {name: tag for tag, names in _UNIVERSAL_TAGS.items() for name in names.split()}


def shape(word: str) -> str:
    """`SMALL` (as are all words of a script without case), `CAPITAL`, or the Unicode class of a sign."""
    category = unicodedata.category(word[:1] or " ")
    return CAPITAL if category in ("Lu", "Lt") else SMALL if category[0] in "LM" else category[0]


def band(frequency: float) -> int:
    """From 5, for the commonest words, to 10. Each band is three times as rare as the last."""
    return int(min(max(-math.log(frequency, 3), 5), 10))


class SourceTags:
    """Arrays have a column for each of `tags`."""

    def __init__(self, sentences: Sequence[Sentence], tags: list[str]) -> None:
        self.tags, self.none = tags, np.zeros(len(tags))
        self.only = dict(zip(tags, np.eye(len(tags)), strict=True))
        words: dict[Key, np.ndarray] = defaultdict(self.none.copy)
        inner: dict[str, np.ndarray] = defaultdict(self.none.copy)
        uses = Counter(
            (token, tag, at > 0)
            for sentence in sentences
            for at, (token, tag) in enumerate(zip(sentence.tokens, sentence.labels, strict=True))
            if isinstance(tag, str)
        )
        for (token, tag, is_inner), count in uses.items():
            words[key(token)] += count * self.only[tag]
            inner[token] += count * is_inner * self.only[tag]
        self.size, self._counts = uses.total(), dict(words)
        self._kinds: dict[tuple[str, int], np.ndarray] = defaultdict(self.none.copy)
        for word, counts in inner.items():
            # A capital is judged by words and not by uses, or "I" would make pronouns of names.
            counted = shares(counts) if shape(word) == CAPITAL else counts
            self._kinds[_kind(word, max(counts.sum(), 1) / self.size)] += counted
        self._overall = shares(sum(words.values(), self.none + 0.01))

    def of(self, gloss: Key) -> np.ndarray:
        """The shares of a word's tags: zeros if it does not occur."""
        return shares(self._counts.get(gloss, self.none))

    def likeliest(self, gloss: Key) -> str | None:
        return self.tags[self._counts[gloss].argmax()] if gloss in self._counts else None

    def count(self, gloss: Key) -> float:
        return float(self._counts.get(gloss, self.none).sum())

    def usual(self, word: str, frequency: float) -> np.ndarray:
        """The shares of the tags among words of this shape and frequency."""
        return shares(self._kinds[_kind(word, frequency)] + self._overall)

    def declared(self, sense: Sense) -> str | None:
        """The tag that the dictionary itself gives, as in `n.masc` or `Transitive verb`, if it is known."""
        named = [_TAG_NAMED.get(word) for word in regex.findall(r"\p{L}+", sense.pos.casefold())]
        return next((tag for tag in (sense.pos, *named) if tag in self.only), None)


def _kind(word: str, frequency: float) -> tuple[str, int]:
    return shape(word), band(frequency) if shape(word) == SMALL else 0
