"""Words that look alike: forms of one stem within a language, and names and loans across two."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np
import regex
from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy import sparse

from training.crosslingual.neighbours import Beat, Matches, nearest, uncommon, unit
from workbench.writing.romanising import romanised

STEM, AFFIX = 3, 4
"""The fewest letters of a stem, and the most of an affix."""
LONG_STEM = 0.25
"""What each letter past the shortest stem adds to the chance that any ending is a suffix."""
LEAST_KIN = 0.08
LARGEST_FAMILY = 50
"""A stem that more words seem to have is a coincidence."""
LOOKALIKES = 8
COMMON_RUN = 1000
ALIKE = 0.6
CONSONANTS = 0.4
"""The weight of likeness in consonants alone. Many scripts write few vowels."""
SAME_SHORT = 0.4
"""The likeness of one or two letters that are the same in both languages."""

# Letters that spellings of one name or loan swap, whatever the two languages.
_SOUNDS = [
    (regex.compile(pattern), sound)
    for pattern, sound in (
        (r"[^a-z]", ""),
        (r"ph", "f"),
        (r"c(?=[eiy])|z|[cs]h|t(?=io)", "s"),
        (r"(?<=[^aeiou])h", ""),
        (r"x", "ks"),
        (r"[cq]", "k"),
        (r"ou|[wv]", "u"),
        (r"y", "i"),
        (r"j", "g"),
        (r"(.)\1+", r"\1"),
    )
]
_BONES = str.maketrans("bdg", "ptk", "aeiou")


def latin(keys: Iterable[str]) -> list[str]:
    return [key if key.isascii() else anyascii(romanised(key)).lower() for key in keys]


def kin(words: Sequence[str]) -> sparse.csr_array:
    """From 0 to 1, how likely two words are to differ only by affixes. Each is wholly akin to itself.

    An affix is trusted as far as taking it off the words that bear it leaves other words.
    """
    whole, borne, freed = set(words), Counter[str](), Counter[str]()
    for word in whole:
        for stem, affix in _cuts(word):
            if len(stem) > STEM:
                borne[affix] += 1
                freed[affix] += stem in whole
    trust = {affix: max(0, freed[affix] - 1) / (times + 3) for affix, times in borne.items()}
    stems: defaultdict[str, int] = defaultdict(count().__next__)
    rows, columns, weights = list[int](), list[int](), list[float]()
    for row, word in enumerate(words):
        cuts = {word: 1.0} if word else {}
        for stem, affix in _cuts(word):
            weight = trust.get(affix, 0) ** 0.7 * (1 if len(stem) > STEM else 0.5)
            if affix[0] == "-":
                weight = max(weight, min(0.6, LONG_STEM * (len(stem) - STEM)))
            if weight >= LEAST_KIN:
                cuts[stem] = weight
        rows += [row] * len(cuts)
        columns += [stems[stem] for stem in cuts]
        weights += cuts.values()
    # Cubes and their root, so that the best shared stem counts, and not the number of them.
    table = sparse.csr_array((np.array(weights, np.float32) ** 3, (rows, columns)), (len(words), len(stems)))
    table = uncommon(table, LARGEST_FAMILY)
    shared = (table @ table.T).maximum(sparse.eye_array(len(words), dtype=np.float32, format="csr"))
    shared.data = np.minimum(np.cbrt(shared.data), 1)
    shared.data[shared.data < LEAST_KIN] = 0
    shared.eliminate_zeros()
    return shared


def lookalikes(own: Sequence[str], other: Sequence[str], beat: Beat) -> Matches:
    """Words in Latin letters that may sound the same, from 0 to 1. Numbers and signs must be the same."""
    sounds = [np.array([_sound(word) for word in words], object) for words in (own, other)]
    bones = [np.array([sound.translate(_BONES) for sound in side], object) for side in sounds]
    ours, theirs = _runs(sounds, bones)
    rows, columns, _ = nearest(ours, uncommon(theirs, COMMON_RUN), LOOKALIKES, beat)
    scores = (1 - CONSONANTS) * _alike(sounds[0][rows], sounds[1][columns])
    scores += CONSONANTS * _alike(bones[0][rows], bones[1][columns])
    differ = np.array(own, object)[rows] != np.array(other, object)[columns]
    near = Matches(rows, columns, (scores - ALIKE) / (1 - ALIKE)).where(differ & (scores > ALIKE))
    at = {word: column for column, word in enumerate(other) if word}
    same = np.array([(row, at[word]) for row, word in enumerate(own) if word in at], int).reshape(-1, 2)
    sure = [SAME_SHORT if own[row].isalpha() and len(own[row]) < STEM else 1 for row in same[:, 0]]
    return Matches.joined([near, Matches(same[:, 0], same[:, 1], np.array(sure))])


def _alike(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The share of letters that two words have in common, in order. Short words fall further below 1."""
    lengths = np.fromiter(map(len, one + other), float)
    return (lengths - process.cpdist(one, other, scorer=Indel.distance).ravel()) / (lengths + 1)


def _cuts(word: str) -> Iterator[tuple[str, str]]:
    if word and not word[0].isdigit():
        for size in range(1, min(AFFIX, len(word) - STEM) + 1):
            yield word[:-size], f"-{word[-size:]}"
        for size in range(1, min(AFFIX, len(word) - STEM) + 1):
            yield word[size:], f"{word[:size]}-"


def _sound(word: str) -> str:
    for pattern, sound in _SOUNDS:
        word = pattern.sub(sound, word)
    return word


def _runs(sounds: list[np.ndarray], bones: list[np.ndarray]) -> list[sparse.csr_array]:
    """For each side, the runs of letters in each word, and in its consonants, weighted by rarity."""
    ids: defaultdict[str, int] = defaultdict(count().__next__)
    columns, starts = list[int](), [0]
    for sound, bone in zip(np.concatenate(sounds), np.concatenate(bones), strict=True):
        if len(sound) > 2:
            framed = ((f"<{sound}>", 3), (f"[{bone.upper()}]", 2), (f"[{bone.upper()}]", 3))
            columns += {ids[text[at : at + n]] for text, n in framed for at in range(len(text) - n + 1)}
        starts.append(len(columns))
    held = np.array(columns, np.int64)
    rarity = np.log(len(starts) / np.bincount(held)[held]).astype(np.float32)
    table = unit(sparse.csr_array((rarity, held, starts), (len(starts) - 1, len(ids))))
    return [table[: len(sounds[0])], table[len(sounds[0]) :]]
