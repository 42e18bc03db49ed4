"""Proposing what each marker of a file is, from its name and from where its lines stand."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from lexicon.formats.interlinear import marked
from lexicon.formats.interlinear.marked import Field
from lexicon.formats.interlinear.stories import ROLES, Tier
from lexicon.formats.interlinear.toolbox import columns, names, rules
from lexicon.formats.interlinear.toolbox.columns import Row
from lexicon.formats.interlinear.toolbox.rules import LEVELS, MORPH, TRANSLATED, WORD, Rule
from lexicon.formats.items import Options
from lexicon.formats.languages import closest
from workbench.errors import Refusal

SAMPLE = 40
"""How many lines of a marker decide what it is."""
_REACH = 15
"""How far above a line the head of its bundle can be."""


class Plan:
    def __init__(
        self,
        fields: Sequence[Field],
        declared: Mapping[str, Rule],
        choices: Mapping[str, str],
        options: Options,
    ) -> None:
        self.fields, self.options = fields, options
        self.counts = Counter(field.marker for field in fields)
        self.order = {marker: index for index, marker in enumerate(self.counts)}
        self.filled: dict[str, list[int]] = defaultdict(list)
        for index, field in enumerate(fields):
            if field.raw:
                self.filled[field.marker].append(index)
        self.rules: dict[str, Rule] = {}
        self.notes: list[str] = []
        self.unplaced: list[str] = []
        self.rulers: Sequence[columns.Ruler] = columns.RULERS
        self.opener = ""
        """The marker that starts each sentence."""
        for given, choice in choices.items():
            self._choose(given.strip().removeprefix("\\"), choice, declared)
        for marker, rule in declared.items():
            if marker in self.counts and marker not in self.rules and not self._rival(rule):
                self.rules[marker] = rule

    def propose(self, name: str) -> None:
        if not self._first_of("text", "words", "morphemes"):
            text = min((self.order[m] for m in self._named("text", "morphemes")), default=len(self.order))
            marked.refuse_dictionary(list(self.counts)[:text], name)
        self._propose_frame()
        self._propose_baseline(name)
        for marker in self.unplaced:
            rule = self.rules[marker]
            level = self._level(marker) or (self._lowest() if rule.target == "pos" else "")
            self.rules[marker] = rule._replace(level=level)
        self._propose_annotations()
        self._propose_sentences()
        for marker in self._free():
            self.rules[marker] = Rule("other", "", self._level(marker), marker)
        self.rules = {marker: self.rules[marker] for marker in self.counts}
        words, morphemes = self.marker("words"), self.marker("morphemes")
        rows = self._rows(words, morphemes or self.marker("word-gloss"))
        rows += self._rows(morphemes, self.marker("gloss"))
        self.rulers = columns.likeliest_rulers([(above.raw, row.raw) for above, row in rows])

    def marker(self, target: str) -> str:
        return next((marker for marker, rule in self.rules.items() if rule.target == target), "")

    def tiers(self) -> list[Tier]:
        return [
            Tier(marker, rule.target, rule.lang, len(self.filled[marker]), self._sample(marker, 1)[:200])
            for marker, rule in self.rules.items()
            if rule.target in ROLES
        ]

    def _choose(self, marker: str, choice: str, declared: Mapping[str, Rule]) -> None:
        rule = rules.chosen(marker, choice)
        if marker not in self.counts:
            self.notes.append(f"The file has no marker \\{marker}, so the choice for it was not used.")
            return
        if rule.target in TRANSLATED and not rule.lang:
            rule = rule._replace(lang=self._assume(marker, rule.target) or "en")
        if rival := self._rival(rule):
            raise Refusal(
                f"\\{rival} and \\{marker} cannot both be read as {choice}: give one of them another "
                "language, or read it as other."
            )
        if marker in declared and declared[marker][:2] == rule[:2]:
            rule = declared[marker]
        elif rule.target in ("other", "pos"):
            rule = rule._replace(name=marker if rule.target == "other" else "")
            self.unplaced.append(marker)
        self.rules[marker] = rule

    def _rival(self, rule: Rule) -> str:
        """The marker that already fills the one place that this rule would."""
        if rule.target in ("note", "other"):
            return ""
        width = 2 if rule.target in TRANSLATED else 3 if rule.target == "pos" else 1
        return next((marker for marker, other in self.rules.items() if other[:width] == rule[:width]), "")

    def _take(self, marker: str, target: str, lang: str = "", level: str = "") -> bool:
        rule = Rule(target, lang, level or LEVELS.get(target, ""))
        if free := bool(marker) and marker not in self.rules and not self._rival(rule):
            self.rules[marker] = rule
        return free

    def _free(self) -> list[str]:
        return [marker for marker in self.counts if marker not in self.rules]

    def _named(self, *targets: str) -> list[str]:
        return [marker for marker in self._free() if names.target(marker) in targets]

    def _first_of(self, *targets: str) -> str:
        return next((m for m in self.counts if m in self.rules and self.rules[m].target in targets), "")

    def _fullest(self, markers: Sequence[str]) -> str:
        return max(markers, key=lambda marker: len(self.filled[marker]), default="")

    def _lowest(self) -> str:
        return MORPH if self.marker("morphemes") else WORD

    def _propose_frame(self) -> None:
        for target in ("sentence", "start", "end", "recording", "speaker"):
            self._take(self._fullest(self._named(target)), target)
        body = self._first_of("sentence", "text", "words") or next(iter(self._named("text", "words")), "")
        for target in ("story", "title"):
            for marker in self._named(target):
                # Some corpora number every sentence, or every morpheme, in \id.
                if (
                    not body
                    or self.order[marker] < self.order[body]
                    or self.counts[marker] * 2 < self.counts[body]
                ):
                    self._take(marker, target)

    def _propose_baseline(self, name: str) -> None:
        self._take(self._fullest(self._named("morphemes")) or self._most_affixed(), "morphemes")
        morphemes, known = self.marker("morphemes"), self._named("text", "words")
        if morphemes and not self.marker("words"):
            above = Counter(self.fields[index - 1].marker for index in self.filled[morphemes][:SAMPLE])
            nearest = [m for m, _ in above.most_common(1) if m in self._free() and not names.target(m)]
            known.sort(key=lambda marker: -above[marker])
            fit = {m: self._fit(m, morphemes, columns.shares) for m in (*nearest, *known)}
            if (best := max(fit, key=lambda m: round(fit[m], 1), default="")) and fit[best] >= 0.5:
                self._take(best, "words")
            elif known and not self.marker("text") and self.counts[morphemes] < 3:
                self._take(known[0], "words")
        elif not self.marker("words"):
            self._take(self._fullest(self._named("words") or known), "words")
        if text := self._fullest(self._named("text")):
            beside = self.counts[self.marker("words")] and self._fit(
                text, self.marker("words"), columns.cells
            )
            self._take(text, "text", level=WORD if beside >= 0.7 else "")
        if not self._first_of("text", "words", "morphemes"):
            wordy = [m for m in self._free() if " " in self._sample(m, 1) and not names.target(m)]
            if not self._take(next(iter(wordy), ""), "words"):
                listed = ", ".join("\\" + marker for marker in list(self.counts)[:12]) or "none"
                raise Refusal(
                    f"{name} has no marker for the text of a sentence, such as \\tx (its markers: {listed}): "
                    "name the one that holds it, as in --marker tx=words."
                )

    def _most_affixed(self) -> str:
        """The first marker with tokens such as `-a`, since its glosses and classes come below it."""
        for marker in self._free():
            tokens = self._sample(marker).split()
            affixes = sum(len(token) > 1 and token.strip("-=") not in (token, "") for token in tokens)
            suggestive = names.target(marker) or any(names.suffix(marker, t) is not None for t in TRANSLATED)
            if affixes > len(tokens) / 10 and not suggestive:
                return marker
        return ""

    def _propose_annotations(self) -> None:
        for marker in self._named("note"):
            self._take(marker, "note")
        for marker in self._named("pos"):
            self._take(marker, "pos", level=self._level(marker) or self._lowest())
        plain: list[tuple[str, str]] = []
        unclear: list[tuple[str, str]] = []
        for marker in sorted(self._free(), key=lambda marker: -len(self.filled[marker])):
            target, suffix = self._translated(marker)
            if target and (not suffix or self._is_bare_ge(marker)):
                plain.append((marker, target))
            elif target and (lang := names.named_language(suffix, self._sample(marker), self.options)):
                self._take(marker, target, lang)
            elif target and len(suffix) == 1:
                unclear.append((marker, target))
        for marker, target in plain:
            self._take_assumed(marker, target)
        for marker, target in unclear:
            if not self.marker(target):
                self._take_assumed(marker, target)
        if not self._first_of("gloss", "word-gloss"):
            below = [m for m in self._free() if self._level(m) == MORPH]
            self._take_assumed(next(iter(below), ""), "gloss")

    def _translated(self, marker: str) -> tuple[str, str]:
        """Whether a marker is named like one of glosses or translations, and the rest of its name."""
        if (suffix := names.suffix(marker, "word-gloss")) is not None:
            return "word-gloss", suffix
        if (suffix := names.suffix(marker, "gloss")) is not None:
            level = self._level(marker) or (self._lowest() if len(suffix) < 2 else "")
            return {WORD: "word-gloss", MORPH: "gloss"}.get(level, ""), suffix
        suffix = names.suffix(marker, "translation")
        if suffix is None and (marker.lower() == "eng" or closest(marker, self.options.gloss_languages)):
            glossed = any(names.suffix(other, "gloss") is not None for other in self.counts)
            return "translation" if glossed or self._level(marker) != MORPH else "gloss", marker.lower()
        return ("", "") if suffix is None else ("translation", suffix)

    def _is_bare_ge(self, marker: str) -> bool:
        """Toolbox's sample project calls its one gloss line \\ge, and people keep that for any language."""
        siblings = [m for m in self.counts if len(names.suffix(m, "gloss") or "") == 1]
        return siblings == [marker] == ["ge"] and not closest("en", self.options.gloss_languages)

    def _assume(self, marker: str, target: str) -> str:
        taken = {rule.lang for rule in self.rules.values() if rule.target == target}
        return names.assumed_language(self._sample(marker), taken, self.options)

    def _take_assumed(self, marker: str, target: str) -> None:
        if (
            (lang := self._assume(marker, target))
            and self._take(marker, target, lang)
            and self.filled[marker]
        ):
            self.notes.append(
                f"The file does not name the language of \\{marker}, so {lang} is assumed: to set it, choose "
                f"it on the import page or give, for example, --marker {marker}={target}:fr."
            )

    def _propose_sentences(self) -> None:
        self.opener = self.marker("sentence")
        if self.opener:
            return
        head = self._first_of("text", "words", "morphemes")
        sentences = self.counts[self.marker("translation")] or self.counts[head]
        regular = (m for m in self.counts if self.counts[m] >= sentences * 0.8 and self.counts[m] > 1)
        first = next(regular, head)
        self.opener = first if self.order[first] < self.order[head] else head
        values = [self.fields[index].raw for index in self.filled[self.opener]]
        if self.opener == self.marker("story"):
            del self.rules[self.opener]
        if len(set(values)) > len(values) * 0.8:
            self._take(self.opener, "sentence")

    def _level(self, marker: str) -> str:
        """Whether the lines of a marker have a token for each morpheme, or for each word."""
        scores = {}
        for level, target in ((MORPH, "morphemes"), (WORD, "words")):
            rows = [pair for pair in self._rows(self.marker(target), marker) if len(pair[0].tokens) > 1]
            found = [columns.cells(*pair) or [""] for pair in rows]
            shares = [fmean(map(bool if level == MORPH else _is_one_word, cells)) for cells in found]
            scores[level] = fmean(shares or [0])
        return max(scores, key=scores.__getitem__) if max(scores.values()) >= 0.6 else ""

    def _fit(self, upper: str, lower: str, align: Callable[[Row, Row], object]) -> float:
        """The share of the lines of `lower` that align with the line of `upper` above them."""
        return fmean([align(*pair) is not None for pair in self._rows(upper, lower)] or [0])

    def _rows(self, upper: str, lower: str) -> list[tuple[Row, Row]]:
        filled = self.filled[lower]
        return [
            (Row(upper, above), Row(lower, self.fields[index].raw))
            for index in filled[:: max(1, len(filled) // SAMPLE)]
            if (above := self._above(upper, index))
        ]

    def _above(self, marker: str, index: int) -> str:
        stops = (self.fields[index].marker, self.marker("sentence"))
        for field in reversed(self.fields[max(0, index - _REACH) : index]):
            if field.marker == marker:
                return field.raw
            if field.marker in stops:
                break
        return ""

    def _sample(self, marker: str, lines: int = 20) -> str:
        return " ".join(" ".join(self.fields[i].text.split()) for i in self.filled[marker][:lines])


def _is_one_word(cell: str) -> bool:
    """The glosses of morphemes stand under the words too, but several to a word, or with a suffix's sign."""
    return bool(cell) and " " not in cell and not cell.startswith("-")
