"""A tree of annotations as a phrase. Each word and morpheme keeps its own branch."""

from dataclasses import dataclass

from lexicon.documents.interlinear import Item, Morph, Phrase, Word
from lexicon.formats.interlinear import lines
from lexicon.formats.interlinear.elan import fields, model
from lexicon.formats.interlinear.elan.model import FORMAT, Annotation, Tier
from lexicon.formats.interlinear.spacing import spaced
from workbench.errors import Refusal


class _Values:
    def __init__(self, trees: list[Annotation], tiers: dict[str, Tier]) -> None:
        found = fields.by_tier(trees, tiers)
        self.left = {
            name: value for name in found if (value := fields.value_of(tiers[name], found[name])).text
        }

    def take(self, field: str, lang: str | None = None) -> str:
        for name, value in self.left.items():
            if value.field == field and lang in (None, value.lang):
                return self.left.pop(name).text
        return ""

    def items(self) -> list[Item]:
        """A value that no field took goes by the name of its tier."""
        return [
            Item(name if value.field.startswith("@") else value.field, value.text, value.lang)
            for name, value in self.left.items()
        ]


@dataclass
class PhraseReader:
    tiers: dict[str, Tier]
    gloss: str
    fault: str = ""
    """Why the last phrase's lines do not align, if they do not."""

    def read(self, anchor: Annotation, beside: list[Annotation]) -> Phrase:
        """Takes the words out of the tree."""
        self.fault = ""
        values = _Values([anchor, *beside], self.tiers)
        text = values.take(model.TEXT)
        words = [self._word(*pair) for pair in self._cut(anchor, model.WORDS)]
        if not words:
            words = fields.grouped([self._morph(*pair) for pair in self._cut(anchor, model.MORPHEMES)], text)
        words = words or self._lined(values, text, whole=True)
        phrase = Phrase(
            text or spaced(words),
            id=values.take(model.ID) or anchor.id,
            words=words,
            speaker=values.take(model.SPEAKER) or self.tiers[anchor.tier].speaker,
        )
        for lang in dict.fromkeys(one.lang for one in values.left.values() if one.field == model.TRANSLATION):
            phrase.translations[lang] = values.take(model.TRANSLATION, lang)
        phrase.items = values.items()
        return phrase

    def _cut(self, parent: Annotation, field: str) -> list[tuple[Annotation, str]]:
        """Take out the words or morphemes, each with its parent's id. Blanks that await them stay."""
        units = [child for child in parent.children if self.tiers[child.tier].field == field]
        filled = next((unit.tier for unit in units if any(one.value.strip() for one in unit.tree())), None)
        if filled is not None:
            parent.children = [child for child in parent.children if child.tier != filled]
            return [(unit, parent.id) for unit in units if unit.tier == filled]
        between = (child for child in parent.children if not self.tiers[child.tier].is_unit)
        return [pair for child in between for pair in self._cut(child, field)]

    def _lined(self, values: _Values, text: str, *, whole: bool) -> list[Word]:
        before = values.left.copy()
        segments, glosses = values.take(model.MORPHEME_LINE), values.take(model.GLOSS_LINE, self.gloss)
        if not (segments or glosses):
            return []
        try:
            if whole:
                return fields.aligned(text, segments, glosses)
            return [Word(text, lines.morphs_of(segments or text, glosses))]
        except Refusal as refusal:
            values.left, self.fault = before, str(refusal).rstrip(".")
            return []

    def _word(self, annotation: Annotation, under: str) -> Word:
        values = _Values(annotation.children, self.tiers)
        word = Word(
            annotation.value.strip(), [self._morph(*pair) for pair in self._cut(annotation, model.MORPHEMES)]
        )
        if not word.morphs and (lined := self._lined(values, word.form, whole=False)):
            word.morphs = lined[0].morphs
        word.form = word.form or "".join(morph.bare for morph in word.morphs)
        word.gloss, word.pos = values.take(model.GLOSS, self.gloss), values.take(model.POS)
        word.guess, word.punctuation = bool(values.take(model.GUESS)), fields.is_punctuation(word)
        word.items, word.kept = values.items(), {FORMAT: [under, annotation.dump()]}
        return word

    def _morph(self, annotation: Annotation, under: str) -> Morph:
        values = _Values(annotation.children, self.tiers)
        return Morph(
            annotation.value.strip(),
            values.take(model.GLOSS, self.gloss),
            values.take(model.POS),
            values.take(model.ENTRY),
            values.take(model.SENSE),
            values.items(),
            {FORMAT: [under, annotation.dump()]},
        )
