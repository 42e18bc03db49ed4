"""A word's analysis in the small, hashable form that the glosser works on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import regex

from lexicon.documents.interlinear import BOUNDARIES, Word

PREFIX, STEM, SUFFIX = ROLES = range(3)
ZERO = "∅"
BOUNDARY = regex.compile(f"([{BOUNDARIES}])")


class Unit(NamedTuple):
    """A morpheme with one meaning. Its fields are the first of `Morph`'s."""

    form: str
    gloss: str = ""
    pos: str = ""
    entry: str = ""
    sense: str = ""

    @property
    def bare(self) -> str:
        return self.form.strip(BOUNDARIES) or self.form

    def signed(self, role: int) -> "Unit":
        """With the sign on the side that faces the stem."""
        bare = self.bare
        sign = self.form.replace(bare, "", 1)[:1] or "-"
        form = (bare + sign, bare, sign + bare)[role]
        return self if form == self.form else Unit(form, *self[1:])


class Reading(NamedTuple):
    units: tuple[Unit, ...]
    stem: int
    """Which of the units is the stem."""

    @property
    def glosses(self) -> tuple[str, ...]:
        return tuple([unit.gloss for unit in self.units])

    def role(self, index: int) -> int:
        return PREFIX if index < self.stem else STEM if index == self.stem else SUFFIX

    def with_stem(self, stem: Unit) -> "Reading":
        return Reading((*self.units[: self.stem], stem, *self.units[self.stem + 1 :]), self.stem)


def role_of(form: str) -> int:
    """By its signs. An infix counts as a suffix."""
    if form.strip(BOUNDARIES) in ("", form):
        return STEM
    return SUFFIX if form[0] in BOUNDARIES else PREFIX


def is_grammatical(gloss: str) -> bool:
    """Capitals name a category. A single one, such as the pronoun `I`, may not, but does no harm as one."""
    return gloss.isupper()


def is_segmented(word: Word) -> bool:
    return any(morph.gloss for morph in word.morphs)


def units_of(word: Word) -> tuple[Unit, ...]:
    """Of a confirmed word. Where only the whole is glossed, the forms are signs alone, to be filled in."""
    if is_segmented(word):
        return tuple([Unit(m.form, m.gloss, m.pos, m.entry, m.sense) for m in word.morphs])
    parts = BOUNDARY.split(word.gloss)
    if not all(parts):
        parts = [word.gloss]
    return tuple(map(Unit, ["", *parts[1::2]], parts[::2]))


def stem_of(units: Sequence[Unit], spread: Callable[[str], int]) -> int:
    """The morpheme found in the fewest words, since many files put a sign before all but the first."""
    free = [role_of(unit.form) == STEM for unit in units]
    if sum(free) == 1 and all(unit.entry for unit in units):
        return free.index(True)
    return min(
        range(len(units)),
        key=lambda at: (
            (spread(units[at].gloss) + 1) * (50 if is_grammatical(units[at].gloss) else 1) * (2 - free[at])
        ),
    )
