"""chrF++ (Popović, 2017): the letters and words that a translation shares with its reference."""

from collections.abc import Mapping, Sequence

from sacrebleu.metrics.chrf import CHRF

LONGEST_RUN, LONGEST_PHRASE = 6, 2
RECALL_WEIGHT = 4
WITNESS_WEIGHT = 0.5


def chrf(translations: Sequence[str], references: Sequence[str]) -> float:
    return CHRF(word_order=LONGEST_PHRASE).corpus_score(translations, [references]).score


def consensus(candidates: Mapping[str, float], witness: str = "") -> str:
    """The candidate that scores best against the others, each weighted by how likely it is.

    A `witness` is another system's translation. It has a say, but is never chosen.
    """
    if len(candidates) == 1:
        return next(iter(candidates))
    votes = [*candidates.items()]
    if witness.strip():
        votes.append((witness, WITNESS_WEIGHT * sum(candidates.values())))
    grams = {text: _grams(text) for text, _ in votes}

    def expected(text: str) -> float:
        return sum(weight * _agreement(grams[text], grams[other]) for other, weight in votes)

    return max(candidates, key=expected)


def _grams(text: str) -> list[set[object]]:
    """A set for each length. Scoring every pair by sacrebleu would cost more than the model does."""
    words = tuple(text.split())
    found = []
    for items, longest in (("".join(words), LONGEST_RUN), (words, LONGEST_PHRASE)):
        for size in range(1, longest + 1):
            grams = set[object]()
            for start in range(len(items) - size + 1):
                gram: object = items[start : start + size]
                while gram in grams:  # Each repeat counts as a gram of its own.
                    gram = (gram, None)
                grams.add(gram)
            found.append(grams)
    return found


def _agreement(ours: list[set[object]], theirs: list[set[object]]) -> float:
    return sum(
        (1 + RECALL_WEIGHT) * len(one & other) / (RECALL_WEIGHT * len(other) + len(one))
        for one, other in zip(ours, theirs, strict=True)
        if other
    ) / sum(map(bool, theirs))
