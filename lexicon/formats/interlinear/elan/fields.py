"""What the annotations of a phrase, word or morpheme say. Writing asks too, to see what has been edited."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from lexicon.documents.interlinear import BOUNDARIES, Morph, Word
from lexicon.formats.interlinear import lines
from lexicon.formats.interlinear.elan import model
from lexicon.formats.interlinear.elan.model import Annotation, Tier
from lexicon.formats.interlinear.flextext.mapping import NOTHING
from workbench.errors import Refusal


class Value(NamedTuple):
    field: str
    lang: str
    text: str


def by_tier(trees: Iterable[Annotation], tiers: dict[str, Tier]) -> dict[str, list[Annotation]]:
    """The annotations of these trees, down to the next words or morphemes."""
    found: dict[str, list[Annotation]] = {}
    queue = list(trees)
    for annotation in queue:
        if not tiers[annotation.tier].is_unit:
            found.setdefault(annotation.tier, []).append(annotation)
            queue += annotation.children
    return found


def value_of(tier: Tier, annotations: list[Annotation]) -> Value:
    text = " ".join(filter(None, [annotation.value.strip() for annotation in annotations]))
    if (tier.field, tier.role) == (model.GLOSS, "gloss"):
        text = text.strip(BOUNDARIES) or text
    return Value(tier.field, tier.lang, "" if text in NOTHING and tier.field != model.TEXT else text)


def is_punctuation(word: Word) -> bool:
    return bool(word.form) and not word.glosses and lines.is_punctuation(word.form)


def aligned(text: str, segments: str, glosses: str) -> list[Word]:
    """The words of a sentence whose morphemes and glosses are each one line, or a `Refusal`."""
    cut, meanings = (segments or text).split(), glosses.split()
    if glosses and len(cut) != len(meanings):
        cut = [token for token in cut if not lines.is_punctuation(token)]
    if glosses and len(cut) != len(meanings):
        raise Refusal(f"it has {lines.counted(len(cut), 'word')} and {lines.counted(len(meanings), 'gloss')}")
    morphs = list(map(lines.morphs_of, cut, meanings or [""] * len(cut)))
    return _worded(morphs, text)


def grouped(morphs: list[Morph], text: str) -> list[Word]:
    """The words of a sentence that is cut straight into morphemes, by the signs on its affixes."""
    groups: list[list[Morph]] = []
    for morph in morphs:
        if groups and (
            morph.form.startswith(tuple(BOUNDARIES)) or groups[-1][-1].form.endswith(tuple(BOUNDARIES))
        ):
            groups[-1].append(morph)
        else:
            groups.append([morph])
    return _worded(groups, text)


def _worded(groups: list[list[Morph]], text: str) -> list[Word]:
    forms = lines.forms_of(text, [[morph.bare for morph in group] for group in groups])
    words = list(map(Word, forms, groups))
    for word in words:
        word.punctuation = is_punctuation(word)
    return words


def outline(words: list[Word]) -> int:
    """A number that changes when words or morphemes are added, removed or moved."""
    parts: list[Word | Morph] = [*words, *(morph for word in words for morph in word.morphs)]
    return zlib.crc32(" ".join(own[1][1] if (own := model.kept(part)) else "+" for part in parts).encode())
