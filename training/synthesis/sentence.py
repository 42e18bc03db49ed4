"""The record that synthesis takes and gives."""

from dataclasses import dataclass
from typing import Self

from training.spec.rows import LabelledRow


@dataclass(frozen=True)
class Sentence:
    """Tokens with a label each, or a whole text as one token with one label. None is a label unknown."""

    tokens: list[str]
    labels: list[str | None]

    @classmethod
    def of(cls, row: LabelledRow) -> Self:
        return cls([row.text] if row.task == "classify" else row.tokens, list(row.labels))
