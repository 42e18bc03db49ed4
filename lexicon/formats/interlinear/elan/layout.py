"""The tiers of a file that is being written: those that it came with, and more as they are needed."""

from collections.abc import Container
from itertools import count

from lexicon.formats.interlinear.elan import model
from lexicon.formats.interlinear.elan.model import Annotation, Tier
from lexicon.formats.xml.nodes import legal

_NEW = {
    model.TEXT: ("tx", "text"),
    model.TRANSLATION: ("ft", "translation"),
    model.WORDS: ("word", "words"),
    model.MORPHEMES: ("morph", "morphemes"),
    model.POS: ("pos", "pos"),
    model.GLOSS: ("gloss", "gloss"),
    "note": ("note", "note"),
}


class Layout:
    def __init__(self, tiers: list[Tier]) -> None:
        self.tiers = {tier.name: tier for tier in tiers}
        self._levels: dict[str, list[Tier]] = {}

    def level(self, top: Tier) -> list[Tier]:
        """A tier and those below it, as far as the next words or morphemes."""
        if top.name not in self._levels:
            found = self._levels[top.name] = [top]
            for tier in found:
                if tier is top or not tier.is_unit:
                    found += [other for other in self.tiers.values() if other.parent == tier.name]
        return self._levels[top.name]

    def find(self, top: Tier, field: str, lang: str | None = None, taken: Container[str] = ()) -> Tier | None:
        for tier in self.level(top):
            if tier.field == field and lang in (None, tier.lang) and tier.name not in taken:
                return tier
        return None

    def create(self, top: Tier, field: str, lang: str = "") -> Tier:
        name, role = _NEW.get(field, (field.removeprefix("@"), "other"))
        kind = model.SUBDIVISION if field in (model.WORDS, model.MORPHEMES) else model.ASSOCIATION
        prefix = _NEW[top.field][0] if top.is_unit and kind == model.ASSOCIATION else ""
        if role == "gloss" and top.field != model.MORPHEMES:
            role = "word-gloss" if top.is_unit else "other"
        name = "-".join(filter(None, (prefix, name, lang)))
        return self._add(Tier(name, top.name, kind, {}, top.speaker, role, field, lang))

    def family(self, speaker: str, like: Tier | None) -> Tier:
        """A new top-level tier for phrases."""
        if like is None:
            return self._add(Tier("tx", speaker=speaker, role="text", field=model.TEXT, anchor=True))
        return self._add(Tier(like.base, "", "", {}, speaker, like.role, like.field, like.lang, anchor=True))

    def adopt(self, annotation: Annotation, tier: Tier) -> Annotation:
        """Move an annotation to this tier, and those below it to the like tiers below that."""
        annotation.tier = tier.name
        annotation.span = (annotation.span or [None, None]) if tier.aligned else None
        for child in annotation.children:
            self.adopt(child, self._like(self.tiers[child.tier], tier))
        return annotation

    def reach(self, top: Annotation, tier: Tier) -> Annotation:
        """The first annotation of a tier in this tree, which is made if there is none."""
        if tier.name == top.tier:
            return top
        parent = self.reach(top, self.tiers[tier.parent])
        found = next((child for child in parent.children if child.tier == tier.name), None)
        if found is None:
            parent.children.append(found := Annotation(tier.name, span=parent.span if tier.aligned else None))
        return found

    def _like(self, old: Tier, parent: Tier) -> Tier:
        if old.parent == parent.name:
            return old
        kind = old.kind if parent.aligned or not old.aligned else model.SUBDIVISION
        for tier in self.level(parent):
            if (tier.parent, tier.base, tier.kind, tier.field) == (parent.name, old.base, kind, old.field):
                return tier
        attributes = dict(old.attributes) if kind == old.kind else {}
        return self._add(
            Tier(old.base, parent.name, kind, attributes, parent.speaker, old.role, old.field, old.lang)
        )

    def _add(self, tier: Tier) -> Tier:
        suffix = f"@{tier.speaker}" if tier.speaker else ""
        base = tier.name.replace("@", "-")
        names = (legal(f"{base}{f'-{number}' if number > 1 else ''}{suffix}") for number in count(1))
        tier.name = next(name for name in names if name not in self.tiers)
        tier.attributes.pop("PARTICIPANT", None)
        if tier.speaker:
            tier.attributes["PARTICIPANT"] = tier.speaker
        self.tiers[tier.name] = tier
        self._levels.clear()
        return tier
