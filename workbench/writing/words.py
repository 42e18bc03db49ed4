"""Splitting text into words, by the writing system's alphabet."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import icu
import regex

UNSPACED = regex.compile(r"[\p{Line_Break=Complex_Context}\p{Han}\p{Hiragana}\p{Katakana}]")


@lru_cache(maxsize=64)
def _token(letters: str) -> regex.Pattern[str]:
    letter = rf"[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d{regex.escape(letters, special_only=False)}]"
    return regex.compile(rf"{letter}+(?:[-'’]{letter}+)*|\X")


def _unspaced(run: str) -> Iterator[str]:
    text = icu.UnicodeString(run)
    boundaries = icu.BreakIterator.createWordInstance(icu.Locale.getRoot())
    boundaries.setText(text)
    start = 0
    for end in boundaries:
        yield str(text[start:end])
        start = end


def split(text: str, alphabet: Iterable[str] = ()) -> list[str]:
    """Words and punctuation marks. Whatever the alphabet lists, such as `'` or `!`, is part of a word."""
    tokens: list[str] = []
    for token in _token("".join(sorted(set("".join(alphabet))))).findall(text):
        if UNSPACED.search(token):
            tokens.extend(_unspaced(token))
        elif not token.isspace():
            tokens.append(token)
    return tokens


def is_phrase(text: str) -> bool:
    return " " in text or (UNSPACED.search(text) is not None and len(split(text)) > 1)
