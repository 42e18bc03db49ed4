"""Votes on the parts of speech of the language's words, from the dictionary and from translations."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from training.crosslingual.aligning_counts import Unit, align
from training.crosslingual.glosses import key
from training.synthesis.lexicon import Lexicon, Sense
from training.synthesis.linear import shares
from training.synthesis.source_tags import SMALL, SourceTags, shape

Votes = Iterator[tuple[str, np.ndarray]]
"""A word's `Usage.key`, and a weight for each tag."""
Pair = tuple[list[str], list[str]]
"""Words of the language, and those of their translation."""

SLACK = 10
"""A gloss accounts for a word up to this many times as frequent as itself. A commoner one has other uses."""
DECLARED, IN_PHRASE, LINKED = 3.0, 0.6, 0.5
"""The weights of the dictionary's own part of speech, a word in a phrase and an aligned word."""
RARE = 1e-3


def from_glosses(lexicon: Lexicon, source: SourceTags) -> Votes:
    frequency = lexicon.usage.frequency
    votes: dict[str, np.ndarray] = defaultdict(source.none.copy)
    explained: dict[str, float] = defaultdict(float)
    for sense in lexicon.entries:
        words, declared = list(map(lexicon.usage.key, sense.words)), source.declared(sense)
        tags = source.only[declared] if declared else source.of(sense.gloss)
        if len(words) == 1 and tags.any():
            count = source.count(sense.gloss) + 1
            votes[words[0]] += tags * count**0.25 * (DECLARED if declared else 1)
            explained[words[0]] += 1 if declared else count / source.size
            continue
        if len(words) == 1:
            known = [(word,) for word in _words(sense) if source.count((word,))]
            tags = source.of(min(known, key=source.count, default=()))
        # The rarest word of a phrase is the likeliest to carry its meaning.
        for word, part in zip(words, shares(1 / np.array(list(map(frequency, words)))), strict=True):
            yield word, IN_PHRASE * part * min(1, RARE / frequency(word)) * tags
    for word, tags in votes.items():
        yield word, tags * min(1, SLACK * (explained[word] + RARE / SLACK) / frequency(word))


def from_phrases(lexicon: Lexicon, source: SourceTags) -> Votes:
    """Phrases are short translations, and often the only place where a dictionary has its particles."""
    return from_pairs(lexicon, source, [(list(s.words), _words(s)) for s in lexicon.entries], helped=False)


def from_pairs(lexicon: Lexicon, source: SourceTags, pairs: Sequence[Pair], helped: bool = True) -> Votes:
    """Project tags along word alignments. If `helped`, the dictionary's single words guide the alignment."""
    usage = lexicon.usage
    singles = [(list(s.words), _words(s)) for s in lexicon.entries if helped and len(s.words) == 1]
    keyed = [
        (list(map(usage.key, ours)), theirs)
        for ours, theirs in (*pairs, *singles)
        if ours and theirs and (len(ours) > 1) == (len(theirs) > 1)
    ]
    if not pairs or not keyed:
        return
    glosses = {word: key(word) for _, theirs in keyed for word in theirs}
    tags_of = {word: source.of(gloss) * word[0].isalpha() for word, gloss in glosses.items()}
    frequency = {word: (source.count(gloss) + 1) / source.size for word, gloss in glosses.items()}
    votes: dict[str, np.ndarray] = defaultdict(source.none.copy)
    met = Counter[str]()
    tables = align([(list(map(Unit, ours)), theirs) for ours, theirs in keyed])
    for (ours, theirs), table in zip(keyed, tables, strict=True):
        if len(ours) > 1:
            ratio = np.outer([1 / usage.frequency(word) for word in ours], [frequency[w] for w in theirs])
            links = table**2 * np.minimum(1, SLACK * ratio)
            for word, tags in zip(ours, links @ np.array([tags_of[w] for w in theirs]), strict=True):
                votes[word] += tags
            met.update(ours)
    for word, tags in votes.items():
        # A word that is seldom linked has no counterpart, and its few links are chance.
        yield word, LINKED * tags * tags.sum() / (met[word] + 1)


def _words(sense: Sense) -> list[str]:
    return [word for word in sense.gloss if shape(word) == SMALL]
