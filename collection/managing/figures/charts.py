"""A chart as data. The page's script draws it, and its numbers also stand in a table."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict


class Series(TypedDict):
    label: str
    colour: Literal["good", "middling", "bad", "neutral"]
    data: Sequence[object]


class Chart(NamedTuple):
    id: str
    title: str
    shape: Literal["lines", "columns", "bars", "shares"]
    """`bars` and `shares` lie on their side; `shares` runs from 0 to 100%."""
    labels: list[str]
    series: list[Series]

    @property
    def drawn(self) -> dict[str, object]:
        return {"shape": self.shape, "labels": self.labels, "series": self.series}

    @property
    def rows(self) -> list[tuple[str, list[object]]]:
        return [(label, [each["data"][at] for each in self.series]) for at, label in enumerate(self.labels)]
