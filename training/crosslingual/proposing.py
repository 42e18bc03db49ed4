"""Proposing translations for the words that a dictionary lacks."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from training.crosslingual import vectors
from training.crosslingual.bilingual import Bilingual
from training.crosslingual.known import Known
from training.crosslingual.neighbours import Matches, Progress, centred, margins, nearest, products
from training.crosslingual.vectors import Space
from workbench.errors import Refusal
from workbench.writing.text import LETTER

MOST = 200
GLOSSES = 5
"""For each word."""
MOST_SENTENCES = 200_000
FEWEST_WORDS = 2000
"""Of running text, in each language that needs vectors trained."""
FEWEST_SEEDS = 40
LEAST_COUNT = 3
FOLDS = 4
MOST_TRIED = 500
NEIGHBOURS = 10
CANDIDATES = 30
# Signals: CSLS, spelling, pairs both ways, related headwords, gap in frequency, already a gloss, constant.
USUAL = np.array([5.0, 0, 6.0, 3, 3, 3.0, 0, 0, -0.5, 0, 0, -5.0])
HOLD = 0.1


class Proposal(NamedTuple):
    word: str
    count: int  # type: ignore[assignment]
    glosses: list[tuple[str, float]]
    """Best first, each with roughly the chance that it is right."""


class Trial(NamedTuple):
    """Of some dictionary words that were kept back, the shares with a listed gloss first, and in the first ten."""

    words: int
    at_1: float
    at_10: float


class Proposed(NamedTuple):
    words: list[Proposal]
    trial: Trial
    vectors_alone: Trial
    method: str
    """The mapping that did better on development words."""


def propose(
    own: Sequence[str],
    other: Sequence[str],
    known: Known,
    ready: Path | None = None,
    most: int = MOST,
    progress: Progress = lambda *_: None,
) -> Proposed:
    """For the `most` commonest words of `own` that are no headword. `ready` holds the other language's vectors."""
    if max(len(own), len(other)) > MOST_SENTENCES:
        raise Refusal(
            f"Word vectors are learnt from at most {MOST_SENTENCES:,} sentences a side: give fewer."
        )
    progress("Reading the text", 0)
    return Study(own, other, known, ready, progress).proposed(most, progress)


class Study:
    """Words are rows of the two spaces."""

    def __init__(self, own, other, known, ready, progress) -> None:
        given = vectors.read(ready) if ready else {}
        self.both = both = Bilingual(own, [*other, *given], known)
        for text, name in ((both.own, "the language"), (both.other, "the other language"))[
            : 1 if given else 2
        ]:
            if (size := sum(n for word, n in text.reader.seen.items() if LETTER.search(word))) < FEWEST_WORDS:
                raise Refusal(
                    f"Word vectors need {FEWEST_WORDS:,} words of text in {name}, and there are {size:,}: add more."
                )
        progress("Learning the language's word vectors", 0.1)
        self.own = vectors.trained(both.own)
        progress("Learning the other language's word vectors", 0.45)
        if given:
            first: dict[int, np.ndarray] = {}
            for word, vector in given.items():
                if (term := both.other.reader.term(word)) is not None and LETTER.search(word):
                    first.setdefault(term, vector)
            self.other = Space(np.array(list(first), int), centred(np.array(list(first.values()))))
        else:
            self.other = vectors.trained(both.other)
        self.glosses = self._glosses()

    def _glosses(self) -> dict[int, set[int]]:
        """For each headword in the text, its one-word glosses; -1 for one with no vector. "to go" counts as "go"."""
        rows = {term: row for row, term in enumerate(self.own.terms.tolist())}
        columns = {term: column for column, term in enumerate(self.other.terms.tolist())}
        found = defaultdict(set)
        for (_, headword), (words, _) in self.both.entries:
            if len(words) == 2 and columns.get(words[0], 10) < 10:
                words = words[1:]
            if headword in rows and len(words) == 1:
                found[rows[headword]].add(columns.get(words[0], -1))
        return dict(found)

    def proposed(self, most: int, progress: Progress) -> Proposed:
        both, counts = self.both, self.both.own.counts[self.own.terms]
        listed = [row for row in sorted(self.glosses) if counts[row] >= LEAST_COUNT]
        if (usable := sum(max(self.glosses[row]) >= 0 for row in listed)) < FEWEST_SEEDS:
            raise Refusal(
                f"Proposing needs {FEWEST_SEEDS} dictionary words that are used in the text, with glosses used in "
                f"the other language's, and there are {usable}: add entries or text."
            )
        Random(0).shuffle(listed)
        tried, *folds = (np.array(listed[at::FOLDS][:MOST_TRIED]) for at in range(FOLDS))
        progress("Trying it on dictionary words", 0.8)
        method = max(
            vectors.METHODS,
            key=lambda name: sum(sum(self.trial(f, self.csls(f, [*f, *tried], name)[0])[1:]) for f in folds),
        )
        weights = self.weights = self.fitted([self.signals(fold, [*fold, *tried], method) for fold in folds])
        trial = self.trial(tried, _ranked(*self.signals(tried, tried, method), weights))
        alone = self.trial(tried, self.csls(tried, tried, method)[0])
        progress("Proposing translations", 0.95)
        headwords = {headword for (_, headword), _ in both.entries}
        ours, theirs = both.own.reader.written(), both.other.reader.written()
        terms = self.own.terms.tolist()
        lacking = [
            r for r, t in enumerate(terms) if t not in headwords and t in ours and counts[r] >= LEAST_COUNT
        ]
        best = _ranked(*self.signals(np.array(lacking[:most], int), [], method), weights)
        best = best.where(best.ranks() < GLOSSES)
        glosses = defaultdict(list)
        for row, column, score in zip(*best.where(np.argsort(-best.scores)), strict=True):
            term = int(self.other.terms[column])
            glosses[row].append((theirs.get(term, both.other.keys[term]), float(score)))
        words = [Proposal(ours[terms[row]], int(counts[row]), glosses[row]) for row in lacking[:most]]
        return Proposed(words, trial, alone, method)

    def seeds(self, hidden: Collection[int]) -> np.ndarray:
        hidden = set(hidden)
        return np.array(
            [(r, c) for r, cs in self.glosses.items() if r not in hidden for c in sorted(cs) if c >= 0]
        )

    def csls(
        self, rows: np.ndarray, hidden: Collection[int], method: str, more=None
    ) -> tuple[Matches, np.ndarray]:
        ours, theirs = vectors.mapped(self.own, self.other, self.seeds(hidden), method)
        near = nearest(ours[rows], theirs, 3 * CANDIDATES)
        near = Matches(rows[near.rows], near.columns, near.scores)
        crowds = (
            near.crowding(len(ours), NEIGHBOURS),
            nearest(theirs, ours[:5000], NEIGHBOURS).crowding(len(theirs), NEIGHBOURS),
        )
        near = near._replace(scores=margins(near, *crowds))
        return near.where(near.ranks() < CANDIDATES), lambda r, c: margins(
            Matches(r, c, products(ours, theirs, r, c)), *crowds
        )

    def signals(self, rows: np.ndarray, hidden: Collection[int], method: str):
        both, width = self.both, len(self.other.terms)
        near, csls = self.csls(rows, hidden, method)
        gone = set(self.own.terms[list(hidden)].tolist())
        entries = both.entries
        both.entries = [e for e in entries if e[0][1] not in gone]
        listed = both.listed()
        both.prior = both.expected()
        both.entries = entries
        table = both.learnt(np.zeros((0, 2), int))
        seeds = self.seeds(hidden)
        like = nearest(self.own.vectors[rows], self.own.vectors[seeds[:, 0]], NEIGHBOURS)
        like = sparse.csr_array(
            (np.maximum(like.scores, 0) ** 2, (rows[like.rows], seeds[like.columns, 1])),
            (len(self.own.terms), width),
        )
        tables = [
            sparse.csr_array(t)[self.own.terms][:, self.other.terms]
            for t in (
                both.spelt,
                table.forth.sqrt(),
                table.back.T.sqrt(),
                (both.kin[0] @ listed).sqrt(),
                (both.kin[0] @ listed @ both.kin[1]).sqrt(),
            )
        ] + [like]
        cells = [near.rows * width + near.columns]
        for t in tables:
            part = t[rows].tocoo()
            found = Matches(rows[part.row], part.col, part.data)
            found = found.where(found.ranks() < NEIGHBOURS)
            cells.append(found.rows * width + found.columns)
        r, c = np.divmod(np.unique(np.concatenate(cells)), width)
        used = np.bincount(seeds[:, 1], minlength=width) > 0
        gap = np.log((r + 20) / (c + 20))
        values = [t[r, c] for t in tables]
        return (
            r,
            c,
            np.column_stack(
                [
                    csls(r, c),
                    values[0] ** 3,
                    *values,
                    np.abs(gap),
                    np.log(c + 20) - 7,
                    used[c],
                    np.ones(len(r)),
                ]
            ),
        )

    def right(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return np.array(
            [c in self.glosses[r] for r, c in zip(rows.tolist(), columns.tolist(), strict=True)], bool
        )

    def trial(self, rows: np.ndarray, matches: Matches) -> Trial:
        right, ranks = self.right(matches.rows, matches.columns), matches.ranks()
        return Trial(len(rows), *(len(set(matches.rows[right & (ranks < k)])) / len(rows) for k in (1, 10)))

    def fitted(self, lessons) -> np.ndarray:
        rows, columns, signals = map(np.concatenate, zip(*lessons, strict=True))
        right = self.right(rows, columns)
        wanted = right / np.maximum(np.bincount(rows, right), 1)[rows]

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds = np.exp(logits := np.minimum(signals @ weights, 50))
            totals, drift = 1 + np.bincount(rows, odds), weights - USUAL
            return np.log(totals).sum() - wanted @ logits + HOLD * drift @ drift, signals.T @ (
                odds / totals[rows] - wanted
            ) + 2 * HOLD * drift

        return optimize.minimize(loss, USUAL, jac=True, method="L-BFGS-B").x


def _ranked(rows: np.ndarray, columns: np.ndarray, signals: np.ndarray, weights: np.ndarray) -> Matches:
    odds = np.exp(np.minimum(signals @ weights, 50))
    return Matches(rows, columns, odds / (1 + np.bincount(rows, odds))[rows])
