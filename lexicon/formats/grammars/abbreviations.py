"""Reading a list of abbreviations, however it is laid out."""

from collections.abc import Iterator, Sequence

import regex

from lexicon.formats.grammars import markup
from lexicon.formats.grammars.book import Section

MAX_SHORT = 30
MAX_MEANING = 300
LISTS = regex.compile(
    r"abbrevia|abrévia|abrevia|abkürz|afkorting|singkatan|vifupisho|сокращени|list of glosses", regex.I
)
OF_SOURCES = regex.compile(r"source|reference|bibliogr", regex.I)
OF_GLOSSES = regex.compile(r"gramma|gloss", regex.I)
PAIR = regex.compile(
    r"(?:[-*•]\s+)?[*_`]*([^\s=*`]+?)[*_`]*(?:\s*[=\t]\s*|\s+[-–—:]\s+|[:,;]\s+|\s+|,)(\S.*)"
)


def pairs(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line's number, abbreviation and meaning. The meaning is empty where the line gives none."""
    lines = [line.strip() for line in text.split("\n")] + [""]
    at = 0
    while at < len(lines) - 1:
        line, below = lines[at], lines[at + 1]
        at += 1
        if not line or markup.RULE.fullmatch(line) or ("|" in below and markup.RULE.fullmatch(below)):
            continue
        if "|" in line or line.count("\t") > 2:
            row = [markup.plain(cell) for cell in markup.cells(line.replace("\t", "|")) if cell]
            for short, meaning in zip(row[::2], [*row[1::2], ""], strict=False):
                yield at, short.strip("*`"), meaning
        elif found := PAIR.fullmatch(line):
            yield at, found[1], found[2]
        elif below and not _is_capitals(below.split()[0]):
            yield at, line, below.removeprefix(": ")
            at += 1
        else:
            yield at, line, ""


def fits(short: str, meaning: str) -> bool:
    return 0 < len(short) <= MAX_SHORT and " " not in short and 0 < len(meaning) <= MAX_MEANING


def listed(sections: Sequence[Section]) -> dict[str, str]:
    """Those under a heading that says so. Where two lists differ, that of the glosses wins."""
    found: dict[str, str] = {}
    above: list[Section] = []
    for section in sections:
        above = [*(other for other in above if other.depth < section.depth), section]
        titles = " ".join(other.title for other in above[-2:])
        if LISTS.search(titles) and not OF_SOURCES.search(titles):
            own = _in(section.body)
            found = found | own if OF_GLOSSES.search(section.title) else own | found
    return found


def _in(body: str) -> dict[str, str]:
    found: dict[str, str] = {}
    lines = body.split("\n")
    for number, short, meaning in pairs(body):
        # Any sentence reads as a word and its meaning, so a word must stand alone or in a cell.
        line = lines[number - 1].strip()
        plain = _is_capitals(short) and not (meaning.endswith(".") and len(meaning.split()) > 5)
        if fits(short, meaning) and (plain or line == short or "|" in line or "\t" in line):
            found[short] = f"{found[short]}; {meaning}"[:MAX_MEANING] if short in found else meaning
    return found


def _is_capitals(word: str) -> bool:
    return word.isupper() or word.isdecimal()
