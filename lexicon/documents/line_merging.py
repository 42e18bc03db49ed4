"""Merging what a file now says of a sentence with what has been done to it here."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

import regex

from lexicon.documents import interlinear
from lexicon.documents.interlinear import Phrase

LINKS = ("entry", "sense")
AROUND = regex.compile(r"^\p{P}+|\p{P}+$")
Json = Any


def merge(
    base: Phrase, ours: Phrase, theirs: Phrase, seen: Sequence[Phrase] = (), *, yielding: bool = False
) -> tuple[Phrase, bool]:
    """The merged phrase, and whether both sides changed one thing. Ours then stands, unless `yielding`.

    `seen` is how `base` and `ours` look in the file's format, so that what it cannot carry is no deletion.
    """
    merging = _Merging(yielding)
    sides = [interlinear.dump(phrase) for phrase in (base, ours, theirs)]
    merged = merging.phrase(sides[0], sides[1], sides[2], [sides[0], *map(interlinear.dump, seen)])
    return interlinear.load(merged), merging.clashed


def look_alike(one: Phrase, other: Phrase) -> bool:
    """Whether they differ at most in what a person is never shown, such as a file's numbering."""
    return _shown(interlinear.dump(one)) == _shown(interlinear.dump(other))


def _shown(part: Json) -> Json:
    if not isinstance(part, dict):
        return list(map(_shown, part or ()))
    return part | {key: _shown(part.get(key)) for key in ("words", "morphs")} | {"id": None, "kept": None}


def _forms(parts: Json) -> list[str]:
    return [part["form"] for part in parts or ()]


def _at(values: list[Json], key: str | int) -> list[Json]:
    return [value[key] if isinstance(key, int) else (value or {}).get(key) for value in values]


def _analysis(word: Json) -> Json:
    morphs = [(morph["form"], morph.get("gloss")) for morph in word.get("morphs", ())]
    return morphs, word.get("gloss"), word.get("guess")


def _spelt_as(ours: Json, words: Json) -> Json:
    """The same words with our punctuation, which formats cut off or leave on as they please."""
    mine, given = ([word for word in each or () if not word.get("punctuation")] for each in (ours, words))
    bare = [[AROUND.sub("", form) for form in _forms(each)] for each in (mine, given)]
    if not mine or bare[0] != bare[1] or _forms(ours) == _forms(words):
        return words
    rest = iter(given)
    return [word if word.get("punctuation") else next(rest) | {"form": word["form"]} for word in ours]


@dataclass
class _Merging:
    yielding: bool
    clashed: bool = False

    def takes_theirs(self, *, untouched: bool) -> bool:
        self.clashed |= not untouched
        return untouched or self.yielding

    def value(self, base: Json, ours: Json, theirs: Json, seen: list[Json]) -> Json:
        news = theirs != ours and theirs not in seen
        return theirs if news and self.takes_theirs(untouched=ours == base) else ours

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
        if not retyped:
            given, *views = (_spelt_as(mine, words) for words in (given, *views))
        if mine and _forms(mine) == _forms(given):
            return self.fields(base, ours, theirs, seen, words=self.each(self.word, was, mine, given, views))
        if not retyped and (not given or _shown(given) in map(_shown, views)):
            return self.fields(base, ours, theirs, seen, words=mine)

        # A text and its words go together.
        blocks = SequenceMatcher(None, _forms(mine), _forms(given), autojunk=False).get_matching_blocks()
        staying = {block.a + n: block.b + n for block in blocks for n in range(block.size)}
        going = [word for n, word in enumerate(mine or ()) if n not in staying]
        outdated = not retyped and text_given != text_mine and any(_forms(given) == _forms(v) for v in views)
        untouched = (
            (text_mine in (text_was, text_given) and not outdated)
            and all(_says_nothing(word) or (given and _is_among(word, was)) for word in going)
            and (not mine or not was or _forms(mine) == _forms(was))
        )
        if not self.takes_theirs(untouched=untouched):
            return self.fields(base, ours, theirs, seen, text=text_mine, words=mine)
        facing = [given[staying[n]] if n in staying else word for n, word in enumerate(mine or ())]
        merged, words = self.each(self.word, was, mine, facing, views), list(given or ())
        for old, new in staying.items():
            words[new] = merged[old]
        return self.fields(base, ours, theirs, seen, text=text_given, words=words)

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
        news = given != mine and given not in map(_analysis, seen)
        if news and self.takes_theirs(untouched=mine == was):
            standing = {key: theirs.get(key) for key in standing}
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


def _says_nothing(word: Json) -> bool:
    return not any(_analysis(word))


def _is_among(word: Json, words: Json) -> bool:
    return any((each["form"], _analysis(each)) == (word["form"], _analysis(word)) for each in words or ())


def _says_less(theirs: Json, ours: Json) -> bool:
    """A guess, or a copy with no glosses or no morphemes, does not undo what a person has confirmed."""
    given, mine = interlinear.load({"text": "", "words": [theirs, ours]}).words
    unsegmented = not given.morphs and bool(mine.morphs) and given.glosses == mine.glosses
    return mine.is_confirmed and (given.guess or not given.glosses or unsegmented)
