"""Merging what a file now says of a sentence with what has been done to it here."""

from collections.abc import Sequence
from typing import Any

from lexicon.documents import interlinear
from lexicon.documents.interlinear import Phrase

LINKS = ("entry", "sense")
Json = Any


def merge(base: Phrase, ours: Phrase, theirs: Phrase, seen: Sequence[Phrase] = ()) -> tuple[Phrase, bool]:
    """The merged phrase, and whether both sides changed one thing. Ours then stands.

    `seen` is how `base` and `ours` look in the file's format, so that what it cannot carry is no deletion.
    """
    merging = _Merging()
    sides = [interlinear.dump(phrase) for phrase in (base, ours, theirs)]
    merged = merging.phrase(sides[0], sides[1], sides[2], [sides[0], *map(interlinear.dump, seen)])
    return interlinear.load(merged), merging.clashed


def _forms(parts: Json) -> list[str]:
    return [part["form"] for part in parts or ()]


def _at(values: list[Json], key: str | int) -> list[Json]:
    return [value[key] if isinstance(key, int) else (value or {}).get(key) for value in values]


def _analysis(word: Json) -> Json:
    morphs = [(morph["form"], morph.get("gloss")) for morph in word.get("morphs", ())]
    return morphs, word.get("gloss"), word.get("guess")


class _Merging:
    clashed = False

    def value(self, base: Json, ours: Json, theirs: Json, seen: list[Json]) -> Json:
        if theirs == ours or theirs in seen:
            return ours
        self.clashed |= ours != base
        return theirs if ours == base else ours

    def fields(self, base: Json, ours: Json, theirs: Json, seen: list[Json], **decided: Json) -> Json:
        merged = {}
        for key in {**(ours or {}), **(theirs or {})}.keys() - decided.keys():
            how = self.fields if key in ("translations", "kept") else self.value
            was, mine, given, *views = _at([base, ours, theirs, *seen], key)
            merged[key] = how(was, mine, given, views)
        return {key: value for key, value in (merged | decided).items() if value not in (None, {})}

    def phrase(self, base: Json, ours: Json, theirs: Json, seen: list[Json]) -> Json:
        was, mine, given, *views = _at([base, ours, theirs, *seen], "words")
        text_was, text_mine, text_given, *texts = _at([base, ours, theirs, *seen], "text")
        retyped = text_given not in (text_mine, *texts)
        if mine and _forms(mine) == _forms(given):
            words = self.each(self.word, was, mine, given, views)
        elif not retyped and (not given or given in views):
            words = mine
        elif _forms(mine) == _forms(was) and text_mine == text_was and self._untouched(was, mine):
            words = given
        else:  # A text and its words go together.
            self.clashed = True
            return self.fields(base, ours, theirs, seen, text=text_mine, words=mine)
        return self.fields(base, ours, theirs, seen, words=words)

    def each(self, how: Any, base: Json, ours: Json, theirs: Json, seen: list[Json]) -> Json:
        """For lists of the same words or morphemes. Where the base had others, ours are all new."""
        forms = _forms(ours)
        if _forms(base) != forms:
            base = [{"form": form} for form in forms]
        seen = [view for view in seen if _forms(view) == forms]
        return [how(base[n], ours[n], theirs[n], _at(seen, n)) for n in range(len(forms))]

    def word(self, base: Json, ours: Json, theirs: Json, seen: list[Json]) -> Json:
        if _says_less(theirs, ours):
            return ours
        was, mine, given = map(_analysis, (base, ours, theirs))
        standing = {key: ours.get(key) for key in ("morphs", "gloss", "guess")}
        if given != mine and given not in map(_analysis, seen):
            if mine == was:
                standing = {key: theirs.get(key) for key in standing}
            else:
                self.clashed = True
        if standing["morphs"] and _forms(standing["morphs"]) == _forms(ours.get("morphs")) == _forms(
            theirs.get("morphs")
        ):
            glosses = _at(standing["morphs"], "gloss")
            was_, mine_, given_, *views = _at([base, ours, theirs, *seen], "morphs")
            standing["morphs"] = self.each(self.morph, was_, mine_, given_, views)
            for morph, gloss, old in zip(standing["morphs"], glosses, mine_, strict=True):
                morph["gloss"] = gloss or ""
                if gloss == old.get("gloss"):
                    morph.update({key: old[key] for key in LINKS if key in old})
        return self.fields(base, ours, theirs, seen, **standing)

    def morph(self, base: Json, ours: Json, theirs: Json, seen: list[Json]) -> Json:
        return self.fields(base, ours, theirs, seen, gloss=None, entry=None, sense=None)

    @staticmethod
    def _untouched(base: Json, ours: Json) -> bool:
        return list(map(_analysis, base or ())) == list(map(_analysis, ours or ()))


def _says_less(theirs: Json, ours: Json) -> bool:
    """A guess, or a copy with no glosses or no morphemes, does not undo what a person has confirmed."""
    given, mine = interlinear.load({"text": "", "words": [theirs, ours]}).words
    unsegmented = not given.morphs and bool(mine.morphs) and given.glosses == mine.glosses
    return mine.is_confirmed and (given.guess or not given.glosses or unsegmented)
