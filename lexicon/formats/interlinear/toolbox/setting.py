"""Words into bundles of lines, in the columns that Toolbox counts."""

from collections.abc import Sequence
from dataclasses import dataclass

from lexicon.documents.interlinear import BOUNDARIES, Morph, Word
from lexicon.formats.interlinear.toolbox.columns import NO_BREAK, dealt, size
from lexicon.formats.interlinear.toolbox.markers import Markers
from lexicon.formats.interlinear.toolbox.rules import FAILED, MORPH, WORD, Rule

WIDTH = 100
"""Where a sentence is wrapped, unless it came with line breaks of its own."""
WORDS, MORPHEMES = Rule("words", "", WORD), Rule("morphemes", "", MORPH)


@dataclass
class Stack:
    """One word. Its cells, and those of each of its morphemes, are by marker."""

    cells: dict[str, str]
    morphs: list[dict[str, str]]
    form: str


def stack(word: Word, markers: Markers, language: str) -> Stack:
    form = _token(word.form)
    found = Stack({markers.of(WORDS): form, **_cells(word, WORD, markers, language)}, [], form)
    head, tied = markers.of(MORPHEMES), True
    for morph in filter(lambda morph: morph.form.strip() or morph.gloss, word.morphs):
        before, _, after = morph.form.partition(morph.bare) if morph.form else ("", "", "")
        if not (tied or before):
            found.morphs.append({head: "-"})
        cells = _cells(morph, MORPH, markers, language)
        signed = {m: before + cell + after for m, cell in cells.items() if markers.rules[m].target != "other"}
        found.morphs.append({head: _token(morph.form)} | cells | signed)
        tied = bool(after)
    return found


def wrap(stacks: Sequence[Stack]) -> list[list[Stack]]:
    counts, used = [0], 0
    for word in stacks:
        width = max(_width(word.cells), sum(map(_width, word.morphs)))
        if used and used + width > WIDTH:
            counts.append(0)
            used = 0
        counts[-1] += 1
        used += width
    return dealt(stacks, counts)


def lines(stacks: Sequence[Stack], head: str) -> dict[str, str]:
    """One bundle's lines by marker, of which `head` is the morphemes'. No column is left blank."""
    upper = dict.fromkeys(marker for word in stacks for marker in word.cells)
    lower = dict.fromkeys(marker for word in stacks for morph in word.morphs for marker in morph)
    found = dict.fromkeys((*upper, *lower), "")
    for word in stacks:
        cells = {marker: word.cells.get(marker, FAILED) for marker in upper}
        below = dict.fromkeys(lower, "")
        for morph in (word.morphs or [{head: f"*{word.form}"}]) if lower else ():
            filler = FAILED if morph[head].strip(BOUNDARIES) else morph[head]
            _add(below, {marker: morph.get(marker, filler) for marker in lower})
        _add(found, cells | {marker: cell.rstrip() for marker, cell in below.items()})
    return found


def _add(lines_: dict[str, str], column: dict[str, str]) -> None:
    width = _width(column)
    for marker, cell in column.items():
        lines_[marker] += cell + " " * (width - size(cell))


def _width(column: dict[str, str]) -> int:
    return max(map(size, column.values())) + 1


def _cells(unit: Word | Morph, level: str, markers: Markers, language: str) -> dict[str, str]:
    values = [(markers.of_item(item, level), item.text) for item in unit.items]
    if unit.pos:
        values.insert(0, (markers.of(Rule("pos", "", level)), unit.pos))
    if unit.gloss:
        rule = Rule("gloss" if level == MORPH else "word-gloss", language, level)
        values.insert(0, (markers.of(rule), unit.gloss))
    cells: dict[str, str] = {}
    for marker, value in values:
        if text := " ".join(value.split()):
            cells[marker] = f"{cells[marker]}; {text}" if marker in cells else text
    return cells


def _token(form: str) -> str:
    return NO_BREAK.join(form.split()) or "Ø"
