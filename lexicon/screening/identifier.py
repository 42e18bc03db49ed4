"""Which of a project's languages a line is in, if it is in any."""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import NamedTuple, Self

import msgspec
import numpy as np

from lexicon.screening.classifier import Classifier
from lexicon.screening.profile import Profile, Sample
from lexicon.screening.reasons import Reason
from workbench.writing.text import LETTER

UNKNOWN = "und"
RULED_OUT = 0.1
"""A line is in another of the languages if its chance of being in the wanted one is lower."""

Progress = Callable[[str, float], None]


class Guesses(NamedTuple):
    tags: np.ndarray
    confidences: np.ndarray
    """How often such a choice among the known languages is right. It is 0 for a line in none of them."""


class Identifier(msgspec.Struct):
    """The classifier must choose one of its languages, so each language's own model may reject the choice."""

    profiles: dict[str, Profile]
    classifier: Classifier | None

    @classmethod
    def learn(cls, samples: Sequence[Sample], progress: Progress = lambda *_: None) -> Self:
        profiles, materials = {}, {}
        for number, sample in enumerate(samples):
            progress("Learning how each language is spelt", number / (len(samples) + 1))
            profiles[sample.tag], material = Profile.learn(sample)
            if profiles[sample.tag].knows_language:
                materials[sample.tag] = material
        if len(materials) < 2:
            return cls(profiles, None)
        progress("Learning to tell the languages apart", len(samples) / (len(samples) + 1))
        return cls(profiles, Classifier.learn(materials))

    @property
    def known(self) -> list[str]:
        """The languages of which there was enough text."""
        return [tag for tag, profile in self.profiles.items() if profile.knows_language]

    def identify(self, lines: Sequence[str]) -> Guesses:
        if self.classifier:
            tags, confidences = self.classifier.best(lines)
        else:
            tags, confidences = np.full(len(lines), (self.known or [UNKNOWN])[0]), np.ones(len(lines))
        accepted = np.zeros(len(lines), bool)
        for tag in self.known:
            verdicts = self.profiles[tag].judge(list(compress(lines, chosen := tags == tag)))
            accepted[chosen] = verdicts & Reason.NOT_OURS.value == 0
        accepted &= np.array([LETTER.search(line) is not None for line in lines], bool)
        return Guesses(np.where(accepted, tags, UNKNOWN), confidences * accepted)

    def rules_out(self, lines: Sequence[str], tags: Iterable[str]) -> np.ndarray:
        """Which lines are clearly in some other known language. None is, if one of these is unknown."""
        if not (self.classifier and (wanted := set(tags)) < set(self.known)):
            return np.zeros(len(lines), bool)
        return self.classifier.chance_of(wanted, lines) < RULED_OUT
