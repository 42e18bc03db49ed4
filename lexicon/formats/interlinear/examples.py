"""Sentences as they are shown in print and on pages."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from lexicon.documents.interlinear import Phrase
from lexicon.formats.interlinear.lines import confirmed, leipzig

_GRAMMATICAL = regex.compile(r"(?<![\p{L}\p{M}\d])(?!I$)(\d*\p{Lu}[\p{Lu}\d]*)(?![\p{L}\p{M}])")


class Example(NamedTuple):
    text: str
    """Empty when the segments say the same."""
    columns: list[tuple[str, str]]
    """Each word's segments and glosses. Empty when the sentence is not analysed."""
    translations: list[tuple[str, str]]
    source: str


def example(phrase: Phrase, gloss_language: str) -> Example:
    words = [confirmed(word) for word in phrase.words]
    columns = [(word.segments, "" if word.punctuation else leipzig(word)) for word in words]
    if not any(word.morphs or word.gloss for word in words):
        columns = []
    repeated = phrase.text.split() == [segments for segments, _ in columns]
    translations = sorted(phrase.translations.items(), key=lambda pair: pair[0] != gloss_language)
    time = "" if phrase.start is None else "{}:{:02}".format(*divmod(phrase.start // 1000, 60))
    source = ", ".join(filter(None, (phrase.speaker, time)))
    return Example(
        "" if repeated else phrase.text, columns, [pair for pair in translations if pair[1]], source
    )


def pieces(gloss: str) -> Iterator[tuple[str, bool]]:
    """The parts of a gloss, each with whether it is a grammatical label such as `3SG`."""
    return ((piece, bool(index % 2)) for index, piece in enumerate(_GRAMMATICAL.split(gloss)) if piece)
