"""Stories as backslash lines. The format has no place for titles, ids, times or speakers."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from lexicon.documents.interlinear import UNKNOWN, Morph, Phrase, Story, Word
from lexicon.formats.interlinear.backslash.reading import FORMAT, MARKERS
from lexicon.formats.interlinear.lines import confirmed, leipzig
from lexicon.formats.interlinear.marked import encoded


def write(stories: Iterable[Story], out: IO[bytes]) -> None:
    for story in stories:
        for phrase in story.phrases:
            if phrase.text or phrase.words:
                out.write(encoded(_lines(phrase, story.gloss_language)))


def _lines(phrase: Phrase, language: str) -> Iterator[tuple[str, str]]:
    text = phrase.text or " ".join(word.form for word in phrase.words)
    words, tokens = [confirmed(word) for word in phrase.words], text.split()
    if len(words) != len(tokens):
        words = [word for word in words if not word.punctuation or word.glosses]
    glosses, classes = [_glosses(word) for word in words], [_classes(word) for word in words]
    segmented = any(word.morphs for word in words) or (words and len(words) != len(tokens))
    lines = {
        "t": text,
        "m": " ".join(_token(word.segments) for word in words) if segmented else "",
        "p": _line(classes),
        "g": _line(glosses),
        "l": phrase.translations.get(language) or next(iter(phrase.translations.values()), ""),
    }
    own = (phrase.kept or {}).get(FORMAT, ())
    for marker in dict.fromkeys((*MARKERS, *own)):
        values = [item.text for item in phrase.items if item.name == marker and marker in own]
        if lines.get(marker) or (marker == "g" and marker in own and not values):
            values.insert(0, lines[marker])
        yield from ((marker, value) for value in values)


def _line(tokens: list[str]) -> str:
    return " ".join(token or UNKNOWN for token in tokens) if any(tokens) else ""


def _glosses(word: Word) -> str:
    if word.morphs and word.gloss.count(" ") == word.segments.count("=") and word.glosses == word.gloss:
        return word.gloss
    return leipzig(word)


def _classes(word: Word) -> str:
    return leipzig(Word(word.form, [Morph(morph.form, morph.pos) for morph in word.morphs], word.pos))


def _token(text: str) -> str:
    return re.sub(r"\s+", "_", text.strip()) or UNKNOWN
