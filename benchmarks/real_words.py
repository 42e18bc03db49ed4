"""A very large dictionary made of real words, and the ways that people mistype them."""

import random
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import regex

from lexicon.documents import reading
from lexicon.formats.dictionaries import File
from lexicon.formats.items import Options
from workbench.writing.text import typed

DICTIONARIES = ("formats/lift/**/*.lift", "formats/lift/*.zip", "formats/sfm/*.sfm")
WORD_LISTS = ("bambara/dictionary*.tsv", "buginese/dictionary.tsv", "wolof/dictionary.tsv")
TEXTS = ("bambara/seed/[bn]*.txt", "buginese/text.txt", "wolof/wikipedia.txt", "sib200/*/train.tsv")
GLOSS_LANGUAGES = ("eng_Latn", "fra_Latn")
WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’][\p{L}\p{M}]+)*")
LONGEST = 60


class Word(NamedTuple):
    headword: str
    gloss: str
    keyboard: str
    """The letters of the words that it came with, each as often as they have it."""


def dictionary(data: Path, size: int, chance: random.Random) -> list[Word]:
    """Distinct headwords: those of real dictionaries, then words of running text with borrowed glosses."""
    glossed = _distinct(_glossed(data))
    glosses = [word.gloss for word in glossed.values()]
    others = [word for headword, word in _distinct(_running(data)).items() if headword not in glossed]
    words = chance.sample(list(glossed.values()), min(size, len(glossed)))
    words += [
        word._replace(gloss=chance.choice(glosses)) for word in chance.sample(others, size - len(words))
    ]
    chance.shuffle(words)
    return words


def _distinct(files: Iterator[list[tuple[str, str]]]) -> dict[str, Word]:
    words: dict[str, Word] = {}
    for pairs in files:
        keyboard = "".join(filter(str.isalpha, "".join(word.lower() for word, _ in pairs)))
        for word, gloss in pairs:
            if len(word := typed(word)) <= LONGEST and WORD.search(word):
                words.setdefault(word, Word(word, typed(gloss), keyboard))
    return words


def _files(data: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(data.glob(pattern))]


def _glossed(data: Path) -> Iterator[list[tuple[str, str]]]:
    for path in _files(data, DICTIONARIES):
        contents = File.of(path.read_bytes(), path.name).read(Options("dictionary", "qaa", ("en",)), {})
        entries = [
            (reading.headword(each.entry).text, reading.glosses(each.entry)) for each in contents.entries
        ]
        yield [(headword, glosses[0]) for headword, glosses in entries if glosses]
    for path in _files(data, WORD_LISTS):
        rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
        yield [(row[1], row[0]) for row in rows if len(row) == 2]


def _running(data: Path) -> Iterator[list[tuple[str, str]]]:
    for path in _files(data, TEXTS):
        if path.parent.name not in GLOSS_LANGUAGES:
            yield [(word, "") for word in dict.fromkeys(WORD.findall(path.read_text("utf-8").lower()))]


def without_marks(text: str) -> str:
    decomposed = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", "".join(c for c in decomposed if unicodedata.category(c) != "Mn"))


def letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def mistyped(word: Word, chance: random.Random) -> str:
    """One character left out, added, replaced or swapped with the next: each as likely, and anywhere."""
    text = word.headword
    while True:
        at, stray = chance.randrange(len(text)), chance.choice(word.keyboard)
        gap = chance.randrange(len(text) + 1)
        typo = chance.choice(
            [
                text[:at] + text[at + 1 :],
                text[:gap] + stray + text[gap:],
                text[:at] + stray + text[at + 1 :],
                text[:at] + text[at : at + 2][::-1] + text[at + 2 :],
            ]
        )
        if typo.strip() and typo != text:
            return typo
