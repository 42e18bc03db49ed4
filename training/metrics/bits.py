"""Bits per byte: a masked model's loss in a unit that does not depend on how text is split."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Surprise:
    """The summed loss of a text's masked tokens, and the UTF-8 bytes that those tokens cover."""

    nats: float
    bytes: int


def bits_per_byte(texts: Sequence[Surprise]) -> float:
    return sum(text.nats for text in texts) / math.log(2) / max(sum(text.bytes for text in texts), 1)


def token_bytes(text: str, ends: Sequence[int]) -> list[int]:
    """Share out a text's bytes among tokens that end at the characters `ends`. A space goes to the next."""
    return [len(text[start:end].encode()) for start, end in zip([0, *ends], ends, strict=False)]
