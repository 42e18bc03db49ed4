"""Confirming words as an editor chose or typed them, with their links into the dictionary."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
from django.db import transaction
from msgspec.structs import replace

from lexicon.documents.interlinear import Morph, Word
from lexicon.formats.interlinear.lines import morphs_of
from lexicon.interlinear import choices, reach
from lexicon.interlinear.senses import Senses
from lexicon.texts import editing
from lexicon.texts.models import Line
from workbench.errors import Refusal
from workbench.projects.models import Person
from workbench.projects.roles import Permission
from workbench.writing.text import typed

LONGEST = 500


class Analysis(msgspec.Struct):
    """The boxes of one word. With all of them empty, it has no analysis."""

    index: Annotated[int, msgspec.Meta(ge=0)]
    segments: str = ""
    glosses: str = ""
    gloss: str = ""
    pos: str = ""
    morphs: list[Morph] | None = None
    """Of the suggestion that the boxes were filled from."""
    links: dict[int, str] = {}
    """What was chosen from the menus of its morphemes."""


@transaction.atomic
def confirm(line: Line, analyses: Sequence[Analysis], *, version: int, by: Person) -> Line:
    by.require(Permission.CURATE)
    seen = editing.seen_words(line, version)
    words = {analysis.index: word_of(seen, analysis) for analysis in analyses}
    senses = Senses(
        by, reach.pair(line.document), [morph for word in words.values() for morph in word.morphs]
    )
    for analysis in analyses:
        word = words[analysis.index]
        word.morphs = [
            senses.link(m, analysis.links.get(n), line.visibility) for n, m in enumerate(word.morphs)
        ]
    return editing.analyse(line, words, version=version, by=by)


def word_of(seen: list[Word], analysis: Analysis) -> Word:
    if analysis.index >= len(seen):
        raise Refusal("That word is no longer in the sentence: open the text again.")
    boxes = analysis.segments, analysis.glosses, analysis.gloss, analysis.pos
    if max(map(len, boxes)) > LONGEST:
        raise Refusal(f"A word's morphemes or glosses can have up to {LONGEST} characters: shorten them.")
    segments, glosses, gloss, pos = map(typed, boxes)
    old = seen[analysis.index]
    word = replace(old, gloss=gloss, pos=pos, guess=False)
    if analysis.morphs is not None:
        word.morphs = [
            Morph(typed(m.form), typed(m.gloss), typed(m.pos), typed(m.entry), typed(m.sense))
            for m in analysis.morphs
        ]
    # A file's gloss can hold a hyphen, so boxes that were left as they were are not read again.
    if not (segments or glosses):
        word.morphs = []
    elif (segments, glosses) != (word.segments, choices.morph_glosses(word)):
        chosen = {(morph.bare, morph.gloss): morph for morph in word.morphs}
        fresh = morphs_of(segments or old.form, glosses)
        word.morphs = [replace(chosen.get((m.bare, m.gloss), m), form=m.form) for m in fresh]
    earlier = old.morphs.copy()
    word.morphs = [_with_tiers(morph, earlier, old.guess) for morph in word.morphs]
    return word


def _with_tiers(morph: Morph, earlier: list[Morph], guessed: bool) -> Morph:
    """A morpheme that stays keeps its further tiers, unless they were of a guess that has proved wrong."""
    old = next((each for each in earlier if each.bare == morph.bare), None)
    if old is None or (guessed and old.gloss != morph.gloss):
        return morph
    earlier.remove(old)
    link = old if old.gloss == morph.gloss and not morph.entry else morph
    return replace(
        old, form=morph.form, gloss=morph.gloss, pos=morph.pos or old.pos, entry=link.entry, sense=link.sense
    )
