"""Many lines as one array, so that a filter is a few passes over it and no loop over lines."""

import sys
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from workbench.writing.inventory import Inventory, Kind, folded

GAP, UNKNOWN, FIRST = 1, 2, 3
"""Symbols: anything between words, a letter that the language lacks, and the first of its own."""


class Block:
    """A line feed stands before each line, and after the last."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        text = "\n".join(["", *lines, ""])
        self.codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        self.lengths = np.fromiter(map(len, lines), np.intp, len(lines))
        self.starts = np.cumsum(self.lengths + 1) - self.lengths

    def __len__(self) -> int:
        return len(self.lines)

    def line_of(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, places, "right") - 1

    def count(self, places: np.ndarray) -> np.ndarray:
        """How many of these places, which are in order, each line has."""
        return np.diff(np.searchsorted(places, self.starts), append=len(places))


class Lookup:
    """A function of one character, applied to a whole block. It runs once for each, and never gives 0."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function, self._table = function, np.zeros(sys.maxunicode + 1, np.uint32)

    def __call__(self, block: Block) -> np.ndarray:
        if (found := self._table.take(block.codes)).all():
            return found
        for code in np.unique(block.codes[found == 0]).tolist():
            self._table[code] = self._function(chr(code))
        return self._table.take(block.codes)


class Coder:
    def __init__(self, inventory: Inventory) -> None:
        numbers = {letter: number for number, letter in enumerate(inventory.letters, FIRST)}

        def entry(character: str) -> int:
            kind = inventory.kind(character)
            return kind << 16 | (numbers.get(folded(character), UNKNOWN) if Kind.LETTER in kind else GAP)

        self._lookup = Lookup(entry)

    def __call__(self, block: Block) -> "Coded":
        entries = self._lookup(block)
        return Coded(block, entries.astype(np.uint16), (entries >> 16).astype(np.uint16))


class Coded:
    """A block as one language reads it: a symbol and a `Kind` for each character."""

    def __init__(self, block: Block, symbols: np.ndarray, kinds: np.ndarray) -> None:
        self.block, self.symbols, self.kinds = block, symbols, kinds
        inside = symbols != GAP
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        self.word_starts, self.word_lengths = edges[::2].copy(), edges[1::2] - edges[::2]
        self.words = block.count(self.word_starts)
        self.line_of_word = np.repeat(np.arange(len(block)), self.words)
        self.letters = self.total(self.word_lengths)

    def places(self, kinds: Kind) -> np.ndarray:
        """Of the characters that are any of these."""
        return np.flatnonzero((self.kinds & kinds.value) != 0)

    def total(self, of_words: np.ndarray) -> np.ndarray:
        """For each line."""
        return np.bincount(self.line_of_word, of_words, len(self.block))

    @cached_property
    def borrowed(self) -> np.ndarray:
        """Which words may be names: those with a capital or in another script, unless nearly all are."""
        marked = (self.kinds[self.word_starts] & (Kind.CAPITAL | Kind.FOREIGN).value) != 0
        others = self.words - self.total(marked)
        return marked & (others >= np.maximum(self.words / 4, 1))[self.line_of_word]

    def spellings(self) -> list[str]:
        """The words, with a character for each symbol."""
        return list(filter(None, self.symbols.tobytes().decode("utf-16").split(chr(GAP))))
