"""Which tokens of one line stand under which of another."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice, pairwise
from typing import TypeVar

from lexicon.documents.interlinear import BOUNDARIES
from lexicon.formats.interlinear.lines import is_punctuation

T = TypeVar("T")

NO_BREAK = "\xa0"
"""Keeps a form that has a space in it in one column."""
_TOKEN = re.compile(rf"(\S+(?:{NO_BREAK}\S+)*)")
_SIGNS = tuple(BOUNDARIES)
_WIDER_THAN_A_CELL = 256


def size(text: str) -> int:
    """Toolbox counts bytes."""
    return len(text.encode())


def _decomposed(text: str) -> int:
    """For a file that was aligned with its accents typed apart, and put into NFC later."""
    return sum(size(c if "\u0400" <= c <= "\u04ff" else unicodedata.normalize("NFD", c)) for c in text)


def _composed(text: str) -> int:
    return size(unicodedata.normalize("NFC", text))


def _letters(text: str) -> int:
    return sum(unicodedata.category(c) != "Mn" for c in text)


def _on_screen(text: str) -> int:
    return _letters(text) + sum(unicodedata.east_asian_width(c) in "WF" for c in text)


_RULERS: tuple[Callable[[str], int], ...] = (
    size,
    len,
    *map(lru_cache(maxsize=2**14), (_letters, _decomposed, _composed, _on_screen)),
)


class Row:
    """A line of a bundle, cut at white space."""

    def __init__(self, marker: str, raw: str) -> None:
        self.marker, self.raw = marker, raw
        self.pieces = _TOKEN.split(raw.expandtabs(_WIDER_THAN_A_CELL))
        self.tokens = self.pieces[1::2]
        if not raw.isascii():
            self.tokens = [unicodedata.normalize("NFC", t).replace(NO_BREAK, " ") for t in self.tokens]
        self.padded = "  " in raw or "\t" in raw


def cells(above: Row, row: Row) -> list[str] | None:
    """What stands under each token of `above`, or None if the line does not say."""
    same = len(above.tokens) == len(row.tokens)
    padded = above.padded or row.padded
    with_gaps = None
    for counts in _fits(above, row) if padded or not same else ():
        if same and all(counts):
            return row.tokens
        firsts = set(accumulate(counts))
        if any(len(gap) > 1 and n not in firsts for n, gap in enumerate(row.pieces[2:-1:2], 1)):
            continue
        found = [" ".join(cell) for cell in dealt(row.tokens, counts)]
        if all(counts):
            return found
        with_gaps = with_gaps or found
    if with_gaps and padded:
        return with_gaps
    # Editing and respelling spoil the columns. One token for each still holds, unless a suffix has slipped.
    if same and not any(map(_slipped, above.tokens, row.tokens)):
        return row.tokens
    return None


def shares(words: Row, morphemes: Row) -> list[int] | None:
    """How many of the tokens of `morphemes` each word has, or None if the lines do not say."""
    linked = by_signs(morphemes.tokens)
    same = len(linked) == len(words.tokens)
    padded = words.padded or morphemes.padded
    with_gaps = None
    for counts in _fits(words, morphemes) if padded or not same else ():
        if all(counts) and (padded or set(accumulate(linked)) <= set(accumulate(counts))):
            return counts
        with_gaps = with_gaps or counts
    if same:
        return linked
    if with_gaps and padded:
        return with_gaps
    if list(map(_edges, words.tokens)) == list(map(_edges, morphemes.tokens)):
        return [1] * len(words.tokens)
    spoken = [not is_punctuation(token) for token in words.tokens]
    if sum(spoken) == len(linked) and not any(map(is_punctuation, morphemes.tokens)):
        rest = iter(linked)
        return [next(rest) if is_word else 0 for is_word in spoken]
    return None


def by_signs(tokens: Sequence[str]) -> list[int]:
    """The lengths of the runs of morphemes that hyphens and equals signs tie together."""
    counts = [1] if tokens else []
    for before, token in pairwise(tokens):
        if before.endswith(_SIGNS) or token.startswith(_SIGNS):
            counts[-1] += 1
        else:
            counts.append(1)
    return counts


def dealt(values: Sequence[T], counts: Sequence[int]) -> list[list[T]]:
    rest = iter(values)
    return [list(islice(rest, count)) for count in counts]


def _edges(token: str) -> tuple[bool, bool]:
    return token.startswith(_SIGNS), token.endswith(_SIGNS)


def _slipped(above: str, token: str) -> bool:
    return token.startswith(_SIGNS) and len(token) > 1 and not above.startswith(_SIGNS)


def _fits(above: Row, row: Row) -> Iterator[list[int]]:
    """How many tokens of `row` are in each column, by every way of measuring that leaves none astray."""
    lead = len(above.pieces[0]) - len(row.pieces[0])
    # Toolbox measures from the end of the marker, and people who align by eye from its start.
    shifts = dict.fromkeys((0, len(row.marker) - len(above.marker), lead) if lead else (0,))
    for ruler in (len,) if above.raw.isascii() and row.raw.isascii() else _RULERS:
        columns = list(accumulate(map(ruler, above.pieces)))[:-1:2]
        edges = list(accumulate(map(ruler, row.pieces)))
        for shift in shifts:
            if counts := _counts(columns, edges, shift):
                yield counts


def _counts(columns: list[int], edges: list[int], shift: int) -> list[int]:
    counts = [0] * len(columns)
    for start, end in zip(edges[::2], edges[1::2], strict=False):
        index = bisect_right(columns, start + shift) - 1
        if index < 0 or not (counts[index] or start + shift == columns[index]):
            return []
        if index + 1 < len(columns) and end + shift >= columns[index + 1]:
            return []
        counts[index] += 1
    return counts
