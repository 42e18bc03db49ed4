"""An ELAN file as trees of annotations, and what Kusanya keeps of it."""

from collections.abc import Iterator
from typing import Any

import msgspec

from lexicon.documents.interlinear import Item, Morph, Phrase, Story, Word

FORMAT = "elan"
ASSOCIATION, SUBDIVISION = "Symbolic_Association", "Symbolic_Subdivision"
TIME_SUBDIVISION, INCLUDED = "Time_Subdivision", "Included_In"

WORDS, MORPHEMES = "@words", "@morphemes"
"""The fields of tiers whose annotations are words and morphemes. Any other is a field of what is above it."""
TEXT, TRANSLATION, SPEAKER, POS = "@text", "@translation", "@speaker", "@pos"
MORPHEME_LINE, GLOSS_LINE = "@morpheme-line", "@gloss-line"
ID, GUESS, ENTRY, SENSE = "@id", "@guess", "@entry", "@sense"
GLOSS = "gloss"

Span = list[int | None]


class Annotation(msgspec.Struct, gc=False):
    tier: str
    id: str = ""
    value: str = ""
    span: Span | None = None
    """For an annotation that has time slots, their times."""
    attributes: dict[str, str] | None = None
    children: list["Annotation"] = []

    def tree(self) -> Iterator["Annotation"]:
        yield self
        for child in self.children:
            yield from child.tree()

    def say(self, value: str) -> None:
        """A link to a vocabulary's entry goes with the old value."""
        self.value = value
        self.attributes = {name: one for name, one in (self.attributes or {}).items() if name == "LANG_REF"}

    def dump(self) -> list[Any]:
        rest = [self.span, self.attributes, *(child.dump() for child in self.children)]
        return [self.tier, self.id, self.value, *(rest if any(rest) else ())]

    @classmethod
    def load(cls, row: list[Any]) -> "Annotation":
        annotation = cls(*row[:5])
        annotation.children = [cls.load(child) for child in row[5:]]
        return annotation


class Tier(msgspec.Struct, omit_defaults=True):
    name: str
    parent: str = ""
    kind: str = ""
    """Its constraint. A top-level tier has none."""
    attributes: dict[str, str] = {}
    speaker: str = ""
    role: str = "other"
    field: str = ""
    """One of the names above, or that of an `Item`."""
    lang: str = ""
    anchor: bool = False
    """Whether each of its annotations, with all below it, is a phrase."""

    @property
    def aligned(self) -> bool:
        return self.kind not in (ASSOCIATION, SUBDIVISION)

    @property
    def is_unit(self) -> bool:
        return self.field in (WORDS, MORPHEMES)

    @property
    def base(self) -> str:
        """Its name without its speaker's: `tx` for `tx@A`."""
        name = self.name.partition("@")[0]
        for mark in "_- " if self.speaker else "":
            name = name.removeprefix(self.speaker + mark).removesuffix(mark + self.speaker)
        return name or self.name


class Remarks(msgspec.Struct, omit_defaults=True):
    """What ELAN has no place for. An export carries it in the property `kusanya`, which ELAN preserves."""

    id: str | None = None
    title: str = ""
    language: str = ""
    gloss_language: str = ""
    items: list[Item] = []
    tiers: dict[str, tuple[str, str, str]] = {}
    """The role, field and language of each."""
    invented: dict[str, tuple[int | None, int | None]] = {}
    """By annotation, times that stand in for those that a phrase lacks."""
    fillers: list[str] = []
    """Empty annotations that close the gaps of phrases that were left out."""


def kept(part: Story | Phrase | Word | Morph) -> Any:
    return (part.kept or {}).get(FORMAT)
