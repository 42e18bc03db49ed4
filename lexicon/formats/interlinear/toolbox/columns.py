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
Ruler = Callable[[str], int]

NO_BREAK = "\xa0"
"""Keeps a form that has a space in it in one column."""
_TOKEN = re.compile(rf"(\S+(?:{NO_BREAK}\S+)*)")
_SIGNS = tuple(BOUNDARIES)
_WIDER_THAN_A_CELL = 256
_MOST_WAYS = 20


def size(text: str) -> int:
    """Toolbox counts bytes."""
    return len(text.encode())


def _letters(text: str) -> int:
    return sum(unicodedata.category(c) != "Mn" for c in text)


def _on_screen(text: str) -> int:
    return _letters(text) + sum(unicodedata.east_asian_width(c) in "WF" for c in text)


RULERS: tuple[Ruler, ...] = (
    size,
    len,
    *map(lru_cache(maxsize=2**14), (_letters, _on_screen)),
)


class Row:
    """A line of a bundle, cut at white space."""

    def __init__(self, marker: str, raw: str, rulers: Sequence[Ruler] = RULERS) -> None:
        self.marker, self.raw, self.rulers = marker, raw, rulers
        self.pieces = _TOKEN.split(raw.expandtabs(_WIDER_THAN_A_CELL))
        self.tokens = self.pieces[1::2]
        if not raw.isascii():
            self.tokens = [unicodedata.normalize("NFC", t).replace(NO_BREAK, " ") for t in self.tokens]
        self.padded = "  " in raw or "\t" in raw


def likeliest_rulers(pairs: Sequence[tuple[str, str]]) -> list[Ruler]:
    """The ways of measuring, by how many of these lines each sets squarely under the line above."""

    def fitting(ruler: Ruler) -> int:
        return sum(any(map(all, _fits(Row("", above), Row("", raw, [ruler])))) for above, raw in pairs)

    return sorted(RULERS, key=fitting, reverse=True)


def cells(above: Row, row: Row) -> list[str] | None:
    """What stands under each token of `above`, or None if the line does not say."""
    same = len(above.tokens) == len(row.tokens)
    padded = above.padded or row.padded
    one_each = same and not any(map(_slipped, above.tokens, row.tokens))
    with_gaps = None
    for counts in _fits(above, row) if padded or not one_each else ():
        if same and all(counts):
            return row.tokens
        found = _filled(row, counts)
        if found and all(counts):
            return found
        with_gaps = with_gaps or found
    if with_gaps and padded:
        return with_gaps
    # Editing and respelling spoil the columns. One token for each still holds, unless a suffix has slipped.
    if one_each:
        return row.tokens
    drifted = _drifted(above, row)
    return _filled(row, drifted) if drifted else None


def _filled(row: Row, counts: list[int]) -> list[str] | None:
    """A gloss can have spaces in it, but only one at a time."""
    firsts = set(accumulate(counts))
    if any(len(gap) > 1 and n not in firsts for n, gap in enumerate(row.pieces[2:-1:2], 1)):
        return None
    return [" ".join(cell) for cell in dealt(row.tokens, counts)]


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
    if found := (padded and not same and with_gaps) or _drifted(words, morphemes):
        return found
    if same:
        return None if _shifted(words.tokens, dealt(morphemes.tokens, linked)) else linked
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


def _shifted(words: list[str], groups: list[list[str]]) -> bool:
    """Whether two neighbours each start like the morphemes next door and unlike their own."""
    own, theirs = (
        [unicodedata.normalize("NFD", token)[0].lower() for token in tokens]
        for tokens in (words, [group[0] for group in groups])
    )
    for others in ([*theirs[1:], ""], ["", *theirs[:-1]]):
        astray = [
            mine != below and mine == other for mine, below, other in zip(own, theirs, others, strict=True)
        ]
        if any(map(all, pairwise(astray))):
            return True
    return False


def _edges(token: str) -> tuple[bool, bool]:
    return token.startswith(_SIGNS), token.endswith(_SIGNS)


def _slipped(above: str, token: str) -> bool:
    return token.startswith(_SIGNS) and len(token) > 1 and not above.startswith(_SIGNS)


def _fits(above: Row, row: Row) -> Iterator[list[int]]:
    """How many tokens of `row` are in each column, by every way of measuring that leaves none astray."""
    lead = len(above.pieces[0]) - len(row.pieces[0])
    # Toolbox measures from the end of the marker, and people who align by eye from its start.
    shifts = dict.fromkeys((0, len(row.marker) - len(above.marker), lead) if lead else (0,))
    for ruler in (len,) if above.raw.isascii() and row.raw.isascii() else row.rulers:
        columns = list(accumulate(map(ruler, above.pieces)))[:-1:2]
        edges = list(accumulate(map(ruler, row.pieces)))
        for shift in shifts:
            if counts := _counts(columns, edges, shift):
                yield counts


def _drifted(above: Row, row: Row) -> list[int] | None:
    """The one way to fill every column, if accents were added or normalised after the lines were aligned."""
    if not (above.padded or row.padded) or len(above.pieces[0]) != len(row.pieces[0]):
        return None
    steps = _steps(row)
    ways: dict[int, list[int] | None] = {0: []}
    for least, most in _steps(above):
        earlier, ways = ways, {}
        for start, counts in earlier.items():
            low = high = 0
            for end in range(start + 1, len(steps) + 1):
                low, high = low + steps[end - 1][0], high + steps[end - 1][1]
                if low > most:
                    break
                if high >= least:
                    ways[end] = None if end in ways or counts is None else [*counts, end - start]
        if len(ways) > _MOST_WAYS:
            return None
    found = list(ways.values())
    if len(found) != 1 or found[0] is None:
        return None
    return [*found[0], len(row.tokens) - sum(found[0])]


def _steps(row: Row) -> list[tuple[int, int]]:
    """The bytes from the start of each token to that of the next: with no accents, and with all apart."""
    steps = []
    for token, gap in zip(row.pieces[1:-2:2], row.pieces[2:-1:2], strict=True):
        apart = unicodedata.normalize("NFD", token + gap)
        steps.append((size("".join(c for c in apart if not unicodedata.combining(c))), size(apart)))
    return steps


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
