"""One writing system's letters and spelling, and what they make of each line."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple, Self

import msgspec
import numpy as np

from lexicon.screening import shapes
from lexicon.screening.block import FIRST, Block, Coder
from lexicon.screening.ngrams import Spelling
from workbench.writing.inventory import Inventory, Stocktaker

NAME_WEIGHT = 0.1
WORST = 1
"""The most bits a character that a word loses in the gain, so that a few loans do not sink a line."""
ODD_WORD = 10
"""The bits that any rare word may lose."""

MEASURES = np.dtype([(name, float) for name in (*shapes.Shapes._fields, "gain", "evidence", "garble")])
"""`gain` is the mean for a character, over `evidence` characters. `garble` is what the worst words lose."""


class Material(NamedTuple):
    texts: Sequence[str]
    headwords: Sequence[str]


class Reader(msgspec.Struct, dict=True):
    inventory: Inventory
    spelling: Spelling

    @classmethod
    def learn(cls, stocktaker: Stocktaker, material: Material) -> Self:
        found = stocktaker(*material)
        coded = Coder(found)(Block([*material.texts, *material.headwords]))
        # Names would teach it the spelling of the languages that they come from.
        words = Counter(compress(coded.spellings(), (~coded.borrowed).tolist()))
        return cls(found, Spelling.learn(words, FIRST + len(found.letters)))

    def measure(self, block: Block) -> np.ndarray:
        coded = self._coder(block)
        gains, weights = self.spelling.gains(coded), np.where(coded.borrowed, NAME_WEIGHT, 1)
        measures = np.empty(len(block), MEASURES)
        for name, values in shapes.measure(coded)._asdict().items():
            measures[name] = values
        measures["evidence"] = np.maximum(coded.total(weights * (coded.word_lengths + 1)), 1)
        measures["gain"] = (
            coded.total(weights * np.maximum(gains, -WORST * (coded.word_lengths + 1))) / measures["evidence"]
        )
        lost = np.maximum(-gains - ODD_WORD, 0) * ~coded.borrowed
        measures["garble"] = coded.total(lost) / shapes.sentences(coded)
        return measures

    @cached_property
    def _coder(self) -> Coder:
        return Coder(self.inventory)
