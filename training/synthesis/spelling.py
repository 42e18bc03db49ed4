"""Finding where a dictionary and a text spell differently, and varying spelling so that it cannot mislead."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from random import Random

import regex

MARK = regex.compile(r"\p{Script=Inherited}(?<=\p{M})")
"""A diacritic that any script may take. A script's own vowel signs are letters."""
TONES = "\u0301\u0300\u030c\u0302"
"""Acute, grave, caron and circumflex, the commonest first."""
_TONE = regex.compile(f"[{TONES}\u0304]")
_VOWEL = regex.compile(r"[aeiouɛɔəɨɪʊʉ](?!\p{M})", regex.IGNORECASE)
USED = 0.03
"""The share of words that must bear marks for them to be part of a spelling."""
RARER = 6
FEWEST_WORDS = 20


def mismatched(one: Mapping[str, int], other: Mapping[str, int]) -> str:
    """The marks that the counted words of `one` bear, and those of the `other` all but lack."""
    if min(sum(one.values()), sum(other.values())) < FEWEST_WORDS:
        return ""
    ours, theirs = _marked(one), _marked(other)
    lacking = {mark for mark, share in ours.items() if share >= RARER * theirs.get(mark, 0)}
    return "".join(sorted(lacking)) if sum(ours[mark] for mark in sorted(lacking)) >= USED else ""


def note(marks: str, has: str, lacks: str) -> str:
    shown = " ".join(f"◌{mark}" for mark in marks)
    return f"The spelling differs: {has} writes the marks {shown}, and {lacks} hardly does."


def without(marks: Iterable[str], word: str) -> str:
    parts = unicodedata.normalize("NFD", word).translate(dict.fromkeys(map(ord, marks)))
    return unicodedata.normalize("NFC", parts) or word


def varied(word: str, tones: float, random: Random) -> str:
    """The word as another writer might spell it, with a tone on the share `tones` of its vowels."""
    bare = _TONE.sub("", unicodedata.normalize("NFD", word))

    def marked(vowel: regex.Match[str]) -> str:
        return vowel[0] + random.choices(TONES, (8, 8, 1, 1))[0] if random.random() < tones else vowel[0]

    return unicodedata.normalize("NFC", _VOWEL.sub(marked, bare)) or word


def _marked(words: Mapping[str, int]) -> dict[str, float]:
    marks, total = Counter[str](), sum(words.values())
    for word, count in words.items():
        if not word.isascii():
            marks.update(dict.fromkeys(MARK.findall(unicodedata.normalize("NFD", word)), count))
    return {mark: count / total for mark, count in marks.items()}
