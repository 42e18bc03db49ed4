"""A project's filters, and one pass of them over a corpus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, compress
from typing import Self

import msgspec
import numpy as np

from lexicon.formats.limits import MAX_TEXT
from lexicon.screening.duplicates import Seen
from lexicon.screening.identifier import Identifier, Progress
from lexicon.screening.pairs import Lengths
from lexicon.screening.profile import ENOUGH_LINES, ONLY_WORDS, TOO_LITTLE, Sample
from lexicon.screening.ready import Ready, Veto
from lexicon.screening.reasons import Reason, counted, mildest

FORMAT = 1
TELLING = 25
"""Characters. A shorter translation may be only a name or a loan."""

Pairs = Sequence[tuple[str, str]]
Liable = np.ndarray | int
"""The sum of the reasons for which each line may be dropped."""


class Screen(msgspec.Struct):
    own: list[str]
    """The writing systems of the project's language."""
    identifier: Identifier
    lengths: dict[str, dict[str, Lengths]]
    """By writing system, and then by the translation's language."""
    vetoes: dict[str, Veto] = {}
    """How far a ready model is believed, in each writing system."""

    @classmethod
    def learn(
        cls,
        own: Sequence[Sample],
        contact: Sequence[Sample] = (),
        pairs: Mapping[tuple[str, str], Pairs] = {},
        progress: Progress = lambda *_: None,
        ready: Ready | None = None,
    ) -> Self:
        lengths: dict[str, dict[str, Lengths]] = {sample.tag: {} for sample in own}
        for (tag, translated_into), accepted in pairs.items():
            lengths[tag][translated_into] = Lengths.learn(accepted)
        vetoes = {
            sample.tag: veto
            for sample in own
            if ready and (veto := Veto.learn(ready, sample.tag, list(chain(*sample.texts.values()))))
        }
        return cls(list(lengths), Identifier.learn([*own, *contact], progress), lengths, vetoes)

    def dump(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def load(cls, content: bytes) -> Self:
        return msgspec.msgpack.decode(content, type=cls)


class Screening:
    """Lines come a block at a time. Each is judged in the writing system of `tags` that suits it best."""

    def __init__(
        self, screen: Screen, tags: Sequence[str] = (), dialect: str = "", ready: Ready | None = None
    ) -> None:
        self.screen, self.tags, self.dialect, self.ready = screen, tags or screen.own, dialect, ready
        self._seen, self._verdicts = Seen(), Counter[int]()

    def lines(self, lines: Sequence[str], liable: Liable = -1) -> np.ndarray:
        """Each one's verdict."""
        return self._finish(lines, mildest([self._judge(lines, tag) for tag in self.tags]), liable)

    def pairs(self, pairs: Pairs, translated_into: str, liable: Liable = -1) -> np.ndarray:
        """A sentence may come again with another translation, and is never too short."""
        texts = [text for text, _ in pairs]
        found = [
            self._judge(texts, tag) | self.screen.lengths[tag].get(translated_into, Lengths()).judge(pairs)
            for tag in self.tags
        ]
        verdicts, translations = mildest(found), [translation for _, translation in pairs]
        unsound = self._unsound(translations, translated_into) & (verdicts & Reason.COPIED.value == 0)
        verdicts[unsound] |= Reason.TRANSLATION.value
        return self._finish(list(map("\t".join, pairs)), verdicts, liable & ~Reason.SHORT.value)

    @property
    def unknown(self) -> list[str]:
        """The writing systems with too little accepted text for their language to be judged."""
        return [
            tag for tag in self.tags if not (self._knows(tag) or (self.ready and tag in self.screen.vetoes))
        ]

    @property
    def cautions(self) -> list[str]:
        """What a user should be told of how little it has to go by."""
        profiles = self.screen.identifier.profiles
        listed = [tag for tag in self.tags if self._knows(tag) and profiles[tag].lines < ENOUGH_LINES]
        unknown = [f"{tag} {self.dialect}".strip() for tag in self.unknown]
        return [*map(TOO_LITTLE.format, unknown), *map(ONLY_WORDS.format, listed)]

    @property
    def read(self) -> int:
        return self._verdicts.total()

    @property
    def kept(self) -> int:
        return self._verdicts[0]

    @property
    def dropped(self) -> Counter[str]:
        return counted(self._verdicts)

    def _knows(self, tag: str) -> bool:
        return self.screen.identifier.profiles[tag].knows(self.dialect)

    def _judge(self, lines: Sequence[str], tag: str) -> np.ndarray:
        identifier = self.screen.identifier
        verdicts = identifier.profiles[tag].judge(lines, self.dialect)
        if self._knows(tag):
            undecided = verdicts & Reason.NOT_OURS.value == 0
            own = [known for known in self.screen.own if known in identifier.known]
            foreign = identifier.rules_out(list(compress(lines, undecided.tolist())), own)
            verdicts[undecided] |= foreign * Reason.LANGUAGE.value
        if self.ready and (veto := self.screen.vetoes.get(tag)):
            undecided = verdicts & Reason.NOT_OURS.value == 0
            foreign = veto.judge(self.ready, list(compress(lines, undecided.tolist())))
            verdicts[undecided] |= foreign * Reason.LANGUAGE.value
        return verdicts

    def _unsound(self, lines: Sequence[str], tag: str) -> np.ndarray:
        """It is lenient, since a project has little text in the language of its translations."""
        identifier = self.screen.identifier
        if tag not in identifier.profiles:
            return np.zeros(len(lines), bool)
        faults = (
            identifier.profiles[tag].judge(lines) & (Reason.SCRIPT | Reason.REPEATS | Reason.SYMBOLS).value
        )
        long = np.array([len(line) >= TELLING for line in lines], bool)
        return (faults > 0) | (long & identifier.rules_out([line[:MAX_TEXT] for line in lines], [tag]))

    def _finish(self, lines: Sequence[str], verdicts: np.ndarray, liable: Liable) -> np.ndarray:
        """Only sound lines enter the index, or a damaged copy that came first would cost the good one."""
        unreadable = verdicts & Reason.UNREADABLE.value
        verdicts = np.where(unreadable, unreadable, verdicts) & liable
        sound = verdicts == 0
        verdicts[sound] = self._seen.add(list(compress(lines, sound.tolist())))
        verdicts &= liable
        self._verdicts.update(verdicts.tolist())
        return verdicts
