"""The Markdown of a note: CommonMark without HTML or pictures, with examples, loose tables and links."""

from functools import cache
from typing import TYPE_CHECKING
from uuid import UUID

import regex

from lexicon.formats.grammars import examples

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

MOST_CELLS = 5000
SENTENCE_ID = r"sentence:([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
QUOTATION = regex.compile(rf"^\[\[{SENTENCE_ID}\]\]$", regex.MULTILINE)
LINK = regex.compile(r"\[\[(gloss|form):([^\[\]\n]{1,100})\]\]")
BAR = regex.compile(r"(?<!\\)\|")
ROW = regex.compile(r"(?:^|\s)\||(?<!\\)\|(?:\s|$)")
RULE = regex.compile(r"[|:\s]*-[-|:\s]*")
OPENS_BLOCK = regex.compile(r"^ *\K(?=[#>]|[-+*=_](?:\s|$|[-*=_])|```|~~~)", regex.MULTILINE)
TYPED_QUOTE = regex.compile(r"`([^`\n]{1,2000}?)'(?![\p{L}`])")


def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # An indented line is no code in a grammar, and a picture would be fetched from another host.
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
    markdown.disable(["code", "image", "reference"])
    markdown.block.ruler.before("list", "table", _table, {"alt": ["paragraph"]})
    markdown.block.ruler.before("list", "quotation", _quotation, {"alt": ["paragraph"]})
    markdown.block.ruler.before("lheading", "example", _example)
    markdown.inline.ruler.before("backticks", "typed_quote", _typed_quote)
    markdown.inline.ruler.before("link", "term", _term)
    return markdown


@cache
def _block_parser() -> "MarkdownIt":
    return parser().disable(["inline", "text_join"])


def blocks(text: str) -> list["Token"]:
    """The tokens of a text's blocks, with what is inside a paragraph left unread."""
    return _block_parser().parse(text)


def example(token: "Token") -> examples.Example | None:
    if token.type == "fence" and token.info.split()[:1] == ["gloss"]:
        return examples.parse(token.content.split("\n"), stated=True)
    return token.meta.get("example")


def quoted(text: str) -> set[UUID]:
    return set(map(UUID, regex.findall(SENTENCE_ID, text)))


def literal(text: str) -> str:
    """Markdown that shows plain text as it was typed."""
    return OPENS_BLOCK.sub("\\\\", regex.sub(r"[\\*_`|]|\[(?=\[)|(?<=\])\(|&(?=#?\w+;)", r"\\\g<0>", text))


def plain(text: str) -> str:
    """Without the backslashes that keep Markdown from reading a sign."""
    return regex.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text) if "\\" in text else text


def table(rows: list[list[str]]) -> str:
    """Plain texts as a table, the first row as its head."""
    head, *rest = [[literal(" ".join(cell.split())) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rest))


def cells(line: str) -> list[str]:
    return [cell.strip() for cell in BAR.split(line)]


def _line(state: "StateBlock", at: int) -> str:
    return state.src[state.bMarks[at] + state.tShift[at] : state.eMarks[at]].rstrip()


def _table(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    """Rows of cells between bars. Unlike GitHub's, it needs no rule under its head, and drops no cell."""

    def is_row(at: int) -> bool:
        line = _line(state, at) if at < end else ""
        return "|" in line and not line.startswith("#") and bool(ROW.search(line) or RULE.fullmatch(line))

    if "|" not in _line(state, start) or _line(state, start).startswith("#"):
        return False
    # Text copied from a web page has an empty line after each row.
    step = 2 if start + 1 < end and state.isEmpty(start + 1) and not is_row(start + 3) else 1
    ruled = is_row(start + 1) and bool(RULE.fullmatch(_line(state, start + 1)))
    if not (ruled or (is_row(start) and is_row(start + step))):
        return False
    if silent:
        return True
    last = start + step
    while (is_row(last + step) or (ruled and last + 1 < end and "|" in _line(state, last + 1))) and (
        step == 1 or (state.isEmpty(last + 1) and not is_row(last + 3))
    ):
        last += step
    rows = [cells(_line(state, at)) for at in range(start, last + 1, step) if not (ruled and at == start + 1)]
    if not any(row[0] for row in rows):
        rows = [row[1:] for row in rows]
    width = max((at + 1 for row in rows for at, cell in enumerate(row) if cell), default=1)
    token = state.push("table", "", 0)
    # One very long row over many short ones would be filled out to millions of cells.
    filling = [""] * (width if width * len(rows) <= MOST_CELLS else 1)
    token.meta = {"rows": [(row + filling)[:width] for row in rows], "ruled": ruled}
    token.map, state.line = [start, last + 1], last + 1
    return True


def _quotation(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    if not (found := QUOTATION.match(_line(state, start))):
        return False
    if not silent:
        token = state.push("quotation", "", 0)
        token.meta, token.map, state.line = {"line": UUID(found[1])}, [start, start + 1], start + 1
    return True


def _example(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    after = start + 1
    while after < end and not state.isEmpty(after) and state.sCount[after] >= state.blkIndent:
        line = _line(state, after)
        if line.startswith(("#", "```", "[[sentence:", "---", "===")) or after - start > 200:
            break
        after += 1
    if not (found := examples.parse([plain(_line(state, at)) for at in range(start, after)], stated=False)):
        return False
    token = state.push("example", "", 0)
    token.meta, token.map, state.line = {"example": found}, [start, after], after
    return True


def _typed_quote(state: "StateInline", silent: bool) -> bool:
    """Linguists type a meaning as `house', which starts no code."""
    if state.src[state.pos] != "`" or not (found := TYPED_QUOTE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += f"‘{found[1]}’"
    state.pos = found.end()
    return True


def _term(state: "StateInline", silent: bool) -> bool:
    if state.src[state.pos] != "[" or not (found := LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("term", "", 0)
        token.info, token.content = found[1], found[2].strip()
    state.pos = found.end()
    return True
