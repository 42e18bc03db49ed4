"""The markers of one export. A text keeps those it came with, unless another has used them otherwise."""

import re
from itertools import chain, count

from lexicon.documents.interlinear import Item, Story
from lexicon.formats.interlinear.toolbox.rules import FORMAT, MORPH, WORD, Rule

_USUAL = {
    "story": "id",
    "title": "name",
    "recording": "ELANMediaURL",
    "sentence": "ref",
    "start": "ELANBegin",
    "end": "ELANEnd",
    "speaker": "ELANParticipant",
    "text": "trs",
    "words": "tx",
    "word-gloss": "wg",
    "morphemes": "mb",
    "gloss": "ge",
    "pos": "ps",
    "translation": "ft",
    "note": "nt",
}


class Markers:
    def __init__(self) -> None:
        self.rules: dict[str, Rule] = {}
        self.own: dict[str, str] = {}
        """For each marker of the present story's file, the one that it is written as."""
        self._markers: dict[Rule, str] = {}

    def begin(self, story: Story) -> None:
        self.own = {}
        for marker, *parts in (story.kept or {}).get(FORMAT, {}).get("markers", ()):
            rule = Rule(*parts)
            self.own[marker] = self._claim(marker, rule) if rule.target == "note" else self.of(rule, marker)

    def of(self, rule: Rule, wanted: str = "") -> str:
        # A file has one line of words and one of text, whatever their writing system or layout.
        key = Rule(rule.target) if rule.target in ("words", "text") else rule
        if key not in self._markers:
            usual = "wps" if rule[::2] == ("pos", WORD) else _USUAL.get(rule.target)
            name = wanted or usual or re.sub(r"[^\w-]+", "_", rule.name).strip("_") or "x"
            self._markers[key] = self._claim(name, rule)
        return self._markers[key]

    def of_item(self, item: Item, level: str = "") -> str:
        if level and item.name == "gloss" and item.lang:
            return self.of(Rule("gloss" if level == MORPH else "word-gloss", item.lang, level))
        if not level and item.name == "note":
            return self.of(Rule("note", item.lang))
        if not level and item.name in self.own and self.rules[self.own[item.name]].target != "other":
            return self.own[item.name]
        return self.of(Rule("other", item.lang, level, item.name))

    def _claim(self, name: str, rule: Rule) -> str:
        suffixes = chain(filter(None, [re.sub(r"[^\w-]", "", rule.lang)]), count(2))
        names = chain([name], (f"{name}_{suffix}" for suffix in suffixes))
        return next(marker for marker in names if self.rules.setdefault(marker, rule) == rule)
