"""The keys under which forms are looked up, so that the way a word was typed does not hide it."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

import regex

from workbench.writing import words
from workbench.writing.folding import APOSTROPHES, MARK, Folding

CACHED = 50_000
ONE_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
CLUSTER = regex.compile(f"(?s).{MARK.pattern}*", regex.V1)


class _Loose(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __init__(self, folding: Folding, signs: str) -> None:
        self._folding, self._signs = folding, signs

    def __missing__(self, code: int) -> str:
        character = chr(code)
        kept = unicodedata.category(character)[0] in "LMN" or character in self._signs
        self[code] = self._folding(character) if kept and not MARK.match(character) else ""
        return self[code]


class Spelling:
    def __init__(self, letters: Sequence[str] = (), confusables: Iterable[Sequence[str]] = ()) -> None:
        self.letters = letters
        signs = "".join(sorted(set("".join(letters)) - set(APOSTROPHES)))
        self._loose = _Loose(Folding(letters, confusables), signs)
        letter = rf"\p{{L}}\p{{M}}\p{{N}}{regex.escape(signs, special_only=False)}"
        edge = f"[{APOSTROPHES}]{{0,2}}"
        self._word = regex.compile(f"{edge}[{letter}](?:.*[{letter}])?{edge}", regex.S)
        self.parted = lru_cache(CACHED)(self._parted)

    def _parted(self, form: str) -> tuple[str, str, str]:
        """The punctuation before, the word, and the punctuation after. The word can be empty."""
        if not (found := self._word.search(form)):
            return form, "", ""
        start, end = found.span()
        if form[start] == "‘" and form[end - 1] == "’":
            start, end = start + 1, end - 1
        return form[:start], form[start:end], form[end:]

    def loose(self, key: str) -> str:
        """An exact key without tones, apostrophes and hyphens, and with confusable letters made one."""
        return key.translate(self._loose) or key

    def loosened(self, parts: Iterable[str]) -> list[str]:
        return [part.translate(self._loose) for part in parts]

    def key(self, form: str) -> str:
        return self.loose(exact(form))

    def tokens(self, text: str) -> list[str]:
        """What stands between spaces, and the words of scripts that have none."""
        if not words.UNSPACED.search(text):
            return text.split()
        return [
            part
            for token in text.split()
            for part in (words.split(token, self.letters) if words.UNSPACED.search(token) else [token])
        ]


@lru_cache(CACHED)
def exact(form: str) -> str:
    """The same whatever its case, its apostrophe and its normal form. Tones count."""
    return unicodedata.normalize("NFD", form.lower().translate(ONE_APOSTROPHE))


def written(key: str) -> str:
    return unicodedata.normalize("NFC", key)


def clusters(key: str) -> list[str]:
    """Each letter with its tones. A vowel sign stands alone, since it can be an affix."""
    return list(key) if key.isalpha() else CLUSTER.findall(key)


PLAIN = Spelling()
"""For the gloss language, whose alphabet is not known."""


@lru_cache(CACHED)
def terms(gloss: str) -> tuple[str, ...]:
    """The keys of the words of a gloss: `pick.up` has two."""
    return tuple(PLAIN.key(word) for word in gloss_words(gloss))


def gloss_words(text: str) -> list[str]:
    return [word for word in words.split(text) if word[0].isalnum()]
