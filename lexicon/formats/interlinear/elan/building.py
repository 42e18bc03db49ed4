"""A phrase as a tree of annotations: the one that it came with, changed where it has been edited."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lexicon.documents.interlinear import Item, Morph, Phrase, Word
from lexicon.formats.interlinear import lines
from lexicon.formats.interlinear.elan import fields, model
from lexicon.formats.interlinear.elan.fields import Value
from lexicon.formats.interlinear.elan.layout import Layout
from lexicon.formats.interlinear.elan.model import Annotation, kept
from lexicon.formats.interlinear.spacing import spaced
from workbench.errors import Refusal


@dataclass
class Builder:
    layout: Layout
    gloss: str

    def load(self, row: list[Any]) -> Annotation | None:
        """Nothing, if it came from a file with other tiers."""
        annotation = Annotation.load(row)
        return annotation if all(one.tier in self.layout.tiers for one in annotation.tree()) else None

    def phrase(self, phrase: Phrase, anchor: Annotation, beside: list[Annotation]) -> None:
        tier = self.layout.tiers[anchor.tier]
        implied = not self.layout.find(tier, model.TEXT) and phrase.text == spaced(phrase.words)
        lined, enough = self._lines([anchor, *beside], phrase.text, phrase.words, phrase.items, whole=True)
        said = (
            self.layout.tiers[name].field for name in fields.by_tier([anchor, *beside], self.layout.tiers)
        )
        named = phrase.speaker != tier.speaker or model.SPEAKER in said
        values = [
            Value(model.TEXT, "", "" if implied else phrase.text),
            Value(model.ID, "", "" if phrase.id == anchor.id else phrase.id),
            Value(model.SPEAKER, "", phrase.speaker if named else ""),
            *(Value(model.TRANSLATION, lang, text) for lang, text in phrase.translations.items()),
            *lined,
        ]
        self._fill(anchor, [anchor, *beside], values, phrase.items)
        if enough:
            return
        morphs = [morph for word in phrase.words for morph in word.morphs]
        if self.layout.find(tier, model.MORPHEMES) and fields.grouped(morphs, phrase.text) == phrase.words:
            self._morphs(anchor, morphs)
            return
        for word, annotation in zip(
            phrase.words, self._units(anchor, model.WORDS, phrase.words), strict=True
        ):
            lined, enough = self._lines(
                annotation.children, word.form, [Word(word.form, word.morphs)], word.items, whole=False
            )
            values = [
                Value(model.GLOSS, self.gloss, word.gloss),
                Value(model.POS, "", word.pos),
                Value(model.GUESS, "", "guess" if word.guess else ""),
            ]
            self._fill(annotation, annotation.children, values + lined, word.items)
            if not enough:
                self._morphs(annotation, word.morphs)

    def _morphs(self, parent: Annotation, morphs: list[Morph]) -> None:
        for morph, annotation in zip(morphs, self._units(parent, model.MORPHEMES, morphs), strict=True):
            values = [
                Value(model.GLOSS, self.gloss, morph.gloss),
                Value(model.POS, "", morph.pos),
                Value(model.ENTRY, "", morph.entry),
                Value(model.SENSE, "", morph.sense),
            ]
            self._fill(annotation, annotation.children, values, morph.items)

    def _lines(
        self, trees: list[Annotation], text: str, words: list[Word], items: list[Item], *, whole: bool
    ) -> tuple[list[Value], bool]:
        """Where morphemes and glosses came as a line each: those lines now, and whether they suffice."""
        old: dict[str, str] = {}
        for name, annotations in fields.by_tier(trees, self.layout.tiers).items():
            field, lang, said = fields.value_of(self.layout.tiers[name], annotations)
            is_line = field == model.MORPHEME_LINE or (field, lang) == (model.GLOSS_LINE, self.gloss)
            if is_line and said and not any(item.name == name for item in items):
                old.setdefault(field, said)
        if not old:
            return [], False
        sure = [lines.confirmed(word) for word in words]
        options = [
            (old.get(model.MORPHEME_LINE, ""), old.get(model.GLOSS_LINE, "")),
            (
                " ".join(word.segments for word in sure),
                " ".join(lines.leipzig(word) or "???" for word in sure),
            ),
        ]
        for segments, glosses in options:
            values = [Value(model.MORPHEME_LINE, "", segments), Value(model.GLOSS_LINE, self.gloss, glosses)]
            with suppress(Refusal):
                again = (
                    fields.aligned(text, segments, glosses)
                    if whole
                    else [Word(text, lines.morphs_of(segments or text, glosses))]
                )
                if again == words:
                    return values, True
        return values, False

    def _units(self, top: Annotation, field: str, parts: Sequence[Word | Morph]) -> list[Annotation]:
        if not parts:
            return []
        layout, above = self.layout, self.layout.tiers[top.tier]
        first = kept(parts[0])
        own = (one for one in layout.level(above) if first and (one.name, one.field) == (first[1][0], field))
        tier = next(own, None) or layout.find(above, field) or layout.create(above, field)
        parent = layout.reach(top, layout.tiers[tier.parent])
        parents = {one.id: one for one in top.tree() if one.tier == tier.parent}
        cleared, annotations = set(), []
        for part in parts:
            under, row = kept(part) or (None, None)
            annotation = layout.adopt((row and self.load(row)) or Annotation(tier.name), tier)
            if annotation.value.strip() != part.form:
                annotation.say(part.form)
            parent = parents.get(under, parent) if under else parent
            if id(parent) not in cleared:
                cleared.add(id(parent))
                parent.children = [child for child in parent.children if child.tier != tier.name]
            parent.children.append(annotation)
            annotations.append(annotation)
        return annotations

    def _fill(self, top: Annotation, trees: list[Annotation], values: list[Value], items: list[Item]) -> None:
        layout = self.layout
        wanted = [value for value in values if value.text]
        wanted += [Value(item.name, item.lang, item.text) for item in items if item.text]
        old, taken = fields.by_tier(trees, layout.tiers), set()
        for name, annotations in old.items():
            said = fields.value_of(layout.tiers[name], annotations)
            if not said.text:
                continue
            same = (said, said._replace(field=name), said._replace(lang="") if said.field in _ANY else said)
            if match := next((value for value in same if value in wanted), None):
                wanted.remove(match)
                taken.add(name)
            else:
                for annotation in annotations:
                    annotation.say("")
        above = layout.tiers[top.tier]
        for field, lang, text in wanted:
            free = (layout.tiers[name] for name in old if name not in taken)
            tier = (
                next(
                    (one for one in free if (one.field, one.lang) == (field, lang) or one.name == field), None
                )
                or layout.find(above, field, None if field in _ANY else lang, taken)
                or layout.create(above, field, lang)
            )
            taken.add(tier.name)
            (old[tier.name][0] if tier.name in old else layout.reach(top, tier)).say(text)


_ANY = (model.TEXT, model.POS, model.SPEAKER, model.MORPHEME_LINE)
"""Fields that are read whatever their tier's language."""
