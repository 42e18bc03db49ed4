"""Finding which stretch of a written word stands for each of its morphemes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from lexicon.glossing.spelling import clusters

ROUNDS = 8
LONGEST = 30
MOST_PARTS = 8
AT_ONCE = 15_000
"""Words that are learned from together. It bounds the memory."""
NOVELTY = 1.0
LETTER = 0.1
"""The chance of each letter of a stretch that its gloss has not been seen with."""
SILENT = 0.003

Glossed = tuple[str, tuple[str, ...]]
"""A word's exact key, and its glosses."""


def aligned(key: str, forms: Sequence[str]) -> list[str]:
    """The stretches of the word that are most like the morphemes' own forms."""
    if "".join(forms) == key:
        return list(forms)
    parts, letters = [clusters(form) for form in forms], clusters(key)
    under = [letter[0] for part in parts for letter in part]
    place = {len(under): len(letters)}
    for edit in Levenshtein.opcodes(under, [letter[0] for letter in letters]):
        # Letters that come between two morphemes go to the second.
        for step in range(max(edit.src_end - edit.src_start, 1)):
            place.setdefault(edit.src_start + step, min(edit.dest_start + step, edit.dest_end))
    cuts = [0, *(place[at] for at in accumulate(map(len, parts[:-1]))), len(letters)]
    return ["".join(letters[start:end]) for start, end in pairwise(cuts)]


def learned(words: Sequence[Glossed]) -> dict[Glossed, list[str]]:
    """Cuts each word so that a gloss has the same stretch in as many words as it can.

    It is expectation-maximisation, with each word left out of the counts that it is cut by: otherwise a
    rare stem would take whatever letters it liked. Words that are too long are left out.
    """
    fitting = [word for word in words if len(clusters(word[0])) <= LONGEST and len(word[1]) <= MOST_PARTS]
    fitting.sort(key=lambda word: max(word[1], key=len))
    found: dict[Glossed, list[str]] = {}
    for start in range(0, len(fitting), AT_ONCE):
        found |= _learned(fitting[start : start + AT_ONCE])
    return found


class _Shape:
    """Words with as many letters and glosses as each other. Arrays are [word, gloss, stretch]."""

    def __init__(self, words: list[Glossed], glosses: dict[str, int], stretches: dict[str, int]) -> None:
        self.words, self.letters = words, [clusters(key) for key, _ in words]
        self.size = len(self.letters[0]) + 1
        self.starts, self.ends = np.triu_indices(self.size)
        spans = list(zip(self.starts.tolist(), self.ends.tolist(), strict=True))
        texts = []
        for (key, _), letters in zip(words, self.letters, strict=True):
            at = [0, *accumulate(map(len, letters))]
            texts.append([stretches.setdefault(key[at[i] : at[j]], len(stretches)) for i, j in spans])
        self.glosses = np.array([[glosses.setdefault(g, len(glosses)) for g in each] for _, each in words])
        self.pairs = self.glosses[:, :, None] << 32 | np.array(texts)[:, None, :]
        self.base = np.where(self.starts == self.ends, SILENT, LETTER ** (self.ends - self.starts))
        self.own = np.zeros(self.pairs.shape)

    def chances(self, counts: np.ndarray) -> np.ndarray:
        """As [gloss, word, start, end]."""
        table = np.zeros((*self.glosses.shape, self.size, self.size))
        others = np.maximum(counts[self.pairs] - self.own, 0)
        # Every word has an empty stretch at every place, which says nothing about the gloss.
        others[:, :, self.starts == self.ends] *= SILENT
        table[:, :, self.starts, self.ends] = others + NOVELTY * self.base
        return table.swapaxes(0, 1)

    def expect(self, counts: np.ndarray) -> None:
        table = self.chances(counts)
        edges = np.broadcast_to(np.eye(self.size)[:, None], (self.size, len(self.words), self.size))
        forward, backward = [edges[0]], [edges[-1]]
        for ahead, behind in zip(table, table[::-1], strict=True):
            forward.append(np.einsum("wi,wij->wj", forward[-1], ahead))
            backward.insert(0, np.einsum("wij,wj->wi", behind, backward[0]))
        around = np.array(forward[:-1])[:, :, self.starts] * np.array(backward[1:])[:, :, self.ends]
        self.own = (around * table[:, :, self.starts, self.ends] / forward[-1][:, -1:]).swapaxes(0, 1)

    def best(self, counts: np.ndarray) -> dict[Glossed, list[str]]:
        table = self.chances(counts)
        score, came = table[0][:, 0], []
        for step in table[1:]:
            paths = score[:, :, None] * step
            came.append(paths.argmax(1))
            score = paths.max(1)
        cuts = [np.full(len(self.words), self.size - 1)]
        for back in reversed(came):
            cuts.insert(0, back[np.arange(len(self.words)), cuts[0]])
        return {
            word: ["".join(letters[start:end]) for start, end in pairwise([0, *ends])]
            for word, letters, ends in zip(self.words, self.letters, np.array(cuts).T.tolist(), strict=True)
        }


def _learned(words: list[Glossed]) -> dict[Glossed, list[str]]:
    alike = defaultdict(list)
    for word in words:
        alike[len(clusters(word[0])), len(word[1])].append(word)
    glosses: dict[str, int] = {}
    stretches: dict[str, int] = {}
    shapes = [_Shape(group, glosses, stretches) for group in alike.values()]
    distinct, numbers = np.unique(np.concatenate([s.pairs.ravel() for s in shapes]), return_inverse=True)
    ends = list(accumulate(shape.pairs.size for shape in shapes))
    for shape, own in zip(shapes, np.split(numbers, ends[:-1]), strict=True):
        shape.pairs = own.reshape(shape.pairs.shape)
    counts: np.ndarray = np.zeros(len(distinct))
    for _ in range(ROUNDS):
        for shape in shapes:
            shape.expect(counts)
        counts = np.bincount(numbers, np.concatenate([shape.own.ravel() for shape in shapes]))
    return {word: cut for shape in shapes for word, cut in shape.best(counts).items()}
