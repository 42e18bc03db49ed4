"""A PDF's printed lines as sections of paragraphs."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

import regex

from lexicon.formats.grammars import examples, headings, markup
from lexicon.formats.grammars.book import MAX_TITLE, Book, Section
from lexicon.formats.grammars.headings import Heading
from lexicon.formats.grammars.pages import Bookmark, Printed, load
from workbench.errors import Refusal
from workbench.writing.text import letters

LARGER = 1.12
FEWEST_LETTERS = 20
"""For each page, on average. A scan may have a stamp or a number on every page."""
PAGE_NUMBER = regex.compile(r"^\W*(\d{1,4})\b|\b(\d{1,4})\W*$")
NUMERAL = regex.compile(r"\d+|^[ivxlc]+\b|\b[ivxlc]+$")
WORD = regex.compile(r"[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*")
BROKEN = regex.compile(r"([\p{L}\p{M}]+)[-‐\u00ad]$")
UNREADABLE = regex.compile(r"[\p{Co}\ufffd]")
ITEM = regex.compile(r"\W|\(?\w{1,4}[.)]")
ENDED = regex.compile(r"[\p{Sentence_Terminal}:]\W*$")


def read(data: bytes, name: str, opening: Section) -> Book:
    pages, outline = load(data, name)
    sizes = Counter[float]()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    lines = _without_furniture(pages, usual)
    text = " ".join(line.text for line in lines)
    if sum(map(str.isalpha, text)) < FEWEST_LETTERS * max(len(pages), 1):
        raise Refusal(f"{name} has no text, as with a scan: run it through text recognition (OCR) first.")
    found = _outlined(lines, outline) or _seen(lines, usual)
    setting = Setting(lines, Counter(WORD.findall(text.casefold())))
    book, section, at = Book(), opening, 0
    for heading in [*found, Heading(len(lines), len(lines), "", 0)]:
        section.body = "\n\n".join(setting.blocks(lines[at : heading.start]))
        book.sections.append(section)
        section, at = Section(heading.title, depth=heading.depth), heading.end
    if empty := [str(number + 1) for number, page in enumerate(pages) if not page]:
        listed = ", ".join(empty[:20]) + ("…" if len(empty) > 20 else "")
        book.notes.append(f"These pages have no text, and are blank or pictures: {listed}.")
    if lost := len(UNREADABLE.findall(text)):
        book.notes.append(
            f"Its fonts do not say what {lost:,} of its characters are: check the special letters."
        )
    return book


def _without_furniture(pages: Sequence[Sequence[Printed]], usual: float) -> list[Printed]:
    """Running heads and page numbers stand at one height at a page's edge, and repeat or count the pages."""
    slots: dict[int, list[Printed]] = defaultdict(list)
    for page in pages:
        heights = sorted({round(line.baseline) for line in page})
        for line in page:
            if round(line.baseline) in heights[:2] + heights[-2:] and line.size < usual * 1.4:
                slots[round(line.baseline)].append(line)
    dropped: set[int] = set()
    for slot in slots.values():
        marks = [_marks(line) for line in slot]
        seen = Counter(mark for line, own in zip(slot, marks, strict=True) for mark in own)
        repeated = sum(any(seen[mark] > 1 for mark in own) for own in marks)
        if len({line.page for line in slot}) >= max(2, len(pages) / 4) and repeated >= 0.6 * len(slot):
            dropped.update(map(id, slot))
    return [line for page in pages for line in page if id(line) not in dropped]


def _marks(line: Printed) -> set[str | int]:
    numbers = (int(first or last) - line.page for first, last in PAGE_NUMBER.findall(line.text))
    return {NUMERAL.sub("0", line.text), *numbers}


def _outlined(lines: Sequence[Printed], outline: Sequence[Bookmark]) -> list[Heading]:
    """Each bookmark at the lines that print its title. An outline that is mostly not printed is no use."""
    on_page = defaultdict(list)
    for at, line in enumerate(lines):
        on_page[line.page].append(at)
    found: dict[int, Heading] = {}
    for mark in outline:
        wanted = _unnumbered(mark.title)
        spans = ((at, at + count) for count in (1, 2, 3) for at in on_page[mark.page] if at not in found)
        for start, end in sorted(spans, key=lambda span: -lines[span[0]].size):
            printed = " ".join(line.text for line in lines[start:end])
            if _unnumbered(printed) == wanted:
                found[start] = Heading(start, end, printed if end == start + 1 else mark.title, mark.depth)
                break
    ordered = sorted(found.values())
    apart = ordered[:1] + [heading for before, heading in pairwise(ordered) if heading.start >= before.end]
    return apart if 2 * len(apart) >= len(outline) > 1 else []


def _unnumbered(title: str) -> str:
    return letters(title).lstrip("0123456789")


def _seen(lines: Sequence[Printed], usual: float) -> list[Heading]:
    """Lines in larger type, and numbered lines that follow each other."""
    larger: list[Heading] = []
    sizes = sorted({round(line.size) for line in lines if line.size >= usual * LARGER}, reverse=True)
    for (size, _), group in groupby(range(len(lines)), lambda at: (lines[at].size, lines[at].page)):
        run = list(group)
        starts = [at for at in run if at == run[0] or headings.NUMBERED.match(lines[at].text)]
        for start, end in pairwise([*starts, run[-1] + 1]) if size >= usual * LARGER else ():
            title = " ".join(line.text for line in lines[start:end])
            if end - start <= 3 and len(title) <= MAX_TITLE and any(map(str.isalpha, title)):
                larger.append(Heading(start, end, title, sizes.index(round(size)) + 1))
    counted = {
        found.start: found for found in headings.numbered([(at, ln.text) for at, ln in enumerate(lines)])
    }
    # Beside larger headings, small lines with plain numbers are a list.
    found = {at: heading for at, heading in counted.items() if heading.depth > 1 or len(larger) < 2}
    for heading in larger:
        depth = counted[heading.start].depth if heading.start in counted else heading.depth
        found[heading.start] = heading._replace(depth=depth)
    return sorted(found.values())


class Setting:
    """How a book's lines are set, which tells where its paragraphs end."""

    def __init__(self, lines: Sequence[Printed], words: Counter[str]) -> None:
        steps = [above.baseline - line.baseline for above, line in pairwise(lines)]
        self.leading = median([step for step in steps if step > 0] or [0])
        self.words = words
        self.widest = sorted(line.right - line.left for line in lines)[len(lines) * 9 // 10]

    def blocks(self, lines: Sequence[Printed]) -> Iterator[str]:
        prose: list[Printed] = []
        for gapped, group in groupby(lines, lambda line: len(line.cells) > 1):
            run = list(group)
            if gapped and _is_table(run):
                yield from self._paragraphs(prose)
                yield _table(run)
                prose = []
            else:
                prose += run
        yield from self._paragraphs(prose)

    def _paragraphs(self, lines: Sequence[Printed]) -> Iterator[str]:
        """Lines of prose are joined, and others keep their breaks."""
        kept = [line.text for line in lines[:1]]
        for above, line in pairwise(lines):
            step = above.baseline - line.baseline
            flows = self._is_full(above, line) and not any(map(examples.is_glosses, (above.text, line.text)))
            opens = examples.NUMBER.match(line.text)[0].startswith("(") or (
                step > 0 and line.size < line.left - above.left < 3 * line.size
            )
            if step > self.leading * 1.3 or (
                ENDED.search(above.text) and (opens or (step <= 0 and not flows))
            ):
                yield _markdown(kept)
                kept = [line.text]
            elif flows:
                kept[-1] = self._joined(kept[-1], line.text)
            else:
                kept.append(line.text)
        if kept:
            yield _markdown(kept)

    def _is_full(self, line: Printed, following: Printed) -> bool:
        """Whether the next word would hardly have fitted."""
        word = (len(following.text.split()[0]) + 4) * line.size * 0.6
        return line.right - line.left + word >= self.widest * 0.95

    def _joined(self, text: str, following: str) -> str:
        """A hyphen at a line's end goes, unless the book spells that word with one."""
        if not (broken := BROKEN.search(text[-60:])) or not (rest := WORD.match(following)):
            return f"{text} {following}"
        first, second = broken[1].casefold(), rest[0].casefold()
        hyphened, solid = self.words[f"{first}-{second}"], self.words[first + second]
        compound = (
            not solid and min(self.words[first], self.words[second]) > 1 and min(len(first), len(second)) > 3
        )
        keep = text.endswith("-") and (hyphened > solid or compound or not rest[0][0].islower())
        return (text if keep else text[:-1]) + following


def _is_table(rows: Sequence[Printed]) -> bool:
    """Examples stand in columns too, as do the items of a list, and justified lines have gaps by chance."""
    glossed = sum(examples.is_glosses(" ".join(cell.text for cell in row.cells[1:])) for row in rows[1:])
    if len(rows) < 2 or len(rows) <= 3 * glossed <= 1.5 * len(rows):
        return False
    listed = all(len(row.cells) == 2 and ITEM.fullmatch(row.cells[0].text) for row in rows)
    return not listed and len(_columns(rows)) > 1


def _columns(rows: Sequence[Printed]) -> list[float]:
    """Where each ends: at a gap that runs through all the fullest rows."""
    most = max(len(row.cells) for row in rows)
    ends: list[float] = []
    for left, right in sorted(cell[1:] for row in rows if len(row.cells) >= most - 1 for cell in row.cells):
        if ends and left < ends[-1]:
            right = max(right, ends.pop())
        ends.append(right)
    return ends


def _table(rows: Sequence[Printed]) -> str:
    ends, lines = _columns(rows), []
    for row in rows:
        cells = [""] * len(ends)
        for cell in row.cells:
            at = min(bisect(ends, cell.left), len(ends) - 1)
            cells[at] = " ".join([cells[at], cell.text.replace("|", "\\|")]).strip()
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _markdown(lines: list[str]) -> str:
    text = "\n".join(lines)
    return text if examples.parse(lines, stated=False) else markup.OPENS_BLOCK.sub("\\\\", text)
