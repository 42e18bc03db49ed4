"""Scores of predicted labels, in points from 0 to 100. Each takes a list of labels for each sentence."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from random import Random
from statistics import fmean, stdev

Labels = Sequence[Sequence[str]]
Metric = Callable[[Labels, Labels], float]


def accuracy(gold: Labels, predicted: Labels) -> float:
    return 100 * fmean(a == b for a, b in zip(chain(*gold), chain(*predicted), strict=True))


def macro_f1(gold: Labels, predicted: Labels) -> float:
    """The mean F1 of the gold labels, so that a rare label counts as much as a common one."""
    wanted, given = Counter(chain(*gold)), Counter(chain(*predicted))
    right = Counter(a for a, b in zip(chain(*gold), chain(*predicted), strict=True) if a == b)
    return 100 * fmean(2 * right[label] / (wanted[label] + given[label]) for label in wanted)


def name_f1(gold: Labels, predicted: Labels) -> float:
    """F1 over whole names, as CoNLL's scorer gives it: a name is right if its type and both ends are."""
    wanted, given = _names(gold), _names(predicted)
    return 200 * len(wanted & given) / max(len(wanted) + len(given), 1)


def margin(metric: Metric, gold: Labels, before: Labels, after: Labels, draws: int = 100) -> float:
    """How far the gain would move, 19 times in 20, on another test set of this size: a paired bootstrap."""
    random = Random(0)
    size = min(len(gold), 500)
    gains = []
    for _ in range(draws):
        drawn = random.choices(range(len(gold)), k=size)
        wanted, old, new = ([labels[at] for at in drawn] for labels in (gold, before, after))
        gains.append(metric(wanted, new) - metric(wanted, old))
    return float(1.96 * stdev(gains) * (size / len(gold)) ** 0.5)


def _names(sentences: Labels) -> set[tuple[int, int, int, str]]:
    names = set()
    for number, tags in enumerate(sentences):
        start, kind = 0, None
        for at, tag in enumerate([*tags, "O"]):
            if kind is not None and tag != f"I-{kind}":
                names.add((number, start, at, kind))
                kind = None
            if kind is None and tag != "O":
                start, kind = at, tag[2:]
    return names
