"""Read glosses and headwords as lexicographers write them: "to go", "house; home", "big (of things)"."""

from collections.abc import Callable
from functools import cache, lru_cache

import regex
import snowballstemmer
from langcodes import Language

from training.spec.needs import written_language

Key = tuple[str, ...]

# Scripts written without spaces are matched a character at a time.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[\w--[{_UNSPACED}]]+"
_PIECE = regex.compile(rf"{_LETTERS}|\X(?<!\s)", regex.V1)
WORD = regex.compile(rf"{_LETTERS}(?:['’-]{_LETTERS})*|\X(?<!\s)", regex.V1)
_ASIDE = regex.compile(r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）")
_SEPARATOR = regex.compile(r"[;,/؛،；，、]")
_JOINER = regex.compile(r"(?<=\p{L})[._](?=\p{Ll}{2})")

# Words that only mark a citation form: articles, the infinitive's particle, the copula.
_OPENERS = {
    "de": {"der", "die", "das", "ein", "eine", "sich"},
    "en": {"to", "a", "an", "the", "be"},
    "es": {"el", "la", "un", "una", "ser", "estar"},
    "fr": {"le", "la", "les", "un", "une", "être", "se"},
    "nl": {"de", "het", "een", "zich"},
    "pt": {"o", "a", "um", "uma", "ser", "estar"},
}


@lru_cache(maxsize=200_000)
def key(*words: str) -> Key:
    """What a gloss and a run of tokens share if they are the same words, however cased or tokenised."""
    return tuple(piece for word in words for piece in _PIECE.findall(word.casefold().replace("’", "'")))


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Snowball's stemmer for the gloss language. Where it has none, words stay as they are."""
    try:
        name = Language.get(language).language_name("en").split()[0].lower()
        return lru_cache(maxsize=200_000)(snowballstemmer.stemmer(name).stemWord)
    except (KeyError, ValueError):
        return str


def meanings(gloss: str) -> list[str]:
    """Split a gloss into its equivalents, without asides. `go.out` gives `go out`."""
    parts = (_JOINER.sub(" ", part).strip(" .?!…") for part in _alternatives(gloss))
    return [part for part in parts if any(map(str.isalpha, part))]


def without_opener(meaning: str, language: str) -> str:
    """`to be ill` gives `ill`. The gloss of a language with no known openers stays as it is."""
    openers = _OPENERS.get(written_language(language).partition("-")[0], set())
    words = meaning.split()
    while len(words) > 1 and words[0].casefold() in openers:
        del words[0]
    return " ".join(words)


def forms(headword: str) -> list[tuple[str, ...]]:
    """Each variant in a headword as its words, without the hyphen that marks a stem."""
    variants = (part.strip("-= ").split() for part in _alternatives(headword))
    return [tuple(words) for words in variants if words]


def _alternatives(text: str) -> list[str]:
    count = 1
    while count:
        text, count = _ASIDE.subn("", text)
    return [" ".join(part.split()) for part in _SEPARATOR.split(text)]
