"""Reading a grammar book as sections: Markdown, plain text, or a PDF with text."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

import regex

from lexicon.formats import signatures
from lexicon.formats.decoding import decode
from lexicon.formats.grammars import abbreviations, headings, pdf, stamped
from lexicon.formats.grammars.book import DEEPEST, MAX_BODY, MAX_SECTIONS, MAX_TEXT, MAX_TITLE, Book, Section
from lexicon.formats.items import Options
from workbench.errors import Refusal
from workbench.writing.text import storable, typed

__all__ = ["Book", "Section", "read"]

CURE = "save the grammar as Markdown, plain text or a PDF with text"
FRONT_MATTER = regex.compile(r"\A---\n(?:[\w-]+:.*\n|[ -] .*\n)+(?:---|\.\.\.)\n")
PASTED_HEADING = regex.compile(r"(?<=^#{1,6})\p{Zs}", regex.MULTILINE)
OPENING_COMMENTS = regex.compile(r"\A(?:\s*<!--.*?-->)+", regex.DOTALL)


def read(data: bytes, name: str, options: Options) -> Book:
    opening = Section(typed(PurePath(name).stem) or "Grammar")
    book = pdf.read(data, name, opening) if b"%PDF-" in data[:1024] else _text(data, name, options, opening)
    sections = [section for section in book.sections if section.body or section is not opening]
    if not sections and not book.abbreviations:
        raise Refusal(f"{name} is empty: choose the file that holds the grammar.")
    if len(sections) > MAX_SECTIONS:
        raise Refusal(f"{name} has more than {MAX_SECTIONS:,} sections: split it into smaller files.")
    if sections == [opening]:
        book.notes.append("No headings were found, so it is one section. Start a heading's line with “# ”.")
    elif sections and sections[0] is opening:
        opening.title, opening.depth = "Opening", sections[1].depth
    if not any(section.stamp for section in sections):
        book.abbreviations |= abbreviations.listed(sections)
        top = min((section.depth for section in sections), default=1)
        sections = [replace(section, depth=min(section.depth - top + 1, DEEPEST)) for section in sections]
    book.sections = [part for section in sections for part in _within_limits(section)]
    return book


def _text(data: bytes, name: str, options: Options, opening: Section) -> Book:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise signatures.wrong_file(name, "an office document or an archive", CURE)
    signatures.check_bytes(data, name, CURE)
    text = decode(data, name, options.encoding)
    if len(text) > MAX_TEXT:
        raise Refusal(f"{name} has more than {MAX_TEXT:,} characters: split it into smaller files.")
    if text.strip() and not name.lower().endswith((".md", ".markdown")):
        signatures.check_text(OPENING_COMMENTS.sub("", text[:100_000]), name, CURE)
    text = "\n".join(line.rstrip() for line in storable(text.replace("\f", "\n\n")).split("\n"))
    text = PASTED_HEADING.sub(" ", FRONT_MATTER.sub("", text))
    if stamped.HEADED.search(text):
        return stamped.read(text, opening)
    return Book(list(headings.cut(text, headings.marked(text) or headings.unmarked(text), opening)))


def _within_limits(section: Section) -> Iterator[Section]:
    title, rest = typed(section.title)[:MAX_TITLE].strip(), stamped.COMMENT.sub("", section.body).strip()
    section, count = replace(section, title=title), 1
    # An exported note was within the limit before the sentences that it quotes were written out.
    while len(rest) > MAX_BODY * (2 if section.stamp else 1):
        ends = (rest.rfind(gap, MAX_BODY // 2, MAX_BODY) for gap in ("\n\n", "\n", " "))
        end = next((end for end in ends if end > 0), MAX_BODY)
        yield replace(section, body=rest[:end].strip())
        count += 1
        section, rest = (
            Section(f"{title[: MAX_TITLE - 8]} ({count})", depth=section.depth),
            rest[end:].strip(),
        )
    yield replace(section, body=rest)
