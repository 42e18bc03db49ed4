"""Read glosses and headwords as lexicographers write them: "to go", "house; home", "big (of things)"."""

from collections.abc import Callable
from functools import lru_cache

import regex
import snowballstemmer
from langcodes import Language

from training.spec.languages import written_language
from workbench.writing.words import UNSPACED

Key = tuple[str, ...]

# Scripts written without spaces are matched a character at a time.
_LETTERS = rf"[\w--{UNSPACED.pattern}]+"
# As in "l'eau" and "qu'elle", but not in "we'll". A gloss such as "o'clock" still matches the two parts.
_ELIDED = r"(?:\p{L}|(?i:\p{L}*qu|\p{L}{1,2}ll|un))['’](?=\p{L}{3}|(?i:a|ai|as|en|on|il|un|y)\b)"
_PIECE = regex.compile(rf"{_LETTERS}|\X(?<!\s)", regex.V1)
# English contractions, cut as treebanks cut them, and read in full so that "wasn't" keeps its "not".
_CLITIC = r"(?i:(?<=[a-z])(?:(?<!\bca|\bwo)n['’]t|['’](?:s|ve|re|ll|m))\b)"
_IN_FULL = {
    "can't": "can not",
    "won't": "will not",
    "n't": "not",
    "'ve": "have",
    "'re": "are",
    "'ll": "will",
    "'m": "am",
}
_CONTRACTED = regex.compile(rf"(?:{'|'.join(_IN_FULL)})\b")
WORD = regex.compile(
    rf"[A-Za-z]+?(?={_CLITIC})|{_CLITIC}|{_ELIDED}|{_LETTERS}(?:['’-]{_LETTERS})*|\X(?<!\s)", regex.V1
)
"""In a gloss language's text."""
_ASIDE = regex.compile(r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）")
_SEPARATOR = regex.compile(r"[;,/؛،；，、]")
_FIRST = regex.compile(r"(\p{L}+(?:['’]|(?= ))) *(?=\S)")
_JOINER = regex.compile(r"(?<=\p{L})[._](?=\p{Ll}{2})")

# Words that only mark a citation form: articles, the infinitive's particle, the copula.
_OPENERS = {
    "de": {"der", "die", "das", "ein", "eine", "sich"},
    "en": {"to", "a", "an", "the", "be"},
    "es": {"el", "la", "un", "una", "ser", "estar"},
    "fr": {"le", "la", "les", "l'", "un", "une", "être", "se", "s'"},
    "nl": {"de", "het", "een", "zich"},
    "pt": {"o", "a", "um", "uma", "ser", "estar"},
}


@lru_cache(maxsize=200_000)
def key(*words: str) -> Key:
    """What a gloss and a run of tokens share if they are the same words, however cased or tokenised."""
    plain = " ".join(words).casefold().replace("’", "'")
    return tuple(_PIECE.findall(_CONTRACTED.sub(lambda found: f" {_IN_FULL[found[0]]}", plain)))


def stemmer(language: str) -> Callable[[str], str]:
    """Snowball's stemmer for the gloss language. Where it has none, words stay. For one thread."""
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
    while (first := _FIRST.match(meaning)) and first[1].casefold().replace("’", "'") in openers:
        meaning = meaning[first.end() :]
    return meaning


def forms(headword: str) -> list[tuple[str, ...]]:
    """Each variant in a headword as its words, without the hyphen that marks a stem."""
    variants = (part.strip("-= ").split() for part in _alternatives(headword))
    return [tuple(words) for words in variants if words]


def _alternatives(text: str) -> list[str]:
    count = 1
    while count:
        text, count = _ASIDE.subn("", text)
    return [" ".join(part.split()) for part in _SEPARATOR.split(text)]
