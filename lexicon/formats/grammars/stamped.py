"""Markdown as Kusanya exports it: under each heading a comment says which note it is."""

from collections.abc import Iterable, Iterator

import msgspec
import regex

from lexicon.formats.grammars import abbreviations, headings, markup
from lexicon.formats.grammars.book import Book, Section, Stamp

COMMENT = regex.compile(r"^<!-- kusanya (.*) --> *$", regex.MULTILINE)
HEADED = regex.compile(r"^(#{1,6}) +(\S.*)\n+<!-- kusanya (.*) --> *$", regex.MULTILINE)
LIST = "abbreviations"


def write(sections: Iterable[Section], meanings: dict[str, str]) -> Iterator[str]:
    for section in sections:
        assert section.stamp
        section.stamp.inner = [heading.title for heading in headings.marked(section.body)]
        said = msgspec.json.encode(section.stamp).decode().replace(">", "\\u003e")
        yield f"{'#' * section.depth} {section.title}\n<!-- kusanya {said} -->\n\n{section.body}\n\n"
    if meanings:
        rows = [["Abbreviation", "Meaning"], *map(list, meanings.items())]
        yield f"# Abbreviations\n<!-- kusanya {LIST} -->\n\n{markup.table(rows)}\n"


def read(text: str, first: Section) -> Book:
    """Each note is read apart, so that nothing left open in one can swallow the next."""
    book = Book()
    before, *found = HEADED.split(text)
    book.sections += headings.cut(before, headings.marked(before), first)
    for signs, title, said, body in zip(*[iter(found)] * 4, strict=True):
        section = Section(title.strip(), depth=len(signs))
        if said != LIST:
            try:
                section.stamp = msgspec.json.decode(said, type=Stamp)
            except msgspec.DecodeError:
                book.notes.append(f"The comment under “{section.title}” is damaged, and was passed over.")
        sections = list(
            headings.cut(body, headings.marked(body), section, section.stamp.inner if section.stamp else ())
        )
        if said == LIST:
            rows = abbreviations.pairs(sections.pop(0).body)
            book.abbreviations |= {
                short: means for _, short, means in rows if abbreviations.fits(short, means)
            }
        book.sections += sections
    return book
