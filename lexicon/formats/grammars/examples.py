"""Recognising a glossed example in lines of text, and the glosses and affixes that a text names."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import regex

ABBREVIATION = regex.compile(r"(?<![\p{L}\p{M}\p{N}])[1-4]?\p{Lu}[\p{Lu}\d]*(?![\p{L}\p{M}\p{N}])")
# A capital by itself is a gloss only after a boundary: `-F`, but not `I` or `A`.
GLOSS = regex.compile(
    r"(?<![\p{L}\p{M}\p{N}])(?:(?:[1-4]\p{Lu}|\p{Lu}{2})[\p{Lu}\d]*|(?<=\w[-=.])\p{Lu})(?![\p{L}\p{M}\p{N}:])"
)
AFFIX = regex.compile(
    r"(?<![^\s(*_/|])(?:[-=]\p{Ll}[\p{L}\p{M}]*+|\p{Ll}[\p{L}\p{M}]*+[-=])(?![^\s),.;:*_/|])"
)
NUMBER = regex.compile(r"(?:\(\d{1,4}[a-z]?\)\s+)?(?:[a-h]\.\s+)?")
QUOTES = ("`", "‘", "“", '"', "«", "„")


class Example(NamedTuple):
    number: str
    parts: list[list[str]]
    """Each is lines whose words stand under each other, the glosses last, or one line that stands free."""
    fault: str = ""

    @property
    def lines(self) -> list[str]:
        return [line for part in self.parts for line in part]


def is_glosses(line: str) -> bool:
    words = line.split()
    return 4 * len(GLOSS.findall(line)) >= len(words) > 0 and not is_quoted(line)


def is_quoted(line: str) -> bool:
    """An apostrophe can also be a word's first letter, so it must have its partner."""
    return line.startswith(QUOTES) or bool(regex.fullmatch(r"'.*\W'(\s*\(.*\))?", line))


def parse(lines: Sequence[str], *, stated: bool) -> Example | None:
    """The example in these lines. Unless it is `stated` to be one, it must look like one."""
    lines = [line.strip() for line in lines if line.strip()]
    if not lines or (len(lines) < 2 and not stated):
        return None
    number = NUMBER.match(lines[0] + " ")[0]
    lines = list(filter(None, [lines[0][len(number) :], *lines[1:]]))
    parts, at = list[list[str]](), 0
    while at < len(lines):
        height = _aligned(lines[at : at + 5], stated=stated and not parts)
        parts.append(lines[at : at + height])
        at += height
    if any(len(part) > 1 for part in parts[:2]):
        return Example(number.strip(), parts)
    glossed = len(lines) > 2 and is_glosses(lines[-2]) and is_quoted(lines[-1]) and len(lines) < 6
    if not (stated or glossed):
        return None
    counts = [len(line.split()) for line in (lines[-3:-1] if glossed else lines[:2])]
    uneven = len(set(counts)) > 1 and not is_quoted(lines[1])
    fault = "These lines have {} and {} words, so they are not aligned.".format(*counts) if uneven else ""
    return Example(number.strip(), parts, fault)


def _aligned(lines: Sequence[str], *, stated: bool) -> int:
    """How many of the first lines stand under each other."""
    width = len(lines[0].split())
    run = list(takewhile(lambda line: len(line.split()) == width and not is_quoted(line), lines))
    if height := next((at + 1 for at in range(1, len(run)) if is_glosses(run[at])), 0):
        return height
    translated = len(run) < len(lines) and is_quoted(lines[len(run)])
    return max(len(run), 1) if stated or translated else 1
