"""Bits per byte: a model's loss in a unit that does not depend on how text is split."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Surprise:
    """The summed loss of the part of a text that was asked about, and its UTF-8 bytes."""

    nats: float
    bytes: int


def bits_per_byte(texts: Sequence[Surprise]) -> float:
    return sum(text.nats for text in texts) / math.log(2) / max(sum(text.bytes for text in texts), 1)
