"""What can be counted in a line without knowing any of its words."""

from typing import NamedTuple

import numpy as np

from lexicon.screening.block import Coded
from workbench.writing.inventory import Kind

FREE_SIGNS = 3
"""So many count for nothing, or every short line in quotation marks would be mostly signs."""
ODD_WEIGHT = 2
LONGEST_PERIOD = 16
FEW_REPEATS = 4
SENTENCE = 150
"""Letters. What is counted in a longer line is scaled down to so many."""
LETTERS_A_WORD = 3
"""In scripts without spaces."""


class Shapes(NamedTuple):
    """Each has a value for every line."""

    foreign: np.ndarray
    """The share of its letters that are of other scripts."""
    strays: np.ndarray
    lookalikes: np.ndarray
    repeats: np.ndarray
    symbols: np.ndarray
    words: np.ndarray


def measure(coded: Coded) -> Shapes:
    def count(kind: Kind) -> np.ndarray:
        return coded.block.count(coded.places(kind))

    letters, foreign, strays = coded.letters, coded.places(Kind.FOREIGN), coded.places(Kind.STRAY)
    in_names = coded.borrowed[np.searchsorted(coded.word_starts, strays, "right") - 1]
    signs = count(Kind.SIGN | Kind.DIGIT)
    weighed = signs + ODD_WEIGHT * count(Kind.ODD) - FREE_SIGNS
    return Shapes(
        foreign=coded.block.count(foreign) / np.maximum(letters, 1),
        strays=coded.block.count(strays[~in_names]) / sentences(coded),
        lookalikes=_lookalikes(coded, foreign) / sentences(coded),
        repeats=_repeats(coded),
        symbols=np.where(letters > 0, weighed / np.maximum(letters + signs, 1), np.inf),
        words=np.maximum(coded.words, count(Kind.UNSPACED) // LETTERS_A_WORD),
    )


def sentences(coded: Coded) -> np.ndarray:
    return np.maximum(coded.letters / SENTENCE, 1)


def _runs(places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first place of each unbroken run, and its length."""
    firsts = np.flatnonzero(np.diff(places, prepend=-2) != 1)
    return places[firsts], np.diff(firsts, append=len(places))


def _lookalikes(coded: Coded, foreign: np.ndarray) -> np.ndarray:
    """Foreign letters that pass for the language's. A foreign name with a prefix has others among them."""
    kinds, block = coded.kinds, coded.block
    starts, lengths = _runs(foreign)
    unlike = foreign[kinds[foreign] & Kind.ALIKE.value == 0]
    all_alike = np.searchsorted(unlike, starts) == np.searchsorted(unlike, starts + lengths)
    joined = (Kind.LETTER | Kind.UNSPACED).value
    before, after = (kinds[at] & joined == Kind.LETTER.value for at in (starts - 1, starts + lengths))
    alone = (block.count(unlike) == 0)[block.line_of(starts)] & (kinds[starts] & Kind.CAPITAL.value == 0)
    return block.count(starts[((all_alike | (lengths == 1)) & (before | after)) | (all_alike & alone)])


def _repeats(coded: Coded) -> np.ndarray:
    """The most times in a row that a letter, a syllable or a word stands, if that is over `FEW_REPEATS`."""
    codes, most = coded.block.codes.astype(np.uint16), np.zeros(len(coded.block), np.intp)
    counted = (coded.kinds & Kind.DIGIT.value == 0) & (codes != ord("\n"))
    spaces = coded.kinds & Kind.SPACE.value != 0
    counted[1:] &= ~(spaces[1:] & spaces[:-1])
    for period in range(1, LONGEST_PERIOD + 1):
        same, span = (codes[period:] == codes[:-period]) & counted[period:], 1
        while span < min(FEW_REPEATS * period, 8):
            same, span = same[span:] & same[:-span], 2 * span
        if same.any():
            starts, lengths = _runs(np.flatnonzero(same) + period)
            # A last word may lack the space after it.
            times = (lengths + span - 1 + (period > 1)) // period + 1
            np.maximum.at(most, coded.block.line_of(starts), times)
    return np.where(most > FEW_REPEATS, most, 0)
