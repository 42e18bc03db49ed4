"""The record that synthesis takes and gives."""

from dataclasses import dataclass, field
from typing import Self

from training.spec.rows import LabelledRow

Label = str | dict[str, float] | None
"""One label, a probability for each of several, or None where it is unknown."""


def likeliest(label: Label) -> str:
    """Empty where the label is unknown."""
    return max(label, key=label.__getitem__) if isinstance(label, dict) else label or ""


@dataclass(frozen=True)
class Sentence:
    """Tokens with a label each, or a whole text as one token with one label."""

    tokens: list[str]
    labels: list[Label]
    source: str = field(default="", compare=False)
    """The sentence that it was made from, if any, to show in a preview."""

    @classmethod
    def of(cls, row: LabelledRow) -> Self:
        return cls([row.text] if row.task == "classify" else row.tokens, list(row.labels))
