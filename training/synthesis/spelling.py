"""Finding where a dictionary and a text spell differently, and varying spelling so that it cannot mislead."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import permutations
from random import Random

import regex

from training.synthesis.sentence import Sentence

MARK = regex.compile(r"\p{Script=Inherited}(?<=\p{M})")
"""A diacritic that any script may take. A script's own vowel signs are letters."""
TONES = "\u0300\u0301\u0302\u030c"
"""Grave, acute, circumflex and caron."""
THROUGHOUT = 0.3
"""Tone marks a word, from which a spelling counts as marking tone."""
USED = 0.03
"""The share of words that must bear marks for them to be part of a spelling."""
RARER = 6
FEWEST_WORDS = 20
MOST_CAPITALS = 0.6
VARIED = 0.15


def mismatched(one: Mapping[str, int], other: Mapping[str, int]) -> str:
    """The marks that the counted words of `one` bear, and those of the `other` all but lack."""
    if min(sum(one.values()), sum(other.values())) < FEWEST_WORDS:
        return ""
    ours, theirs = _marked(one), _marked(other)
    lacking = {mark for mark, share in ours.items() if share >= RARER * theirs.get(mark, 0)}
    return "".join(sorted(lacking)) if sum(ours[mark] for mark in sorted(lacking)) >= USED else ""


def marks_tone(words: Mapping[str, int]) -> bool:
    return sum(share for mark, share in _marked(words).items() if mark in TONES) >= THROUGHOUT


def notes(words: Mapping[str, Mapping[str, int]]) -> list[str]:
    """How the counted words of some places, such as "the dictionary", differ in their marks and capitals."""
    found = []
    for (one, ours), (other, theirs) in permutations(words.items(), 2):
        if marks := mismatched(ours, theirs):
            shown = " ".join(f"◌{mark}" for mark in marks)
            found.append(f"The spelling differs: {one} has the marks {shown}, and {other} hardly does.")
        if (
            capitalised(ours) > MOST_CAPITALS > 2 * capitalised(theirs)
            and sum(theirs.values()) >= FEWEST_WORDS
        ):
            found.append(f"The spelling differs: most words of {one} have a capital, and few of {other} do.")
    return found


def without(marks: Iterable[str], word: str) -> str:
    parts = unicodedata.normalize("NFD", word)
    for mark in marks:
        parts = parts.replace(mark, "")
    return unicodedata.normalize("NFC", parts) or word


def varied(sentence: Sentence, random: Random) -> Sentence:
    """Now and then, the sentence as another writer might have it: with no tone marks, or no last stop."""
    tokens, labels = sentence.tokens, sentence.labels
    if random.random() < VARIED:
        tokens = [without(TONES, token) for token in tokens]
    if random.random() < VARIED and len(tokens) > 1 and not any(map(str.isalnum, tokens[-1])):
        tokens, labels = tokens[:-1], labels[:-1]
    return Sentence(tokens, labels, sentence.source)


def capitalised(words: Mapping[str, int]) -> float:
    """The share of the counted words that begin with a capital. A few words show little."""
    capitals = sum(count for word, count in words.items() if word[:1].isupper())
    return capitals / (sum(words.values()) + FEWEST_WORDS)


def _marked(words: Mapping[str, int]) -> dict[str, float]:
    marks, total = Counter[str](), sum(words.values())
    for word, count in words.items():
        if not word.isascii():
            marks.update(dict.fromkeys(MARK.findall(unicodedata.normalize("NFD", word)), count))
    return {mark: count / total for mark, count in marks.items()}
