"""An alignment as two columns of words with lines between them, and each side's tree in its margin.

Columns suit any length, any width of screen and either direction of writing. Heights are in thousandths
of the picture's, since the drawings stretch to fit the words.
"""

from typing import NamedTuple

from training.crosslingual.projecting import OUTSIDE, SURE, Annotated
from training.mining.aligning import Aligned

HEIGHT = 1000
HALF_ARC = 3
"""The reach, in words, of an arc that fills half of its margin."""
APART = 0.25
"""The share of a row between where a word's arc arrives and where its dependents' arcs leave."""


class Word(NamedTuple):
    text: str
    tag: str
    name: str
    relation: str
    head: str
    partners: list[str]


class Arc(NamedTuple):
    path: str
    end: int
    """The height of the dot at its dependent."""


class Side(NamedTuple):
    words: list[Word]
    arcs: list[Arc]


class Line(NamedTuple):
    start: int
    end: int
    sure: bool


class Picture(NamedTuple):
    own: Side
    other: Side
    lines: list[Line]


def draw(aligned: Aligned) -> Picture:
    ours, theirs = aligned.own.words, aligned.other.words
    partners: tuple[list[list[str]], ...] = [[] for _ in ours], [[] for _ in theirs]
    lines = []
    for own, other, score in aligned.links:
        doubt = "" if score >= SURE else " (?)"
        partners[0][own].append(theirs[other] + doubt)
        partners[1][other].append(ours[own] + doubt)
        lines.append(Line(_height(own, len(ours)), _height(other, len(theirs)), not doubt))
    return Picture(_side(aligned.own, partners[0]), _side(aligned.other, partners[1]), lines)


def _side(labels: Annotated, partners: list[list[str]]) -> Side:
    count = len(labels.words)
    tags, names, relations = (each or [""] * count for each in (labels.tags, labels.names, labels.relations))
    heads = labels.heads or [0] * count
    words = [
        Word(
            text,
            tag,
            "" if name == OUTSIDE else name,
            relation,
            labels.words[head - 1] if head else "",
            linked,
        )
        for text, tag, name, relation, head, linked in zip(
            labels.words, tags, names, relations, heads, partners, strict=True
        )
    ]
    return Side(words, [_arc(at, head - 1, count) for at, head in enumerate(heads) if head])


def _arc(word: int, head: int, count: int) -> Arc:
    """From the edge at 0, in a margin 100 wide. A curve goes three quarters of the way to its handles."""
    reach = abs(word - head)
    handle = round(130 * reach / (reach + HALF_ARC))
    start, end = _height(head, count), _height(word + APART * (head - word) / max(reach, 1), count)
    return Arc(f"M0 {start}C{handle} {start} {handle} {end} 0 {end}", end)


def _height(place: float, count: int) -> int:
    return round(HEIGHT * (place + 0.5) / count)
