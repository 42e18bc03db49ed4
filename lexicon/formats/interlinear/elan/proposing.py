"""A role for each tier, from where it stands, what it is called and what it holds."""

from lexicon.formats import languages
from lexicon.formats.interlinear.elan.document import Document
from lexicon.formats.interlinear.elan.hints import Clues
from lexicon.formats.interlinear.elan.model import ASSOCIATION, SUBDIVISION, Tier

_FORMS = ("", "text", "words", "morphemes", "sound")
"""The hints of tiers that may hold the language itself."""


def is_twin(document: Document, tier: Tier) -> bool:
    """Whether each of its annotations stands for the whole of its parent."""
    if tier.kind == ASSOCIATION or not tier.parent:
        return bool(tier.parent)
    pairs = document.annotations[tier.name]
    return len({id(parent) for _, parent in pairs}) == len(pairs) > 0 and all(
        parent and (tier.kind == SUBDIVISION or one.span == parent.span) for one, parent in pairs
    )


def anchor_of(document: Document, tier: Tier) -> Tier:
    while is_twin(document, tier):
        tier = document.tiers[tier.parent]
    return tier


class Proposal:
    def __init__(self, document: Document, clues: dict[str, Clues]) -> None:
        self.document, self.clues = document, clues
        self.roles: dict[str, str] = {}
        roots = [one for one in clues.values() if not one.tier.parent]
        spoken: list[Clues] = []
        for root in sorted(roots, key=lambda one: (-self._sureness(one), -one.count)):
            if self._is_speech(root, spoken):
                spoken.append(root)
                self._family(root)
            elif root.hint in ("translation", "note"):
                self.roles[root.tier.name] = root.hint

    def _under(self, top: Clues, stop: Clues | None = None, *, twins: bool = False) -> list[Clues]:
        """The tiers below one, the nearest first."""
        found = [top]
        for one in found:
            below = (self.clues[tier.name] for tier in self.document.below(one.tier))
            found += [
                child
                for child in below
                if child is not stop and (not twins or is_twin(self.document, child.tier))
            ]
        return found[1:]

    def _sureness(self, root: Clues) -> int:
        """How plainly a top-level tier and those below it are a transcription."""
        tree = [root, *self._under(root)]
        hints = {one.hint for one in tree if one.count}
        if any(one.forced == "text" for one in tree):
            return 4
        if root.hint in ("translation", "note", "gloss", "literal") or (root.forced and len(tree) == 1):
            return 3 if root.hint != "note" and self._words(root) and "text" in hints else 0
        if hints & {"words", "morphemes", "gloss", "translation"} - {root.hint} or self._words(root):
            return 3
        return 2 if "text" in hints else int(root.hint in _FORMS and not root.is_coded and root.count > 0)

    def _is_speech(self, root: Clues, spoken: list[Clues]) -> bool:
        sureness = self._sureness(root)
        if sureness in (0, 4) or not spoken:
            return sureness > 0
        others = [
            one for one in spoken if not root.tier.speaker or one.tier.speaker in ("", root.tier.speaker)
        ]
        if self._coincides(root, others):
            return False
        same_type = root.tier.attributes.get("LINGUISTIC_TYPE_REF") in {
            one.tier.attributes.get("LINGUISTIC_TYPE_REF") for one in spoken if not one.hint
        }
        return sureness > 1 or (not root.hint and (not others or (same_type and root.length > 1.5)))

    def _coincides(self, root: Clues, others: list[Clues]) -> bool:
        """Speakers take turns, so a tier that mostly fills the same seconds as another says more about it."""

        def moments(one: Clues) -> set[int]:
            spans = (
                self.document.when.get(id(pair[0]), (0, 0))
                for pair in self.document.annotations[one.tier.name]
            )
            return {
                at
                for start, end in spans
                for at in range(int(start // 100), int(min(end, start + 6e4) // 100))
            }

        own = moments(root)
        return any(len(own & moments(other)) > 0.7 * len(own) for other in others)

    def _words(self, root: Clues) -> Clues | None:
        """The highest tier that cuts sentences into words or morphemes."""

        def fits(one: Clues) -> bool:
            if one.tier.kind == ASSOCIATION or not one.values or one.hint not in _FORMS:
                return False
            if one.forced or one.flex or one.hint in ("words", "morphemes"):
                return one.hint in ("words", "morphemes")
            twin = is_twin(self.document, one.tier)
            return (
                one.length < 1.3 and not twin and (one.is_quoting or not (one.tier.aligned or one.is_coded))
            )

        found = [one for one in self._under(root) if fits(one)]
        inner = {below.tier.name for one in found for below in self._under(one)}
        tops = [one for one in found if one.tier.name not in inner]
        return max(
            tops, key=lambda one: (bool(one.forced), len(self._under(one)), one.hint == "words"), default=None
        )

    def _family(self, root: Clues) -> None:
        words, tree = self._words(root), [root, *self._under(root)]
        texts = [one for one in tree if one.hint == "text" and one.values and one is not words]
        forced = [one for one in tree if one.forced == "text"]
        start = (
            forced[0].tier
            if forced
            else self.document.tiers[words.tier.parent]
            if words
            else (texts or tree)[0].tier
        )
        anchor = self.clues[anchor_of(self.document, start).name]
        level = [anchor, *self._under(anchor, words, twins=True)]
        plain = [one for one in level if one.hint in _FORMS and one.values and not one.is_numbering]
        named = [one for one in level if one in texts]
        text = next(iter(forced or named or plain or ([] if words else level)), None)
        if text:
            self.roles[text.tier.name] = "text"
        self._sentence([one for one in self._under(anchor, words) if one is not text], level, lines=not words)
        if words:
            self._word(words)

    def _sentence(self, tiers: list[Clues], level: list[Clues], *, lines: bool) -> None:
        for one in tiers:
            if one.hint in ("translation", "note", "speaker"):
                self.roles[one.tier.name] = one.hint
        free = [one for one in tiers if one in level and one.values]
        gloss = next((one for one in free if one.hint in ("gloss", "") and one.has_abbreviations), None)
        if lines and gloss:
            self.roles[gloss.tier.name] = "gloss"
            cut = [
                one for one in free if one is not gloss and one.hint in _FORMS and one.signs > gloss.signs / 2
            ]
            if cut:
                self.roles[min(cut, key=lambda one: abs(one.signs - gloss.signs)).tier.name] = "morphemes"
        if not any(one.hint == "translation" and one.values for one in tiers):
            tags = level[0].options.gloss_languages or ("en",)
            for one in free:
                prose = one.length > 1.5 and not one.has_abbreviations and not one.resembles_parent
                legible = any(languages.written_in(" ".join(one.values), tag) for tag in tags)
                if prose and (
                    one.hint == "gloss" or (not one.hint and legible and one.count * 2 > level[0].count)
                ):
                    self.roles[one.tier.name] = "translation"
                    break

    def _word(self, words: Clues) -> None:
        def fits(one: Clues) -> bool:
            if one.tier.kind == ASSOCIATION or one.hint not in _FORMS or not one.values:
                return False
            return one.hint == "morphemes" or one.has_affixes or bool(self._under(one))

        cut = [one for one in self._under(words) if fits(one)]
        morphs = max(cut, key=lambda one: (bool(one.forced), one.hint == "morphemes"), default=None)
        if not morphs and words.forced != "words" and (words.hint == "morphemes" or words.has_affixes):
            self._morphs(words)
            return
        self.roles[words.tier.name] = "words"
        level = self._under(words, morphs)
        lines = (one for one in level if one.hint in ("morphemes", "") and one.resembles_parent and one.signs)
        line = None if morphs else next(lines, None)
        for one in level:
            if one is line:
                self.roles[one.tier.name] = "morphemes"
            elif one.hint in ("gloss", "translation") or (not one.hint and one.has_abbreviations):
                self.roles[one.tier.name] = "gloss" if line and one.signs else "word-gloss"
            elif one.hint in ("pos", "note"):
                self.roles[one.tier.name] = one.hint
        if morphs:
            self._morphs(morphs)

    def _morphs(self, morphs: Clues) -> None:
        self.roles[morphs.tier.name] = "morphemes"
        level = self._under(morphs)
        glosses = [one for one in level if one.hint in ("gloss", "translation")]
        unnamed = [one for one in level if not one.hint and not one.resembles_parent]
        self.roles |= {one.tier.name: "gloss" for one in glosses or unnamed[:1]}
        self.roles |= {one.tier.name: one.hint for one in level if one.hint in ("pos", "note")}
