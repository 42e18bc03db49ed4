"""A score for each dialect and writing system, so that a large one cannot hide a small one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeVar

from training.spec.events import Score
from training.spec.rows import LabelledRow, TextRow

T = TypeVar("T")


def by_group(
    name: str,
    rows: Sequence[LabelledRow | TextRow],
    before: Sequence[T],
    after: Sequence[T],
    score: Callable[[list[T]], float],
) -> list[Score]:
    """Score the outcomes of each group of rows apart, wherever the rows fall into more than one."""
    scores = []
    for kind, values in (
        ("writing system", [row.language for row in rows]),
        ("dialect", [row.dialect or "not given" for row in rows]),
    ):
        groups = defaultdict(list)
        for at, value in enumerate(values):
            groups[value].append(at)
        if len(groups) > 1:
            scores += [
                Score(
                    name=f"{name}, {kind} {value} ({len(places)} of {len(rows)} sentences)",
                    before=score([before[at] for at in places]),
                    after=score([after[at] for at in places]),
                )
                for value, places in sorted(groups.items())
            ]
    return scores
