"""Cutting text into sections at its headings."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import regex

from lexicon.formats.grammars import examples, markup
from lexicon.formats.grammars.book import MAX_TITLE, Section

LONGEST = 90
OPEN_RUNS = 100
NUMBERED = regex.compile(r"(?:(?:Chapter|CHAPTER|§)\s*)?(\d{1,2}(?:\.\d{1,2}){0,5})[.:]?\s+(?=\D)")
NO_HEADING = regex.compile(
    r"[.,;:!'’”]$|\||\.{3}|(?:\. ){3}|\s\d+$|^(?:Table|Figure|Map)\b|^[-*+>\[(]|\t.*\t"
)


class Heading(NamedTuple):
    start: int
    end: int
    """The line after it."""
    title: str
    depth: int


def marked(text: str) -> list[Heading]:
    tokens = markup.blocks(text)
    found = (
        Heading(token.map[0], token.map[1], " ".join(tokens[at + 1].content.split()), int(token.tag[1]))
        for at, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    )
    return [heading for heading in found if 0 < len(heading.title) <= MAX_TITLE]


def may_head(line: str) -> bool:
    short = 1 < len(line) <= LONGEST and any(map(str.isalpha, line))
    return short and not NO_HEADING.search(line) and not examples.is_quoted(line)


def numbered(lines: Sequence[tuple[int, str]]) -> list[Heading]:
    """The longest run of these lines whose numbers follow each other."""
    runs: dict[tuple[int, ...], list[Heading]] = {}
    for at, line in lines:
        if (
            (found := NUMBERED.match(line))
            and may_head(line[found.end() :])
            and not line[found.end()].islower()
        ):
            number = tuple(map(int, found[1].split(".")))
            before = max(
                (run for last, run in islice(reversed(runs.items()), OPEN_RUNS) if _follows(number, last)),
                key=len,
                default=[],
            )
            if len(before) + 1 >= len(runs.get(number, [])):
                runs.pop(number, None)
                runs[number] = [*before, Heading(at, at + 1, " ".join(line.split()), len(number))]
    longest = max(runs.values(), key=len, default=[])
    return longest if len(longest) > 1 else []


def _follows(number: tuple[int, ...], last: tuple[int, ...]) -> bool:
    """Allows for one heading that was missed."""
    level = next((at for at, pair in enumerate(zip(number, last, strict=False)) if pair[0] != pair[1]), None)
    if level is None:
        return len(number) > len(last) and max(number[len(last) :]) <= 2
    return 0 < number[level] - last[level] <= 2 and max(number[level + 1 :], default=1) <= 2


def unmarked(text: str) -> list[Heading]:
    """In plain text, numbered lines that start a paragraph, or else short lines that stand before prose."""
    lines = [line.strip() for line in text.split("\n")] + ["", "", ""]
    opening = [(at, line) for at, line in enumerate(lines) if line and not lines[at - 1]]
    if found := numbered([(at, line) for at, line in opening if not NUMBERED.match(lines[at + 1])]):
        return found
    alone = [
        (at, line) for at, line in opening if not lines[at + 1] and may_head(line) and not line[0].islower()
    ]
    capitals = any(line.isupper() for _, line in alone)
    return [
        Heading(at, at + 1, line, 2 if capitals and not line.isupper() else 1)
        for at, line in alone
        if "|" not in lines[at + 2] and not examples.is_glosses(lines[at + 3])
    ]


def cut(
    text: str, headings: Sequence[Heading], first: Section, inner: Collection[str] = ()
) -> Iterator[Section]:
    """`first` takes what stands before any heading. Those in `inner` start no section."""
    lines, at = text.split("\n"), 0
    for heading in headings:
        if heading.title not in inner:
            first.body = "\n".join(lines[at : heading.start]).strip()
            yield first
            first, at = Section(heading.title, depth=heading.depth), heading.end
    first.body = "\n".join(lines[at:]).strip()
    yield first
