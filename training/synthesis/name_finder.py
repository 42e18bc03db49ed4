"""Finding the names in the project's running text by their capitals, and giving each a type."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from training.crosslingual.glosses import Key, key
from training.crosslingual.projecting import OUTSIDE
from training.synthesis.lexicon import Lexicon
from training.synthesis.linear import indicators, second_opinion, shares
from training.synthesis.names import Name, names_in
from training.synthesis.sentence import Label, Sentence
from training.synthesis.teacher import Teacher
from training.synthesis.usage import Usage, continues

FEWEST_CAPITALS, MOST_CAPITALS = 0.002, 0.2
"""Of the words inside sentences. With more, capitals mark something else, such as all nouns."""
AROUND = 3
"""Words on each side of a name that the teacher is shown."""
MOST_CONTEXTS = 12
LISTED = 2.0
"""The weight of a type that labelled sentences give, against the teacher's."""
DOUBT = 0.25
"""The weight of the teacher's "no name": it misses many that are unlike the source's."""
SURE = 0.7


class Place(NamedTuple):
    tokens: list[str]
    start: int
    end: int


def marks_names(usage: Usage) -> bool:
    return FEWEST_CAPITALS < usage.capital_share < MOST_CAPITALS


class NameFinder:
    """`types` begins with `OUTSIDE`, since months, languages and titles can have capitals too."""

    def __init__(
        self,
        usage: Usage,
        labelled: Sequence[Sentence],
        lexicons: Iterable[Lexicon],
        teacher: Teacher | None,
    ) -> None:
        self.usage = usage
        listed = _listed(labelled)
        self.types = [OUTSIDE, *sorted({kind for kinds in listed.values() for kind in kinds} - {OUTSIDE})]
        self._text = [(tokens, self._runs(tokens)) for tokens in usage.sentences if _is_prose(tokens)]
        places: dict[Name, list[Place]] = defaultdict(list)
        for tokens, runs in self._text:
            for start, end in runs:
                places[tuple(tokens[start:end])].append(Place(tokens, start, end))
        self._places = dict(sorted(places.items(), key=lambda item: -len(item[1])))
        self.chances: dict[Name, np.ndarray] = {}
        if not places:
            return

        glosses = defaultdict(list)
        for sense in (sense for lexicon in lexicons for sense in lexicon.entries):
            glosses[tuple(map(usage.key, sense.words))].append((sense.gloss, sense.capitalised))
        votes = np.array([self._looked_up(name, listed, glosses) for name in self._places])
        if teacher:
            votes += self._asked(teacher)
        features = indicators(map(self._features, self._places))
        prior = np.tile(shares(votes.sum(0) + 1), (len(votes), 1))
        guessed = second_opinion(features / 2, votes, prior)
        self.chances = dict(zip(self._places, shares(((votes + guessed) * guessed**0.5) ** 2), strict=True))

    def names(self) -> dict[str, list[Name]]:
        """Those of each type that leave little doubt."""
        found = defaultdict(list)
        for name, chances in self.chances.items():
            if chances.argmax() and chances.max() > SURE:
                found[self.types[chances.argmax()]].append(name)
        return dict(found)

    def sentences(self) -> list[Sentence]:
        """The text, without the sentences that only repeat names which many others have."""
        met, kept = Counter[Name](), []
        for tokens, runs in self._text:
            names = [tuple(tokens[start:end]) for start, end in runs]
            if not names or min(met[name] for name in names) < MOST_CONTEXTS:
                met.update(names)
                kept.append(Sentence(tokens, self._labels(tokens, runs)))
        return kept

    def _labels(self, tokens: list[str], runs: list[tuple[int, int]]) -> list[Label]:
        # A first word that never stands inside a sentence may or may not be a name.
        labels: list[Label] = [
            None if token[0].isupper() and self.usage.capitals(token) == 0.5 else OUTSIDE for token in tokens
        ]
        for start, end in runs:
            outside, *inside = self.chances[tuple(tokens[start:end])].tolist()
            for at in range(start, end):
                tags = [f"{'B' if at == start else 'I'}-{kind}" for kind in self.types[1:]]
                labels[at] = {OUTSIDE: outside, **dict(zip(tags, inside, strict=True))}
        return labels

    def _runs(self, tokens: list[str]) -> list[tuple[int, int]]:
        """The bounds of each run of capitalised words."""
        capital = [token[0].isupper() for token in tokens]

        def is_named(at: int) -> bool:
            if not capital[at]:
                return False
            share = self.usage.capitals(tokens[at])
            if at + 1 < len(tokens) and capital[at + 1] and share == 0.5:
                return True
            return share > 0.5 or (at > 0 and continues(tokens[at - 1]) and share > 0.03)

        runs = [list(run) for named, run in groupby(range(len(tokens)), is_named) if named]
        return [(run[0], run[-1] + 1) for run in runs]

    def _looked_up(
        self, name: Name, listed: dict[Key, Counter[str]], glosses: dict[Key, list[tuple[Key, bool]]]
    ) -> np.ndarray:
        """The types that labelled sentences give the name itself or its glosses."""
        meanings = glosses.get(tuple(map(self.usage.key, name)), [])
        found = Counter[str]()
        for words in (key(*name), *(gloss for gloss, capitalised in meanings if capitalised)):
            found.update(listed.get(words, {}))
        votes = LISTED * shares(np.array([found[kind] for kind in self.types], dtype=float))
        if len(name) == 1 and (self.usage.capitals(name[0]) < 0.5 or len(name[0]) == 1):
            votes[0] += 1
        return votes

    def _asked(self, teacher: Teacher) -> np.ndarray:
        """The commonest names first, and then again in other places, for as long as there is time."""
        questions, room = [], teacher.words
        for turn in range(3):
            for row, places in enumerate(self._places.values()):
                if turn < len(places) and room > 0:
                    tokens, start, end = places[turn * len(places) // min(3, len(places))]
                    first = max(0, start - AROUND)
                    questions.append((row, Place(tokens[first : end + AROUND], start - first, end - first)))
                    room -= len(questions[-1][1].tokens)
        to_type = np.array([[(tag[2:] or tag) == kind for kind in self.types] for tag in teacher.labels])
        votes = np.zeros((len(self._places), len(self.types)))
        for (row, place), answer in zip(questions, teacher([p.tokens for _, p in questions]), strict=True):
            votes[row] += answer[place.start : place.end].mean(0) @ to_type
        votes[:, 0] *= DOUBT
        result: np.ndarray = shares(votes) * np.minimum(1, 2 * votes.sum(1, keepdims=True))
        return result

    def _features(self, name: Name) -> Iterator[Hashable]:
        words = list(map(self.usage.key, name))
        yield from (("length", min(len(name), 3)), ("capitals", name[0].isupper()), ("first", words[0]))
        yield "usual", round(2 * self.usage.capitals(name[0])), len(name) > 1
        yield from (("word", word) for word in words)
        yield from (("end", words[-1][-length:]) for length in (2, 3))
        beside: dict[Hashable, None] = {}
        for tokens, start, end in self._places[name][:MOST_CONTEXTS]:
            beside["before", *map(self.usage.key, tokens[start - 1 : start])] = None
            beside["after", *map(self.usage.key, tokens[end : end + 1])] = None
        yield from beside


def _is_prose(tokens: list[str]) -> bool:
    """In headings and lists, capitals mean little."""
    return sum(token[0].islower() for token in tokens) >= sum(token[0].isupper() for token in tokens) - 1


def _listed(sentences: Sequence[Sentence]) -> dict[Key, Counter[str]]:
    """How often each name has each type, and each capitalised word is in none."""
    listed: dict[Key, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for start, end, kind in names_in(sentence):
            listed[key(*sentence.tokens[start:end])][kind] += 1
        for token, label in zip(sentence.tokens[1:], sentence.labels[1:], strict=True):
            if label == OUTSIDE and token[:1].isupper():
                listed[key(token)][OUTSIDE] += 1
    return listed
