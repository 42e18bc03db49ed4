"""Running text made of a gloss language's lines, with the dictionary's words put in."""

from collections.abc import Sequence
from random import Random

from training.crosslingual.glosses import WORD
from training.synthesis import classes
from training.synthesis.lexicon import Lexicon
from training.synthesis.sentence import Sentence

MOST = 400_000
"""Characters to look at, which take a second or two."""
COVERED = 0.3
"""A line with a smaller share of its words translated would only be more of the gloss language."""
SWITCHED = 0.25
"""The share of lines that are code-switched."""
STRETCH = 2, 6
"""The words between two switches."""


def rewritten(lexicon: Lexicon, lines: Sequence[str], random: Random) -> tuple[list[str], float]:
    """A sample of the lines, word for word or code-switched, and the share of its words in the dictionary."""
    made, size, known, total = [], 0, 0.0, 0
    for line in random.sample(lines, len(lines)):
        words = WORD.findall(line)
        if (coverage := lexicon.coverage([words])) >= COVERED:
            made.append((_switched if random.random() < SWITCHED else _whole)(lexicon, line, random))
        known, total, size = known + coverage * len(words), total + len(words), size + len(line)
        if size >= MOST:
            break
    return list(dict.fromkeys(made)), known / max(total, 1)


def _whole(lexicon: Lexicon, line: str, random: Random) -> str:
    return classes.rewrite(lexicon, Sentence([line], [None]), random).tokens[0]


def _switched(lexicon: Lexicon, line: str, random: Random) -> str:
    """Speakers switch between phrases, so every other stretch of words is left as it was."""
    words, stretches, start = line.split(), [], 0
    ours = random.random() < 0.5 or len(words) <= STRETCH[1]
    while start < len(words):
        stretch = " ".join(words[start : (start := start + random.randint(*STRETCH))])
        stretches.append(_whole(lexicon, stretch, random) if ours else stretch)
        ours = not ours
    return " ".join(stretches)
