"""Time slots. Those without a time get an estimate, which serves only to order and nest annotations."""

import re

from lexicon.formats.table import quote
from workbench.errors import Refusal

_TIME = re.compile(r"\s*(-?[0-9]{1,10})(\.[0-9]*)?\s*")
_INSTANT = 0.001


class Slots:
    def __init__(self) -> None:
        self.times: dict[str, int] = {}
        self._estimates: dict[str, float] = {}
        self._spread: set[str] = set()
        self._last = 0.0

    def add(self, slot: str, value: str, name: str) -> None:
        time = _TIME.fullmatch(value)
        if value and not time:
            raise Refusal(
                f"The time slot {quote(slot)} of {name} holds {quote(value)}, not milliseconds: "
                "save the file again in ELAN."
            )
        if time and int(time[1]) >= 0:
            self._last = self.times[slot] = int(time[1])
        else:
            self._last += _INSTANT
        self._estimates[slot] = self._last

    def estimate(self, slot: str) -> float:
        self._spread.add(slot)
        return self._estimates.get(slot, 0.0)

    def spread(self, spans: list[tuple[str, str]]) -> None:
        """Space a tier's unaligned slots evenly between the placed ones that its annotations link them to."""
        following = dict(spans)
        for first, second in spans:
            if self._is_placed(first):
                loose = []
                while not self._is_placed(second) and second in following:
                    loose.append(second)
                    second = following.pop(second)
                start, end = self.estimate(first), self.estimate(second)
                for index, slot in enumerate(loose, 1):
                    self._estimates[slot] = start + (end - start) * index / (len(loose) + 1)

    def _is_placed(self, slot: str) -> bool:
        return slot in self.times or slot in self._spread
