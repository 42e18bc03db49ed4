"""Which sentences follow one another, so that a model may read them as one document."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import regex

FEWEST_TO_JUDGE, MOST_TO_JUDGE = 200, 600
COHESION = 1.5
"""How many times more neighbours share than distant lines do, in running text. Shuffled lines give 1."""
# Four letters stand for a word, whether or not the script has spaces. Shorter words are mostly grammar.
PIECE = regex.compile(r"[\p{L}\p{M}]{4}")


class Placed(NamedTuple):
    text: str
    place: int
    """Counts up by one from a sentence to the one that follows it."""
    document: int | None
    source: int
    system: int


def numbered(lines: Iterable[Placed]) -> Iterator[tuple[int, int]]:
    """For each line, its document's number and its place there, or zeros if it stands alone.

    A text of the editor is a document. So is a file, if it reads on from line to line. Either ends where a
    line is missing, since what follows does not continue what came before.
    """
    number = 0
    for _, group in groupby(lines, lambda line: (line.system, line.document or -line.source)):
        whole = list(group)
        joined = whole[0].document is not None or reads_on([line.text for line in whole])
        for _, unbroken in groupby(enumerate(whole), lambda item: item[1].place - item[0]):
            if (size := sum(1 for _ in unbroken)) > 1 and joined:
                number += 1
                yield from ((number, line) for line in range(size))
            else:
                yield from [(0, 0)] * size


def reads_on(lines: list[str]) -> bool:
    """Whether neighbours share their words more than lines half the file apart. A short file is trusted."""
    if len(lines) < FEWEST_TO_JUDGE:
        return True
    near = far = 0.0
    for index in range(0, len(lines) - 1, 1 + len(lines) // MOST_TO_JUDGE):
        line, following, distant = (
            set(PIECE.findall(lines[(index + step) % len(lines)].casefold()))
            for step in (0, 1, len(lines) // 2)
        )
        near += len(line & following) / max(len(line | following), 1)
        far += len(line & distant) / max(len(line | distant), 1)
    return near > COHESION * far
