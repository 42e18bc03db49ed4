"""What a project already knows of how its language answers to another."""

from collections.abc import Sequence
from typing import NamedTuple


class Known(NamedTuple):
    words: Sequence[tuple[str, str]]
    """Headwords with their glosses. Either may be a phrase."""
    pairs: Sequence[tuple[str, str]] = ()
    """Accepted sentences with their translations."""
    letters: Sequence[str] = ()
    """The language's alphabet, by which its text is split into words."""
    gloss_elides: bool = True
    """Whether an apostrophe parts the other language's words, as in "l'eau", and is never a letter."""
