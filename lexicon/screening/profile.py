"""What one writing system's accepted text is like, in each of its dialects."""

from collections.abc import Mapping, Sequence
from itertools import chain, compress
from random import Random
from typing import NamedTuple, Self

import msgspec
import numpy as np

from lexicon.screening.block import Block
from lexicon.screening.limits import Limits
from lexicon.screening.reader import MEASURES, Material, Reader
from lexicon.screening.reasons import mildest, unreadable
from workbench.writing.inventory import Stocktaker, named_scripts, scripts_of

ENOUGH_LINES, ENOUGH_HEADWORDS = 30, 200
TOO_LITTLE = (
    "There is too little accepted text in {} to know its language, so no line in it is dropped for that: "
    f"it takes {ENOUGH_LINES} sentences or {ENOUGH_HEADWORDS} headwords."
)
ONLY_WORDS = (
    "Only a word list tells what {} is like, so good lines may be dropped as another language: "
    f"{ENOUGH_LINES} checked sentences make a better judge."
)
MOST_CHARACTERS, MOST_HEADWORDS = 400_000, 20_000
FOLDS = 4
CORE = 0.6
"""The share of the accepted lines, the most typical, that the rest are checked against."""
WORDS_A_LINE = 12
LISTED_SPREAD = 1.8


class Sample(NamedTuple):
    """What a project has accepted in one writing system. `texts` are by dialect, in their order."""

    tag: str
    texts: Mapping[str, Sequence[str]] = {}
    headwords: Sequence[str] = ()
    alphabet: Sequence[str] = ()


class Profile(msgspec.Struct):
    tag: str
    reader: Reader
    dialects: dict[str, Limits]
    """Those with enough text to go by. Text of no stated dialect is under the empty name."""
    otherwise: Limits
    lines: int
    headwords: int

    @property
    def knows_language(self) -> bool:
        return bool(self.dialects)

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, Material]:
        """And the part of the sample that it took for the language."""
        by_dialect = _shared_out(sample.texts)
        texts = list(chain(*by_dialect.values()))
        dialects = np.repeat(list(by_dialect), list(map(len, by_dialect.values()))) if texts else np.array([])
        headwords = Random(0).sample(
            sorted(set(sample.headwords)), min(len(set(sample.headwords)), MOST_HEADWORDS)
        )
        scripts = (
            scripts_of(texts)
            + scripts_of(texts[:ENOUGH_LINES])  # No later file outvotes the script of the first.
            + scripts_of(headwords)
            + scripts_of(sample.alphabet)
            + named_scripts(sample.tag)
        )
        trials = Trials(list(dict.fromkeys(scripts)), sample.alphabet, Material(texts, headwords))
        groups = {name: dialects == name for name, lines in by_dialect.items() if len(lines) >= ENOUGH_LINES}
        if not groups and len(texts) >= ENOUGH_LINES:
            groups = {"": np.ones(len(texts), bool)}
        limits, sound = trials.by_text(groups) if groups else ({}, np.ones(len(texts), bool))
        if not limits and len(headwords) >= ENOUGH_HEADWORDS:
            limits = {"": trials.by_headwords()}
        material = Material(list(compress(texts, sound)), headwords)
        otherwise = Limits(strays=1) if sample.alphabet else Limits()
        return cls(
            sample.tag, trials.reader(material), limits, otherwise, len(texts), len(headwords)
        ), material

    def knows(self, dialect: str) -> bool:
        return dialect in self.dialects if dialect else self.knows_language

    def judge(self, lines: Sequence[str], dialect: str = "") -> np.ndarray:
        """A line passes if it suits any dialect. A named one with little text is not held to another's."""
        limits = [self.dialects.get(dialect, self.otherwise)] if dialect else list(self.dialects.values())
        found = unreadable(lines)
        measures = self.reader.measure(Block(list(compress(lines, (found == 0).tolist()))))
        found[found == 0] = mildest([each.judge(measures) for each in limits or [self.otherwise]])
        return found


class Trials:
    """Measuring accepted text with readers that have not seen it, as new text will be measured."""

    def __init__(self, scripts: list[str], alphabet: Sequence[str], material: Material) -> None:
        self._stocktaker, (self.texts, self.headwords) = Stocktaker(scripts, alphabet), material

    def reader(self, material: Material) -> Reader:
        return Reader.learn(self._stocktaker, material)

    def by_text(self, groups: dict[str, np.ndarray]) -> tuple[dict[str, Limits], np.ndarray]:
        """And which lines are sound. Accepted text has some foreign lines, which must not teach."""
        # Neighbouring lines share names and subjects, so a fold is one stretch of each dialect's text.
        folds, sound = np.full(len(self.texts), -1), np.ones(len(self.texts), bool)
        for group in groups.values():
            folds[group] = np.arange(group.sum()) * FOLDS // group.sum()
        measures, core = self._unseen(folds, sound), sound.copy()
        for group in groups.values():
            core[group] = measures["gain"][group] >= np.quantile(measures["gain"][group], 1 - CORE)
        strictly = self._unseen(folds, core)
        for group in groups.values():
            plain = Limits.learn(strictly[group & core])
            foreign = (plain.margin(strictly[group]) < -1) | (strictly["foreign"][group] > 0.6)
            sound[group] = ~foreign if foreign.mean() < 0.5 else True
        if not sound.all():
            measures = self._unseen(folds, sound)
        return {name: Limits.learn(measures[group & sound]) for name, group in groups.items()}, sound

    def by_headwords(self) -> Limits:
        """Sentences have endings and particles that a word list lacks, so they get more room."""
        found = []
        for fold in range(FOLDS):
            held = self.headwords[fold::FOLDS]
            rest = [word for number, word in enumerate(self.headwords) if number % FOLDS != fold]
            lines = [
                " ".join(held[at : at + WORDS_A_LINE]).lower() for at in range(0, len(held), WORDS_A_LINE)
            ]
            found.append(self.reader(Material(self.texts, rest)).measure(Block(lines)))
        learnt = Limits.learn(np.concatenate(found))
        return Limits(strays=learnt.strays + 2, usual=learnt.usual, spread=LISTED_SPREAD * learnt.spread)

    def _unseen(self, folds: np.ndarray, teaching: np.ndarray) -> np.ndarray:
        measures = np.zeros(len(self.texts), MEASURES)
        for fold in range(FOLDS):
            reader = self.reader(
                Material(list(compress(self.texts, teaching & (folds != fold))), self.headwords)
            )
            measures[folds == fold] = reader.measure(Block(list(compress(self.texts, folds == fold))))
        return measures


def _shared_out(texts: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Distinct lines from all through each dialect's text, with the same room for every dialect."""
    chosen = {}
    for dialect, lines in texts.items():
        distinct = list(dict.fromkeys(filter(str.strip, lines)))
        step = max(1, sum(map(len, distinct)) * len(texts) / MOST_CHARACTERS)
        chosen[dialect] = [distinct[int(at)] for at in np.arange(0, len(distinct), step)]
    return chosen
