"""Marking the words that contributors read, which are shown in their own language."""

from dataclasses import dataclass, field


def phrase(english: str) -> str:
    """Put a literal sentence in the catalogue of phrases. Blanks are written {name}."""
    return english


@dataclass(frozen=True)
class Said:
    """A phrase and what fills its blanks."""

    say: str
    values: dict[str, str | int] = field(default_factory=dict)
