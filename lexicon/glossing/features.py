"""What the ranker is told about each reading, and what each thing counts for before any text is glossed."""

from functools import lru_cache
from zlib import crc32

import numpy as np

from lexicon.glossing.spelling import CACHED

# Of the reading, wherever it stands. Counts are logarithms.
OF_READING = {
    "seen": 0.7,
    "times": 0.5,
    "share": 1.5,
    "times_loosely": 0.5,
    "new_for_known_word": -0.5,
    "lattice": 2.5,
    "lattice_share": 0.7,
    "lattice_per_letter": 0.0,
    "morphemes": 0.0,
    "stem_share_of_word": 0.4,
    "stem_spread": 0.5,
    "pattern_spread": 0.4,
    "cost": -0.7,
    "from_dictionary": 0.0,
    "is_near": -1.3,
    "is_unknown": -0.6,
    "from_analyser": 3.0,
    "analyser_agrees": 2.0,
    "unknown_affixes": -1.4,
    "unseen_affixes": 0.0,
    "linked": 0.0,
    "lexical": 0.0,
    "word_times": 0.0,
    "word_unseen": 0.0,
    "word_unseen_loosely": 0.0,
}
# Of the reading in its sentence.
IN_SENTENCE = {
    "gloss_translated": 2.0,
    "sense_translated": 1.2,
    "untranslated": -0.3,
    "translated_away": -0.5,
    "translated_for_another": -0.7,
    "doubt_translated": 1.5,
    "phrase_entry": 4.0,
    "capital": 0.0,
}
# Of a gloss that is taken from the translation.
OF_GUESS = {
    "is_guess": -1.0,
    "away": -2.5,
    "seen_in_translations": -0.25,
    "seen_as_gloss": 0.3,
    "length": 0.7,
    "lemma": 1.0,
    "likeness": 4.5,
    "capitals": 1.5,
    "one_capital": -1.5,
    "recurs_with": 1.5,
    "recurs_without": -1.4,
    "stands_elsewhere": -0.5,
    "is_gloss_of_another": 0.0,
    "rivals": -0.3,
    "is_copy": -0.4,
}
# Of the row that stands for all the readings that were not thought of.
OF_NONE = {"is_none": -0.5}
# How often the reading was seen among the same neighbours.
REMEMBERED = {
    "after_same": 0.5,
    "before_same": 0.5,
    "between_same": 0.5,
    "among_same": 1.5,
    "same_sense": 1.5,
}
WEIGHTS = OF_READING | IN_SENTENCE | OF_GUESS | OF_NONE | REMEMBERED
COLUMN = {name: number for number, name in enumerate(WEIGHTS)}
PRIOR = np.array(list(WEIGHTS.values()), np.float32)
WHOLE, STEM_TAG, PATTERN, FIRST, LAST, INNER = TAGS = range(6)


@lru_cache(4 * CACHED)
def code(text: str) -> int:
    """Odd, so that a product of codes is never 0, which stands for nothing."""
    return (crc32(text.encode(errors="replace")) * 0x9E3779B1 & 0xFFFFFFFF) | 1
