"""Giving a model new pieces: in its tokenizer, and as trained rows after its frozen embeddings."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from tokenizers import Tokenizer, normalizers
from torch import nn
from transformers import PreTrainedTokenizerFast

from workbench.errors import Refusal

SPACE = "▁"
LETTER_SCORE, WORD_SCORE = -20.0, -4.0
"""A piece's log probability: a new letter is a last resort, and a new word is always taken whole."""
ROW_PACE = 10.0
"""An embedding's entries are far larger than LoRA's, and learn this much faster for their size."""


def extended(tokenizer: Any, texts: Iterable[str], words: Iterable[str]) -> tuple[Any, list[str]]:
    """A tokenizer that gives back `texts` as written and has each of `words` whole, and its new pieces.

    Old ids stay. SentencePiece's NFKC goes, since it rewrites real letters and removes joiners.
    """
    spec = json.loads(tokenizer.backend_tokenizer.to_str())
    if spec["model"]["type"] != "Unigram" or len(spec["model"]["vocab"]) != len(tokenizer):
        raise Refusal("The base model's tokenizer cannot be given new letters: choose another model.")
    known = tokenizer.get_vocab()
    letters = {letter for text in texts for letter in text if not letter.isspace()}
    scores = dict.fromkeys(sorted(letters), LETTER_SCORE) | {SPACE + word: WORD_SCORE for word in words}
    new = {piece: score for piece, score in scores.items() if piece not in known}
    spec["model"]["vocab"] += new.items()
    backend = Tokenizer.from_str(json.dumps(spec))
    backend.normalizer = normalizers.NFC()
    special = {name: getattr(tokenizer, name) for name in ("pad_token", "eos_token", "unk_token")}
    return PreTrainedTokenizerFast(
        tokenizer_object=backend, clean_up_tokenization_spaces=False, **special
    ), list(new)


class Rows(nn.Module):
    """A frozen table and trained rows after it. Unlike PEFT's, it does not copy the table at each step."""

    start: torch.Tensor

    def __init__(self, table: torch.Tensor, blends: Sequence[dict[int, float]]) -> None:
        """Each new row starts as a blend of old ones, at their length."""
        super().__init__()
        self.weight = nn.Parameter(table, requires_grad=False)
        start = table.new_zeros(len(blends), table.shape[1])
        for row, blend in zip(start, blends, strict=True):
            old = table[list(blend)]
            shares = torch.tensor(list(blend.values())) / sum(blend.values())
            row += nn.functional.normalize(shares @ old, dim=0) * (shares @ old.norm(dim=1))
        self.register_buffer("start", start)
        self.change = nn.Parameter(torch.zeros_like(start))
        self.scale = ROW_PACE * table[:: 1 + len(table) // 1000].std().item()

    @property
    def new(self) -> torch.Tensor:
        return self.start + self.scale * self.change


class InputRows(Rows):
    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        old = len(self.weight)
        new = nn.functional.embedding((ids - old).clamp(min=0), self.new)
        return torch.where((ids < old)[..., None], self.weight[ids.clamp(max=old - 1)], new)


class OutputRows(Rows):
    """Scores only the old pieces in `among`, and then the new ones: the rest would be wasted work."""

    chosen: torch.Tensor
    places: torch.Tensor

    def __init__(self, table: torch.Tensor, blends: Sequence[dict[int, float]], among: set[int]) -> None:
        super().__init__(table, blends)
        old = sorted(piece for piece in among.union(*blends) if piece < len(table))
        self.register_buffer("chosen", table[old])
        self.register_buffer("places", torch.zeros(len(table) + len(blends), dtype=torch.long))
        self.places[[*old, *range(len(table), len(self.places))]] = torch.arange(len(old) + len(blends))

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        return torch.cat([hidden @ self.chosen.T, hidden @ self.new.T], -1)
