"""A translator's training pairs, with inputs that err as often as those of new sentences will."""

import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from msgspec.structs import replace
from pydantic import BaseModel

from lexicon.glossing.evidence import Evidence
from lexicon.glossing.glosser import Glosser
from training.metrics import reports
from training.spec.rows import PairRow
from training.spec.translating import Cue
from training.synthesis import cues, notation
from training.synthesis.drafts import Drafter, Linked, link
from workbench.writing import words
from workbench.writing.text import letters

MOST_FOLDS = 6


class Side(BaseModel):
    """All that one direction needs besides the model."""

    into_own: bool
    drafter: Drafter
    labels: set[str]
    by_model: bool = True
    """Whether the model gives the translation, rather than the draft."""

    def input(self, text: Sequence[Cue]) -> str:
        if self.into_own:
            return notation.drafted(text, self.drafter)
        return notation.glossed(text, self.drafter, self.labels)


class Lesson(NamedTuple):
    input: str
    output: str


@dataclass(frozen=True)
class Bitext:
    glosser: Glosser
    folds: int
    labels: dict[str, dict[str, float]]
    sides: list[Side]
    lessons: list[list[Lesson]]
    """Like `sides`, out of the project's language and then into it."""

    @classmethod
    def prepare(
        cls,
        evidence: Evidence,
        pairs: Sequence[PairRow],
        fitting: Callable[[float], int],
        progress: Callable[[str], None],
    ) -> Self:
        """Each pair is glossed and drafted by what the other folds teach.

        `fitting` says how many folds there is time for, if each takes so many seconds.
        """
        glosser, folds, read = _glossed(evidence, pairs, fitting, progress)
        progress("Aligning the examples")
        outward = [(read[False][pair.text], words.split(pair.translation)) for pair in pairs]
        inward = [(read[True][pair.translation], words.split(pair.text, evidence.letters)) for pair in pairs]
        labels = notation.common_labels(outward)
        sides, lessons = [], []
        for into_own, linked in ((False, link(outward)), (True, link(inward))):
            sides.append(side := Side(into_own=into_own, drafter=Drafter.learn(linked), labels=set(labels)))
            lessons.append(_lessons(side, linked, pairs))
        return cls(glosser, folds, labels, sides, lessons)

    def back_translated(self, texts: Sequence[str], alphabet: Sequence[str]) -> list[Lesson]:
        """Lessons in writing the language: each of its texts, from a draft of that text's translation."""
        outward, inward = self.sides
        drafts = list(map(outward.drafter.draft, cues.read(self.glosser, texts, False, alphabet)))
        read = cues.read(self.glosser, drafts, True, alphabet)
        return [Lesson(inward.input(said), text) for said, text in zip(read, texts, strict=True) if said]


def _glossed(
    evidence: Evidence,
    pairs: Sequence[PairRow],
    fitting: Callable[[float], int],
    progress: Callable[[str], None],
) -> tuple[Glosser, int, list[dict[str, list[Cue]]]]:
    """The whole glosser, the number of folds, and each side's cues by a glosser that has not seen them."""
    progress("Training the glosser")
    began = time.monotonic()
    glosser = Glosser.train(evidence)
    folds = max(2, min(MOST_FOLDS, fitting(time.monotonic() - began + 0.01)))
    progress("Glossing the examples")
    members = defaultdict(list)
    for pair in pairs:
        members[_fold(pair.text, folds)].append(pair)
    read: list[dict[str, list[Cue]]] = [{}, {}]
    for fold, some in members.items():
        others = [phrase for phrase in evidence.phrases if _fold(phrase.text, folds) != fold]
        blind = glosser if others == evidence.phrases else Glosser.train(replace(evidence, phrases=others))
        for into_own in (False, True):
            texts = reports.sides(some, into_own)[0]
            read[into_own].update(
                zip(texts, cues.read(blind, texts, into_own, evidence.letters), strict=True)
            )
    return glosser, folds, read


def _fold(text: str, folds: int) -> int:
    return zlib.crc32(letters(text).encode()) % folds


def _lessons(side: Side, linked: list[Linked], pairs: Sequence[PairRow]) -> list[Lesson]:
    folds = [_fold(pair.text, MOST_FOLDS) for pair in pairs]
    blind = {
        fold: side.model_copy(
            update={
                "drafter": Drafter.learn(
                    [each for each, its in zip(linked, folds, strict=True) if its != fold]
                )
            }
        )
        for fold in set(folds)
    }
    outputs = reports.sides(pairs, side.into_own)[1]
    return [
        Lesson(blind[fold].input(each.cues), output)
        for each, fold, output in zip(linked, folds, outputs, strict=True)
    ]
