"""Why a line is dropped. A line's verdict is the sum of its reasons, and 0 keeps it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntFlag
from functools import cache

import numpy as np

from lexicon.formats.limits import MAX_TEXT

NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")
"""Control characters, and what stands for bytes that could not be decoded."""


class Reason(IntFlag):
    EMPTY = 1
    HUGE = 2
    BINARY = 4
    SCRIPT = 8
    LANGUAGE = 16
    ALPHABET = 32
    LOOKALIKE = 64
    REPEATS = 128
    SYMBOLS = 256
    SHORT = 512
    UNLIKELY = 1024
    DUPLICATE = 2048
    NEAR_DUPLICATE = 4096
    COPIED = 8192
    LENGTH = 16384
    TRANSLATION = 32768

    UNREADABLE = EMPTY | HUGE | BINARY
    """A line with one of these is given no other."""
    NOT_OURS = UNREADABLE | SCRIPT | LANGUAGE


MEANINGS = {
    "empty": "It is blank.",
    "huge": f"It has over {MAX_TEXT:,} characters.",
    "binary": "It has control characters, or bytes that are not text.",
    "script": "Much of it is in another script.",
    "language": "It is not spelt like the language, or is clearly in another.",
    "alphabet": "It has a letter that the language does not use.",
    "lookalike": "A letter of another script stands for one that looks like it.",
    "repeats": "A letter, syllable or word stands many times in a row.",
    "symbols": "It has too many digits and signs.",
    "short": "It has fewer words than nearly all accepted lines.",
    "unlikely": "It has a word that is next to impossible in the language.",
    "duplicate": "The project has the same line already.",
    "near-duplicate": "The project has nearly the same line already.",
    "copied": "Its translation is only a copy of it.",
    "length": "Its translation is too long or too short to say the same.",
    "translation": "Its translation is rubbish, or is in the wrong script or language.",
}


@cache
def names(verdict: int) -> tuple[str, ...]:
    return tuple(str(reason.name).lower().replace("_", "-") for reason in Reason(verdict))


NAMED = {names(reason)[0]: reason for reason in Reason}


def counted(verdicts: Mapping[int, int]) -> Counter[str]:
    """How many lines had each reason, from how many had each verdict. One line can have several."""
    counts = Counter[str]()
    for verdict, count in sorted(verdicts.items()):
        counts.update(dict.fromkeys(names(verdict), count))
    return counts


def verdicts(found: dict[Reason, np.ndarray]) -> np.ndarray:
    """From which lines have each reason."""
    return np.sum([lines * reason.value for reason, lines in found.items()], axis=0)


def mildest(choices: Sequence[np.ndarray]) -> np.ndarray:
    """Of several verdicts on each line, one that takes it for the language, with the fewest reasons."""
    found = np.array(choices)
    gravity = np.bitwise_count(found) + len(Reason) * np.bitwise_count(found & Reason.NOT_OURS.value)
    gravity += len(Reason) * (found & Reason.SCRIPT.value > 0).astype(np.uint8)
    return found[gravity.argmin(axis=0), np.arange(found.shape[1])]


def unreadable(lines: Sequence[str]) -> np.ndarray:
    """The verdicts on lines that are not worth measuring."""
    return np.fromiter(map(_fault, lines), np.intp, len(lines))


def _fault(line: str) -> int:
    if len(line) > MAX_TEXT:
        return Reason.HUGE
    if not line or line.isspace():
        return Reason.EMPTY
    return Reason.BINARY if NOT_TEXT.search(line) else 0
