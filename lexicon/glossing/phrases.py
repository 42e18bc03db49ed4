"""Dictionary entries of several words. Each of the words gets the entry's gloss."""

from collections import defaultdict
from collections.abc import Iterator

from lexicon.glossing.candidates import Candidate, Candidates
from lexicon.glossing.features import COLUMN
from lexicon.glossing.readings import STEM, Reading, Unit
from lexicon.glossing.shelf import Shelf
from lexicon.glossing.tokens import Token

OF_WORD = COLUMN["word_times"]
"""The values from here on are the same for all of a word's readings."""


def phrase_entries(
    candidates: Candidates, shelf: Shelf, sentence: list[Token], options: list[list[Candidate]]
) -> dict[int, list[Candidate]]:
    """Further candidates, by the place of their word."""
    found = defaultdict(list)
    for unit, start, last, inflected in _entries(shelf, sentence, options) if shelf.has_phrases else ():
        for at in range(start, last + 1):
            if at == last and inflected:
                reading = inflected.with_stem(unit._replace(form=inflected.units[inflected.stem].form))
            elif sentence[at].segmented and len(options[at][0].reading.units) > 1:
                continue
            else:
                reading = Reading((unit._replace(form=sentence[at].word.lower()),), 0)
            values = (0.0,) * OF_WORD + options[at][0].values[OF_WORD:]
            found[at].append(candidates.candidate(reading, "dictionary", values))
    return found


def _entries(
    shelf: Shelf, sentence: list[Token], options: list[list[Candidate]]
) -> Iterator[tuple[Unit, int, int, Reading | None]]:
    """Each entry with its first and last places, and the last word's reading if that is inflected."""
    keys = [shelf.spelling.key(token.word) for token in sentence]
    for start, key in enumerate(keys):
        for last in range(start + 1, min(start + shelf.longest_from(key), len(keys))):
            endings: dict[str, Reading | None] = {keys[last]: None}
            for reading, *_ in options[last][:3]:
                if lexeme := shelf.lexeme(*reading.units[reading.stem][3:]):
                    endings.setdefault(shelf.spelling.key(lexeme.forms[0]), reading)
            for ending, inflected in endings.items():
                for book, number, _, _ in shelf.listed(STEM, " ".join([*keys[start:last], ending])):
                    yield book.unit(number, STEM), start, last, inflected
