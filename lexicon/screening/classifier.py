"""fastText, choosing among the languages that a project has text in."""

import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, cycle, product, repeat
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Self

import fasttext
import msgspec
import numpy as np

from lexicon.screening.block import Block, Lookup
from lexicon.screening.reader import Material
from workbench.writing.inventory import folded, in_word

LABEL = "__label__"
SETTINGS = {"dim": 16, "minn": 1, "maxn": 4, "lr": 0.5, "epoch": 4, "bucket": 50_000, "minCount": 2}
LESSONS = 3000
"""For each language, however much text it has, so that none is favoured."""
LONGEST_LESSON = 8
"""Words. Short stretches make it learn from every word, and not from the few that settle a sentence."""
RIVALS = 4
KEPT_BACK = 5
TRIALS, LONGEST_TRIAL = 600, 20
USUAL_LENGTH = 40
CALIBRATIONS = list(product(np.geomspace(0.1, 4, 17).tolist(), (0.0, 0.25, 0.5, 0.75, 1.0)))
SLIP = 0.001
"""The share of accepted text that is taken to be in some other language than it says."""

_plain = Lookup(lambda sign: ord(folded(sign) if in_word(sign) else " "))


def plain(lines: Sequence[str]) -> list[str]:
    """In lower case, with only letters and spaces. So no line can hold a label, or end early."""
    codes = _plain(block := Block(lines))
    codes[block.starts - 1] = ord("\n")
    return codes.tobytes().decode("utf-32-le").split("\n")[1:]


class Scores(NamedTuple):
    """For each line, its likeliest languages in order, the logarithms of their chances, and its length."""

    tags: np.ndarray
    logs: np.ndarray
    lengths: np.ndarray

    def chances(self, sharpness: float, growth: float) -> np.ndarray:
        """fastText averages over a line, so it is no surer of a long one until it is made so."""
        scale = sharpness * (self.lengths / USUAL_LENGTH) ** growth
        raised = np.exp((self.logs - self.logs[:, :1]) * scale[:, None])
        return raised / raised.sum(axis=1, keepdims=True)


class Classifier(msgspec.Struct, dict=True):
    content: bytes
    calibration: tuple[float, float] = (1, 0)

    @classmethod
    def learn(cls, materials: Mapping[str, Material]) -> Self:
        """The calibration is that of a trial classifier, on stretches of text that were kept from it."""
        taught, kept = {}, {}
        for tag, (texts, headwords) in materials.items():
            ends = [len(part) - len(part) // KEPT_BACK for part in (texts, headwords)]
            taught[tag] = Material(texts[: ends[0]], headwords[: ends[1]])
            kept[tag] = Material(texts[ends[0] :], headwords[ends[1] :])
        tags, lines = zip(*_labelled(kept, TRIALS, LONGEST_TRIAL), strict=True)
        scores = cls(_trained(taught))._scores(lines)
        right = scores.tags[:, 0] == np.array(tags)

        def loss(calibration: tuple[float, float]) -> float:
            best = scores.chances(*calibration)[:, 0]
            return -float(np.log(np.where(right, best, 1 - best) + SLIP).sum())

        return cls(_trained(materials), min(CALIBRATIONS, key=loss))

    def best(self, lines: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each line's likeliest language, and how often such a choice is right."""
        scores = self._scores(lines)
        return scores.tags[:, 0], scores.chances(*self.calibration)[:, 0]

    def chance_of(self, tags: Collection[str], lines: Sequence[str]) -> np.ndarray:
        scores = self._scores(lines)
        return (scores.chances(*self.calibration) * np.isin(scores.tags, list(tags))).sum(axis=1)

    def _scores(self, lines: Sequence[str]) -> Scores:
        texts, rivals = plain(lines), min(RIVALS, len(self._tags))
        labels, chances = self._model.predict(texts, k=rivals)
        tags = np.array([self._tags[label] for label in chain.from_iterable(labels)], str)
        logs = np.log(np.array(chances, float))
        return Scores(tags.reshape(-1, rivals), logs.reshape(-1, rivals), np.fromiter(map(len, texts), float))

    @cached_property
    def _model(self) -> Any:
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(self.content)
            return fasttext.load_model(file.name)

    @cached_property
    def _tags(self) -> dict[str, str]:
        return {label: label.removeprefix(LABEL) for label in self._model.labels}


def _trained(materials: Mapping[str, Material]) -> bytes:
    lessons = [f"{LABEL}{tag} {text}\n" for tag, text in _labelled(materials, LESSONS, LONGEST_LESSON)]
    Random(0).shuffle(lessons)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "model")).write_text("".join(lessons), "utf-8")
        # With more threads than one, no two trainings agree.
        fasttext.train_supervised(str(path), thread=1, verbose=0, **SETTINGS).save_model(str(path))
        return path.read_bytes()


def _labelled(materials: Mapping[str, Material], each: int, longest: int) -> Iterator[tuple[str, str]]:
    for tag, material in materials.items():
        yield from zip(repeat(tag, each), _stretches(material, longest), strict=False)


def _stretches(material: Material, longest: int) -> Iterator[str]:
    """Without end. Headwords are at most a quarter beside running text, since most of them are rare words."""
    random = Random(0)
    lines = [words for line in plain(material.texts) if (words := line.split())]
    headwords = " ".join(plain(material.headwords)).split()
    random.shuffle(lines)
    listed = len(headwords) / (len(headwords) + sum(map(len, lines)))
    listed = min(listed, max(0.25, 1 - len(lines) / 100))
    for words in cycle(lines or [[]]):
        length = random.randint(1, longest)
        if random.random() < listed:
            yield " ".join(random.choices(headwords, k=length))
        else:
            start = random.randint(-length // 2, max(0, len(words) - length // 2))
            yield " ".join(words[max(0, start) :][:length] or words)
