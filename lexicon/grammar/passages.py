"""The grammar in pieces small enough for a prompt, without the examples that models must not see."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from uuid import UUID

import regex

from lexicon.corpus import unseen
from lexicon.formats.grammars import examples, markup
from lexicon.grammar import abbreviations, links, quoting
from lexicon.grammar.models import Note
from lexicon.texts.models import Line
from workbench.projects.gate import Gate

MOST_WORDS = 250
MOST_CHARACTERS = 2000
SENTENCE_END = regex.compile(
    r"(?<=[.!?]['’”\")]?)(?<!\b(?:e\.g|i\.e|cf|vs)\.) +(?=\p{Lu})|(?<=[。।؟።]) *(?=\S)"
)
OPENS_ITEM = regex.compile(r"[-*+] |\d+[.)] ")

Withholds = Callable[..., bool]


@dataclass(frozen=True)
class Passage:
    note: int
    title: str
    text: str
    glosses: tuple[str, ...]
    """Those that its note is stated to be about or names in its title, then those in its text."""
    morphemes: tuple[str, ...]


class Piece(NamedTuple):
    """What stays or goes as one: an example, a table's row, or a stretch of prose."""

    gap: str
    text: str
    withheld: bool
    is_example: bool = False


def passages(gate: Gate) -> list[Passage]:
    accepted = Note.objects.filter(status=Note.Status.ACCEPTED).exclude(body="").defer("base", "words")
    notes = list(gate.filter(accepted).order_by("book", "position", "pk"))
    quoted = quoting.lines(gate, (note.body for note in notes))
    withholds = partial(unseen.withholds, gate)
    meanings = {short: f" {meaning.casefold()}" for short, meaning in abbreviations.meanings(gate).items()}
    found = []
    for note in notes:
        hidden = withholds(note.title)
        title, plain = "" if hidden else note.title, f" {note.title.casefold()}"
        named = [short for short, meaning in meanings.items() if meaning in plain and short.isupper()]
        pieces = [Piece("", "", hidden), *_pieces(note.body, quoted, withholds)]
        for text in _packed(_surviving(pieces)):
            glosses, morphemes = links.found(f"{title}\n{text}")
            about = tuple(dict.fromkeys(note.glosses + named + glosses))
            forms = tuple(dict.fromkeys(note.morphemes + morphemes))
            found.append(Passage(note.pk, title, markup.LINK.sub(r"\2", text), about, forms))
    return found


def _pieces(body: str, quoted: dict[UUID, Line], withholds: Withholds) -> Iterator[Piece]:
    lines = body.split("\n")
    for token in markup.blocks(body):
        line = quoted.get(token.meta.get("line", ""))
        if example := (quoting.example(line) if line else markup.example(token)):
            # A long sentence wraps, and its first tier is then the first line of each part.
            wrapped = " ".join(part[0] for part in example.parts if len(part) > 1)
            yield Piece("\n\n", "\n".join(example.lines), withholds(*{wrapped, *example.lines}), True)
        elif token.type == "table":
            rows = token.meta["rows"]
            for at, row in enumerate(rows):
                yield Piece("\n" if at else "\n\n", " | ".join(row).strip(), withholds(" | ".join(row)))
        elif token.type == "fence":
            yield Piece("\n\n", token.content.strip(), withholds(token.content), True)
        elif token.type == "inline" and token.map:
            item = OPENS_ITEM.match(lines[token.map[0]].lstrip())
            yield from _prose((item[0] if item else "") + token.content, withholds)


def _prose(paragraph: str, withholds: Withholds) -> list[Piece]:
    """A paragraph loses only the sentences that quote held-out text, if that is enough."""
    if not (quotes := withholds(paragraph)) and len(paragraph) < MOST_CHARACTERS / 2:
        return [Piece("\n\n", paragraph, False)]
    pieces = [
        Piece(" " if at else "\n" if row else "\n\n", sentence, quotes and withholds(sentence))
        for row, line in enumerate(paragraph.split("\n"))
        for at, sentence in enumerate(SENTENCE_END.split(line))
    ]
    if quotes and withholds(" ".join(piece.text for piece in _surviving(pieces))):
        return [Piece("\n\n", paragraph, True)]
    return pieces


def _surviving(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """An example laid out in a table or in loose lines takes its other lines with it."""
    gone = {at for at, piece in enumerate(pieces) if piece.withheld}
    for at in [at for at in gone if not pieces[at].is_example]:
        translation = examples.is_quoted(pieces[at].text.lstrip("| "))
        step = -1 if translation else 1
        near = [pieces[n] for n in range(at + step, at + 4 * step, step) if 0 <= n < len(pieces)]
        for distance, piece in enumerate(near, 1):
            if piece.is_example:
                break
            # The line beyond the glosses is the translation, or going up, the sentence.
            if examples.is_glosses(piece.text.replace("|", " ")) and distance < 3:
                beyond = near[distance : distance + 1]
                gone.update(
                    at + step * n for n in range(1, distance + 1 + sum(not p.is_example for p in beyond))
                )
                break
            if not translation and examples.is_quoted(piece.text.lstrip("| ")):
                gone.update(range(at, at + distance + 1) if distance < 3 else ())
                break
    gap = ""
    for at, piece in enumerate(pieces):
        gap = max(gap, piece.gap, key=lambda gap: gap.count("\n") + bool(gap))
        if at not in gone and piece.text:
            yield piece._replace(gap=gap)
            gap = ""


def _packed(pieces: Iterator[Piece]) -> Iterator[str]:
    text, words = "", 0
    for piece in pieces:
        for part in (
            textwrap.wrap(piece.text, MOST_CHARACTERS) if len(piece.text) > MOST_CHARACTERS else [piece.text]
        ):
            count = len(part.split())
            if text and (words + count > MOST_WORDS or len(text) + len(part) > MOST_CHARACTERS):
                yield text
                text, words = "", 0
            text, words = text + piece.gap + part if text else part, words + count
    if text:
        yield text
