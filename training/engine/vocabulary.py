"""Giving a base model's tokenizer the language's letters and common pieces. Old ids stay."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, normalizers
from transformers import PreTrainedTokenizerFast

from training.engine.blends import Blend, Blends
from training.engine.learning import Learnt, learn, sample
from training.engine.pieces import table_of
from training.engine.spelling import Spelling
from workbench.writing.words import split

LEARNT_FROM = 400_000
"""Characters of text, or 100 for each piece wanted if that is more."""
MEASURED_ON = 40_000
MOST_PIECES = 8000
MIN_SIGHTINGS = 50
"""How often training must meet a piece for its embedding to be learnt."""
MIN_SAVING = 0.2
"""New pieces cost the model what it knew of the old ones, which a smaller saving does not repay."""
WORD_SCORE = -4.0
"""A log probability at which a word is always taken whole."""
SETTINGS = ("chat_template", "model_max_length", "model_input_names", "padding_side", "truncation_side")


@dataclass(frozen=True)
class Grown:
    tokenizer: Any
    old: int
    """The base tokenizer's length. New ids run on from it."""
    blends: list[Blend]
    """For each new id, the old ids that its embedding starts from, with weights that sum to 1."""
    reason: str
    """A clause for the log."""


def grow(
    tokenizer: Any,
    texts: Sequence[str],
    *,
    pieces: int,
    keep: Sequence[str] = (),
    letters: str = "",
    words: Mapping[str, Mapping[str, float]] | None = None,
) -> Grown:
    """Add what is missing to write `texts` and `letters`, and up to `pieces` pieces learnt from `texts`.

    `keep` is gloss-language text, whose words no learnt piece may enter. Each of `words` becomes one piece,
    which starts near the words that it is mapped to. With no `pieces`, letters that bytes spell stay so.
    """
    words = words or {}
    growth = _Growth(tokenizer, texts, keep, letters + "".join(words), keeps_bytes=not pieces)
    table, for_letters = growth.table, len(growth.table.new)
    for word in words:
        parts = growth.lettered.model.tokenize(table.spell(f" {word}"))
        table.add_whole(tuple(part.value for part in parts), WORD_SCORE)
    count = growth.add(growth.learnt(pieces), pieces) if pieces else 0
    grown = _wrapped(tokenizer, table.dumps()) if table.new or growth.mended else tokenizer

    reasons = [f"{for_letters:,} for letters and signs that the base model lacks"] if for_letters else []
    if count:
        reasons.append(f"{count:,} learnt from the text {growth.saving(grown.backend_tokenizer)[1]}")
    reason = ", and ".join(reasons) or "the base model has every letter"
    return Grown(grown, len(table.ids), growth.blends(words), reason)


def worth(tokenizer: Any, texts: Sequence[str], tokens: int, keep: Sequence[str] = ()) -> tuple[int, str]:
    """How many learnt pieces pay in a run that trains on about `tokens` tokens, and why."""
    growth = _Growth(tokenizer, texts, keep, "")
    lines = sample(texts, LEARNT_FROM)
    size = sum(map(len, lines)) * _count(growth.lettered, growth.trial) / max(1, len("".join(growth.trial)))
    often = [piece for piece in growth.learnt(MOST_PIECES) if piece.count * tokens >= MIN_SIGHTINGS * size]
    if not (count := growth.add(often, MOST_PIECES)):
        return 0, f"training would meet no new piece {MIN_SIGHTINGS} times"
    share, saving = growth.saving(growth.table.backend())
    found = f"the pieces that training would meet {MIN_SIGHTINGS} times or more ({count:,})"
    return (count, f"{found} {saving}") if share >= MIN_SAVING else (0, f"{found} would only {saving}")


def ignoring(tokenizer: Any, marks: str) -> Any:
    """The same pieces, read from text without these combining marks."""
    backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    dropping = [normalizers.NFD(), *(normalizers.Replace(mark, "") for mark in marks), normalizers.NFC()]
    backend.normalizer = normalizers.Sequence([*dropping, *filter(None, [backend.normalizer])])
    return _wrapped(tokenizer, backend.to_str())


def tokens_a_word(backend: Tokenizer, texts: Sequence[str], alphabet: Sequence[str] = ()) -> float:
    """Punctuation costs tokens and is no word."""
    words = sum(any(map(str.isalnum, word)) for text in texts for word in split(text, alphabet))
    return _count(backend, texts) / max(1, words)


class _Growth:
    """A base's table with the language's letters, ready for longer pieces."""

    def __init__(
        self,
        tokenizer: Any,
        texts: Sequence[str],
        keep: Sequence[str],
        letters: str,
        keeps_bytes: bool = False,
    ) -> None:
        self.base, self.texts, self.keep = tokenizer, texts, keep
        self.table = table = table_of(tokenizer)
        table.keeps_bytes = keeps_bytes
        self.spelling = Spelling(texts, letters, keep)
        steps = {name: json.dumps(step) for name, step in table.spec.items() if name != "model"}
        signs = self.spelling.mend(table.spec, tokenizer.backend_tokenizer.normalizer)
        self.mended = any(json.dumps(table.spec[name]) != step for name, step in steps.items())
        table.add_letters(sorted(signs), self.spelling)
        self.lacked = {sign for sign in signs if not table.holds(sign)} & set(
            "".join(map(table.text, table.new))
        )
        self._lettered = table.dumps() if table.new or self.mended else None

    @cached_property
    def lettered(self) -> Tokenizer:
        if self._lettered:
            return Tokenizer.from_str(self._lettered)
        self.base("")  # A call sets the backend's padding and truncation, and this one clears them.
        return self.base.backend_tokenizer

    @cached_property
    def trial(self) -> list[str]:
        return sample(self.texts, MEASURED_ON)

    def learnt(self, most: int) -> Iterator[Learnt]:
        lines = sample(self.texts, max(LEARNT_FROM, 100 * most))
        return learn(self.table, self.lettered, lines, self.spelling, most)

    def add(self, learnt: Iterable[Learnt], most: int) -> int:
        table, before = self.table, len(self.table.new)
        for piece in learnt:
            way = table.way_to(piece.parts)
            fits = len(table.new) + len(way) <= before + most
            if fits and all(self.spelling.allows(table.text(table.join(parts))) for parts in way):
                for parts in way:
                    table.add(parts, piece.score)
        return len(table.new) - before

    def saving(self, backend: Tokenizer) -> tuple[float, str]:
        """Against the base with the missing letters, since one unknown token can stand for a whole word."""
        before, after = (tokens_a_word(each, self.trial) for each in (self.lettered, backend))
        return 1 - after / before if before else 0, f"cut tokens a word from {before:.2f} to {after:.2f}"

    def blends(self, words: Mapping[str, Mapping[str, float]]) -> list[Blend]:
        table = self.table
        blends = Blends(self.base, table, self.lacked, self.trial + sample(self.keep, MEASURED_ON))
        whole = {table.spell(f" {word}"): word for word in words}
        return [
            blends.of_word(word, words[word]) if (word := whole.get(piece)) else blends.of_piece(piece)
            for piece in table.new
        ]


def _count(backend: Tokenizer, texts: Sequence[str]) -> int:
    return sum(map(len, backend.encode_batch(list(texts), add_special_tokens=False)))


def _wrapped(base: Any, spec: str) -> Any:
    """As the generic class, since each model's own class rebuilds the normaliser when it loads."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "tokenizer.json")).write_text(spec)
        return PreTrainedTokenizerFast(
            tokenizer_file=str(file),
            clean_up_tokenization_spaces=False,
            extra_special_tokens=list(base.extra_special_tokens),
            **base.special_tokens_map,
            **{name: getattr(base, name) for name in SETTINGS},
        )
