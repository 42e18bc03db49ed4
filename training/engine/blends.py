"""Where each new piece's embedding starts: a weighted mean of old ones."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from random import Random
from typing import Any

from anyascii import anyascii

from training.engine.pieces import Table
from training.engine.spelling import is_letter
from workbench.writing.romanising import romanised

OWN_SHARE = 0.3
"""The least that a new word's spelling counts for in its first embedding, which keeps like words apart."""
FADING = 0.9
"""Each part counts for less than the one before, or pieces with the same parts in another order would tie."""
WELL_KNOWN = 20_000
"""Later ids are rare pieces, which the model hardly knows."""

Blend = dict[int, float]


class Blends:
    def __init__(self, base: Any, table: Table, lacked: set[str], lines: list[str]) -> None:
        """`lacked` are letters that the base has no piece for, and `lines` is a sample of all the text."""
        self.base, self.table, self.lacked, self.lines = base, table, lacked, lines
        self.unknown = base.unk_token_id
        self.lent: dict[str, int] = {}

    def of_piece(self, piece: str) -> Blend:
        """Its old pieces. If it has letters that the base never read, half is its romanisation."""
        spelt, text = self._spelt(piece), self.table.text(piece)
        if self.lacked.isdisjoint(text) or not (sounds := self._read(anyascii(romanised(text)))):
            return spelt
        return _mixed([(spelt, 1), (self._in_order(sounds), 1)])

    def of_word(self, word: str, like: Mapping[str, float]) -> Blend:
        """The words that it is like, and its own spelling."""
        shares = [*like.items(), (word.lower(), max(OWN_SHARE, 1 - sum(like.values())))]
        read = [(self._read(f" {text}"), share) for text, share in shares]
        return _mixed([(self._in_order(old), share) for old, share in read if old]) or self._spare(word)

    def _spelt(self, piece: str) -> Blend:
        if piece in self.table.ids:
            return {self.table.ids[piece]: 1.0}
        parts, letter = self.table.new[piece], self.table.text(piece).strip()
        if not parts or letter in self.lacked:
            return self._spare(letter or piece)
        return self._in_order(list(parts))

    def _in_order(self, pieces: list[str]) -> Blend:
        """A longer piece says more of the whole."""
        sizes = [len(self.table.text(piece).strip()) or 0.5 for piece in pieces]
        return _mixed([(self._spelt(piece), sizes[n] * FADING**n) for n, piece in enumerate(pieces)])

    def _spare(self, letter: str) -> Blend:
        """An old piece of its own keeps a letter apart from those that romanise alike, as tone marks do."""
        return {self._spares[self.lent.setdefault(letter, len(self.lent)) % len(self._spares)]: 1.0}

    @cached_property
    def _spares(self) -> list[int]:
        used = {number for ids in self.base([*self.lines, ""], verbose=False).input_ids for number in ids}
        plain = sorted(set(range(len(self.table.ids))[:WELL_KNOWN]) - set(self.base.added_tokens_decoder))
        texts = map(self.table.text, self.base.convert_ids_to_tokens(plain))
        spares = [
            n for n, text in zip(plain, texts, strict=True) if n not in used and is_letter(text.strip())
        ]
        Random(0).shuffle(spares := spares or plain)
        return spares

    def _read(self, text: str) -> list[str]:
        """The base's pieces for a text, without the unknown ones."""
        normalizer, found = self.base.backend_tokenizer.normalizer, []
        for n, word in enumerate(text.split(" ")):
            if word := normalizer.normalize_str(word).strip(" ▁") if normalizer else word:
                found += self.table.model.tokenize(self.table.spell(f" {word}" if n else word))
        return [token.value for token in found if token.id != self.unknown]


def _mixed(blends: list[tuple[Blend, float]]) -> Blend:
    total, mixed = sum(share for _, share in blends), Counter[int]()
    for blend, share in blends:
        mixed.update({old: weight * share / total for old, weight in blend.items()})
    return dict(mixed)
