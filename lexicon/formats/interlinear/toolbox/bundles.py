"""The lines that are set in columns, into words and morphemes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lexicon.documents.interlinear import BOUNDARIES, UNKNOWN, Item, Morph, Word
from lexicon.formats.interlinear.lines import cut, is_punctuation, joined
from lexicon.formats.interlinear.marked import Field
from lexicon.formats.interlinear.toolbox import columns
from lexicon.formats.interlinear.toolbox.columns import Row
from lexicon.formats.interlinear.toolbox.mapping import Plan
from lexicon.formats.interlinear.toolbox.rules import FAILED, MORPH, WORD, Rule

Column = tuple[str, list[str]]
"""A morpheme as written, and what each aligned line has under it."""


@dataclass
class Bundle:
    words: list[Word] = field(default_factory=list)
    loose: list[Field] = field(default_factory=list)
    """The lines that could not be aligned."""
    faults: list[str] = field(default_factory=list)

    def leave(self, lines: Sequence[Field], fault: str) -> None:
        self.loose += lines
        self.faults.append(f"\\{lines[0].marker} on {lines[0].place} {fault}")


def analyse(lines: Sequence[Field], plan: Plan, language: str) -> Bundle:
    """`language` is the text's gloss language. In a file with no line of words, hyphens alone make words."""
    bundle, rules = Bundle(), plan.rules
    last = {line.marker: line for line in lines if line.raw}
    for line in lines:
        if line.raw and line is not last[line.marker]:
            bundle.leave([line], "is repeated below")
    heads = {rules[marker].target: line for marker, line in last.items()}
    words, morphemes = (
        Row(*heads[t][:2], plan.rulers) if t in heads else None for t in ("words", "morphemes")
    )
    below = {
        level: [
            line
            for marker, line in last.items()
            if rules[marker].level == level and rules[marker].target not in ("words", "morphemes")
        ]
        for level in (WORD, MORPH)
    }
    if words:
        bundle.words = [Word(token, punctuation=is_punctuation(token)) for token in words.tokens]
    for rule, cells in _aligned(words, below[WORD], rules, bundle):
        for word, cell in zip(bundle.words, cells, strict=True):
            _annotate(word, rule, cell, language)

    counts: list[int] | None = [1] * len(bundle.words)
    if morphemes and not plan.marker("words"):
        counts = columns.by_signs(morphemes.tokens)
        bundle.words = [Word("") for _ in counts]
    elif morphemes:
        counts = columns.shares(words, morphemes) if words else None
    if counts is None:
        bundle.leave([heads["morphemes"], *below[MORPH]], "does not align with its words")
        return bundle
    above = morphemes or words
    tiers = _aligned(above, below[MORPH], rules, bundle)
    if above and (morphemes or tiers):
        table = [(token, [cells[n] for _, cells in tiers]) for n, token in enumerate(above.tokens)]
        # ELAN and people who type a text write `na-kori` in one column. Toolbox gives each affix its own.
        whole_words = all(token.strip(BOUNDARIES) in (token, "") for token in above.tokens)
        for word, share in zip(bundle.words, columns.dealt(table, counts), strict=True):
            parts = [part for column in share for part in _split(column)] if whole_words else share
            word.morphs = _morphs(word, parts, [rule for rule, _ in tiers], language)
    return bundle


def _aligned(
    above: Row | None, lines: list[Field], rules: Mapping[str, Rule], bundle: Bundle
) -> list[tuple[Rule, list[str]]]:
    found = []
    for line in lines:
        if above is None:
            bundle.leave([line], "has no line above it to align with")
        elif (cells := columns.cells(above, Row(line.marker, line.raw, above.rulers))) is None:
            bundle.leave([line], f"does not align with \\{above.marker}")
        else:
            found.append((rules[line.marker], cells))
    return found


def _split(column: Column) -> list[Column]:
    token, cells = column
    forms, signs = cut(token)
    parts = [cut(cell)[0] if cell else [""] * len(forms) for cell in cells]
    if not signs or not all(forms) or any(len(part) != len(forms) for part in parts):
        return [column]
    morphs = joined(forms, signs, parts[0] if parts else [""] * len(forms))
    return [(morph.form, [part[n] for part in parts]) for n, morph in enumerate(morphs)]


def _morphs(word: Word, share: list[Column], rules: list[Rule], language: str) -> list[Morph]:
    morphs: list[Morph] = []
    sign = ""
    for index, (token, cells) in enumerate(share):
        values = [cell.strip(BOUNDARIES) for cell in cells]
        empty = all(value in ("", FAILED, UNKNOWN) for value in values)
        if (
            empty
            and len(share) == 1
            and (token == f"*{word.form}" or (word.punctuation and token == word.form))
        ):
            return []
        if empty and not token.strip(BOUNDARIES) and 0 < index < len(share) - 1:
            sign = token.strip("-")
            continue
        failed = empty and FAILED in values and len(token) > 1
        morph = Morph(sign + (token.removeprefix("*") if failed else token))
        sign = ""
        for rule, cell, value in zip(rules, cells, values, strict=True):
            # A further tier can hold forms, whose signs are their own.
            whole = rule.target == "other" and value not in ("", FAILED)
            _annotate(morph, rule, cell if whole else value, language)
        morphs.append(morph)
    return morphs


def _annotate(unit: Word | Morph, rule: Rule, value: str, language: str) -> None:
    if value in ("", FAILED, UNKNOWN):
        return
    if rule.target == "pos":
        unit.pos = value
    elif rule.target == "other":
        unit.items.append(Item(rule.name, value, rule.lang))
    elif rule.lang == language:
        unit.gloss = value
    else:
        unit.items.append(Item("gloss", value, rule.lang))
