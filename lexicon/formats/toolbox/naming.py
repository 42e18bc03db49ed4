"""The markers of a file being written. Each has one meaning in it, whatever the imports made of it."""

import re
from collections.abc import Iterable, Sequence

from lexicon.documents.parts import Field, Key, Part
from lexicon.formats.entries import Publication
from lexicon.formats.items import Options
from lexicon.formats.toolbox import layout
from lexicon.formats.toolbox.lines import Line, Scan, unwrap
from lexicon.formats.toolbox.mapping import plan
from lexicon.formats.toolbox.markers import COPY, STAMP, look_up, standard
from lexicon.formats.toolbox.targets import ASIDES, HEADS, MEANINGS, SMALL_PARTS, Rule


class Names:
    def __init__(self, publication: Publication, entries: Iterable[Part]) -> None:
        self.options = Options("dictionary", next(iter(publication.own), "und"), publication.glossed_in)
        headers = [header for header in reversed(publication.headers) if header]
        self.rules: dict[str, Rule] = {}
        for header in headers:
            for marker, *rule in header["markers"]:
                self.rules.setdefault(marker, Rule(*rule))
        used = dict.fromkeys(
            (slot.name, "")
            for entry in entries
            for part in entry.walk()
            for slot in layout.slots_of(part)
            if slot.sign in layout.MARKED
        )
        guessed = plan(Scan("", [], list(used) or [("lx", "")], []), self.options)
        for marker, guess in guessed.rules.items():
            self.rules.setdefault(marker, guess)
        self.record: str = headers[0]["record"] if headers else guessed.record
        self.retired = {self.record, *(header["record"] for header in headers)}
        """No line inside a record has one of these."""
        self._found: dict[tuple[str, Key], str] = {}

    def opener(self, kind: str) -> str:
        """The marker that a part of this kind starts with."""
        if kind == "entry":
            return self.record
        return self.of_target(kind, "und" if kind == "etymology" else self.options.language)

    def of_target(self, target: str, lang: str = "") -> str:
        found = (marker for marker, rule in self.rules.items() if rule.target == target)
        return next(found, "") or self._coin(Rule(target, lang))

    def lines(self, field: Field, kind: str, own: Sequence[str]) -> list[Line]:
        """A field's line, after one for its type if it needs that. `own` has the part's markers."""
        kept, text = layout.kept_of(field), unwrap(field.text)
        if field.name == "relation" and field.type and kind not in SMALL_PARTS and not field.lang:
            paired = isinstance(kept, str) and self.rules.get(kept) == Rule("relation-value")
            usual = standard("relation", "", field.type)[0].isalpha()
            if paired or not (usual or self._existing(kind, field.key)):
                function = self.of_target("relation-type"), unwrap(field.type)
                return [function, (str(kept) if paired else self.of_target("relation-value"), text)]
        for marker in (kept, *own):
            if isinstance(marker, str) and self._fits(marker, kind, field.key, stray=True):
                return [(marker, text)]
        if (kind, field.key) not in self._found:
            self._found[kind, field.key] = self._existing(kind, field.key) or self._new(kind, field)
        return [(self._found[kind, field.key], text)]

    def _existing(self, kind: str, key: Key) -> str:
        fitting = [marker for marker in self.rules if self._fits(marker, kind, key)]
        return min(fitting, key=lambda marker: self.rules[marker].target == "relation-value", default="")

    def _fits(self, marker: str, kind: str, key: Key, stray: bool = False) -> bool:
        """`stray` admits a marker that the part was read with, away from its usual home."""
        rule = self.rules.get(marker)
        if stray and rule and rule.target == "homograph" and key == ("other", marker, ""):
            return True
        if rule is None or rule.key != key or marker in self.retired:
            return False
        if stray and MEANINGS[rule.target].home in SMALL_PARTS:
            if key[0] in ASIDES and kind not in SMALL_PARTS:
                return True
            if (rule.target, kind) == ("recording", "example"):
                return True
        return _houses(rule.target, kind)

    def _new(self, kind: str, field: Field) -> str:
        targets = [name for name in MEANINGS if _houses(name, kind) and name != "relation-type"]
        if field.type != "reference" and "example-reference" in targets:
            targets.remove("example-reference")
        for name, its_type in ((field.name, field.type), ("other", field.type or field.name)):
            for target in targets:
                if MEANINGS[target].field == name:
                    return self._coin(Rule(target, field.lang, unwrap(its_type)))
        raise ValueError(f"{kind} is not a kind of part")

    def _coin(self, rule: Rule) -> str:
        side = {self.options.language: "v", "en": "e", "und": "u"}.get(rule.lang, rule.lang and "other")
        stem, exact = standard(rule.target, side, rule.type)
        stem = re.sub(r"[^\w.-]+", "-", stem).strip("_-")[:40] or "z"
        if MEANINGS[rule.target].field == "other" and rule.type:
            known = look_up(stem)[0]
            if known and known.target != "other" and not known.target.endswith("-other"):
                stem = "z" + stem
        suffix = "_" + re.sub(r"[^\w-]", "-", rule.lang) if rule.lang else ""
        marker = stem if exact and stem not in self.rules else stem + suffix
        number = 1
        while marker in self.rules or marker in (STAMP, COPY):
            number += 1
            marker = f"{stem}{number}{suffix}"
        named = MEANINGS[rule.target].field == "other" and not rule.type
        self.rules[marker] = rule._replace(type=marker) if named else rule
        return marker


def _houses(target: str, kind: str) -> bool:
    home = MEANINGS[target].home
    if kind in HEADS:
        return home in ("entry", "")
    return home == kind or (kind, home) == ("sense", "")
