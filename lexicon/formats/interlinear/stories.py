"""What every reader of interlinear text returns."""

from dataclasses import dataclass, field

from lexicon.documents.interlinear import Story
from lexicon.formats.items import Skip

ROLES = {
    "text": "The sentence",
    "translation": "Its translation",
    "words": "Words",
    "word-gloss": "Word glosses",
    "morphemes": "Morphemes",
    "gloss": "Morpheme glosses",
    "pos": "Parts of speech",
    "speaker": "The speaker",
    "note": "A note",
    "other": "Keep as another tier",
}


@dataclass(frozen=True)
class Tier:
    """An ELAN tier or a Toolbox marker, and what it is taken for. People override it as `ROLE[:TAG]`."""

    marker: str
    target: str
    lang: str
    count: int
    sample: str


@dataclass
class Stories:
    """Every sentence of the file is a phrase of a story, or in `skipped`."""

    stories: list[Story] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    misaligned: list[Skip] = field(default_factory=list)
    """Sentences that were read, but whose lines stand as they came in `items`, and not under their words."""
    tiers: list[Tier] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
