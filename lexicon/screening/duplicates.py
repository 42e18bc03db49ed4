"""Lines that repeat an earlier one, exactly or nearly, by MinHash over runs of four letters."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import compress

import numpy as np

from lexicon.screening.block import Block, Lookup
from lexicon.screening.reasons import Reason
from workbench.writing.inventory import folded, in_word

BINS, BANDS = 64, 16
"""A signature has a byte for each bin, and a band is four of them."""
NEAR = 0.7
LONG_ENOUGH = 25
"""With fewer letters, one that differs can make another sentence, so only case and punctuation may."""
RUN = 4
PASSED_OVER = 1
EMPTY = np.uint32(2**32 - 1)
SPREAD = np.uint32(0x9E3779B1), np.uint32(0x85EBCA6B), np.uint32(0xC2B2AE35)

_letters = Lookup(lambda sign: ord(folded(sign)) if in_word(sign) or sign.isnumeric() else PASSED_OVER)


def signatures(block: Block) -> tuple[np.ndarray, np.ndarray]:
    """And each line's number of letters. Two signatures agree in about the share of runs that lines share.

    A short line's is a plain hash of its letters, which agrees wholly or hardly at all.
    """
    coded = _letters(block)
    places = np.flatnonzero(coded != PASSED_OVER)
    letters, sizes = np.append(coded.take(places), np.zeros(RUN - 1, np.uint32)), block.count(places)
    pairs = letters[:-1] * SPREAD[0] + letters[1:]
    runs = (pairs[:-2] * SPREAD[1] + pairs[2:]) * SPREAD[2]
    runs = (runs ^ runs >> 15) * SPREAD[0]
    runs ^= runs >> 16
    for back in range(1, RUN):
        runs[(np.cumsum(sizes) - back)[sizes >= back]] = EMPTY
    least = np.full((len(block), BINS), EMPTY)
    bins = np.repeat(np.arange(len(block)) * BINS, sizes) + (runs & (BINS - 1))
    np.minimum.at(least.ravel(), bins, runs)
    # An empty bin borrows from the nearest full one before it, round the end (Shrivastava and Li, 2014).
    own = np.arange(BINS, dtype=np.int8)
    lender = np.maximum.accumulate(np.where(least == EMPTY, np.int8(-1), own), axis=1)
    lender = np.where(lender < 0, lender[:, -1:], lender)
    marks = np.take_along_axis((least >> 8).astype(np.uint8), lender, axis=1)
    marks += (own - lender).view(np.uint8)
    short = sizes < LONG_ENOUGH
    spans = zip(np.cumsum(sizes)[short].tolist(), sizes[short].tolist(), strict=True)
    hashes = b"".join(
        blake2b(letters[end - size : end].data, digest_size=BINS).digest() for end, size in spans
    )
    marks[short] = np.frombuffer(hashes, np.uint8).reshape(-1, BINS)
    return marks, sizes


class Seen:
    """The index, which takes about 300 bytes for each distinct line."""

    def __init__(self) -> None:
        self._exact: set[int] = set()
        self._count = 1  # Row 0 stands for no line.
        self._signatures = np.zeros((0, BINS), np.uint8)
        self._reserve(1 << 14)

    def add(self, lines: Sequence[str]) -> np.ndarray:
        """Give each line's verdict."""
        fresh = np.zeros(len(lines), bool)
        for number, value in enumerate(map(hash, lines)):
            if value not in self._exact:
                self._exact.add(value)
                fresh[number] = True
        found = np.full(len(lines), Reason.DUPLICATE.value)
        block = Block(list(map(str.casefold, compress(lines, fresh.tolist()))))
        found[fresh] = self._near(block) * Reason.NEAR_DUPLICATE.value
        return found

    def _near(self, block: Block) -> np.ndarray:
        marks, sizes = signatures(block)
        if (end := self._count + len(block)) > len(self._signatures):
            self._reserve(1 << end.bit_length())
        rows, slots = np.arange(self._count, end), self._slots(marks)
        self._signatures[rows], self._count = marks, end
        earlier = self._table.take(slots)
        self._table[slots[::-1].ravel()] = np.repeat(rows[::-1], BANDS)
        beside = self._table.take(slots)
        near, bands = np.zeros(len(block), bool), self._signatures.view(np.uint32)
        for others in (earlier, beside):
            line, band = np.nonzero((others > 0) & (others < rows[:, None]))
            other = others[line, band]
            alike = bands[other, band] == bands[rows[line], band]
            line, other = line[alike], other[alike]
            near[line[(self._signatures[other] == marks[line]).sum(axis=1) >= NEAR * BINS]] = True
        return near & (sizes >= RUN)

    def _slots(self, marks: np.ndarray) -> np.ndarray:
        return ((marks.view(np.uint32) * SPREAD[0]) >> (32 - self._bits)) + (np.arange(BANDS) << self._bits)

    def _reserve(self, rows: int) -> None:
        """A slot keeps only the last line that fell in it, so there are at least twice as many as lines."""
        self._signatures.resize((rows, BINS), refcheck=False)
        self._bits = rows.bit_length()
        self._table = np.zeros(BANDS << self._bits, np.uint32)
        for start in range(1, self._count, 1 << 14):
            part = np.arange(start, min(start + (1 << 14), self._count))
            self._table[self._slots(self._signatures[part])] = part[:, None]
