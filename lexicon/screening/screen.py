"""A project's filters, and one pass of them over a corpus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Self

import msgspec
import numpy as np

from lexicon.screening.duplicates import Seen
from lexicon.screening.identifier import Identifier, Progress
from lexicon.screening.pairs import Lengths
from lexicon.screening.profile import Sample
from lexicon.screening.reasons import Reason, mildest, names

FORMAT = 1

Pairs = Sequence[tuple[str, str]]


class Screen(msgspec.Struct):
    own: list[str]
    """The writing systems of the project's language."""
    identifier: Identifier
    lengths: dict[str, dict[str, Lengths]]
    """By writing system, and then by the translation's language."""

    @classmethod
    def learn(
        cls,
        own: Sequence[Sample],
        contact: Sequence[Sample] = (),
        pairs: Mapping[tuple[str, str], Pairs] = {},
        progress: Progress = lambda *_: None,
    ) -> Self:
        lengths: dict[str, dict[str, Lengths]] = {sample.tag: {} for sample in own}
        for (tag, translated_into), accepted in pairs.items():
            lengths[tag][translated_into] = Lengths.learn(accepted)
        return cls(list(lengths), Identifier.learn([*own, *contact], progress), lengths)

    def dump(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def load(cls, content: bytes) -> Self:
        return msgspec.msgpack.decode(content, type=cls)


class Screening:
    """Lines come a block at a time. Each is judged in the writing system of `tags` that suits it best."""

    def __init__(self, screen: Screen, tags: Sequence[str] = (), dialect: str = "") -> None:
        self.screen, self.tags, self.dialect = screen, tags or screen.own, dialect
        self._seen, self._verdicts = Seen(), Counter[int]()

    def lines(self, lines: Sequence[str]) -> np.ndarray:
        """Each one's verdict."""
        return self._finish(lines, mildest([self._judge(lines, tag) for tag in self.tags]))

    def pairs(self, pairs: Pairs, translated_into: str) -> np.ndarray:
        """A sentence may come again with another translation."""
        texts = [text for text, _ in pairs]
        found = [
            self._judge(texts, tag) | self.screen.lengths[tag].get(translated_into, Lengths()).judge(pairs)
            for tag in self.tags
        ]
        return self._finish(list(map("\t".join, pairs)), mildest(found))

    @property
    def unknown(self) -> list[str]:
        """The writing systems with too little accepted text for their language to be judged."""
        return [tag for tag in self.tags if not self.screen.identifier.profiles[tag].knows(self.dialect)]

    @property
    def read(self) -> int:
        return self._verdicts.total()

    @property
    def kept(self) -> int:
        return self._verdicts[0]

    @property
    def dropped(self) -> Counter[str]:
        """How many lines had each reason. One line can have several."""
        counts = Counter[str]()
        for verdict, count in sorted(self._verdicts.items()):
            counts.update(dict.fromkeys(names(verdict), count))
        return counts

    def _judge(self, lines: Sequence[str], tag: str) -> np.ndarray:
        identifier = self.screen.identifier
        verdicts = identifier.profiles[tag].judge(lines, self.dialect)
        if tag not in self.unknown:
            undecided = verdicts & Reason.NOT_OURS.value == 0
            own = [known for known in self.screen.own if known in identifier.known]
            foreign = identifier.rules_out(list(compress(lines, undecided.tolist())), own)
            verdicts[undecided] |= foreign * Reason.LANGUAGE.value
        return verdicts

    def _finish(self, lines: Sequence[str], verdicts: np.ndarray) -> np.ndarray:
        """Only sound lines enter the index, or a damaged copy that came first would cost the good one."""
        unreadable = verdicts & Reason.UNREADABLE.value
        verdicts = np.where(unreadable, unreadable, verdicts)
        sound = verdicts == 0
        verdicts[sound] = self._seen.add(list(compress(lines, sound.tolist())))
        self._verdicts.update(verdicts.tolist())
        return verdicts
