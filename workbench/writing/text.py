"""Text is kept as written, in NFC; fingerprints recognise it however it was retyped."""

import hashlib
import unicodedata

import regex

# Case, spacing, punctuation, apostrophe-like letters and diacritics common to all scripts differ between
# copies of one sentence. A script's own vowel signs do not, and stay.
INCIDENTAL = regex.compile(r"[[^\p{L}\p{M}\p{N}]\p{Lm}\p{Script=Inherited}]+", regex.V1)
UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}]+")
NOT_TEXT = regex.compile(r"[[\p{Cc}\p{Cs}]--[\n\t]]", regex.V1)
SENTENCE_END = regex.compile(r'[\p{Sentence_Terminal}:;"“”„«»]+')
LETTER = regex.compile(r"\p{L}")
LATIN = regex.compile(r"[\p{L}&&[\p{scx=Latin}\p{scx=Common}]]", regex.V1)
# Shorter stretches, such as "Thank you", recur by chance and identify no sentence.
DISTINCTIVE_BYTES = 12


def normalise(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()


def storable(text: str) -> str:
    """What a person typed in a box of several lines, with no control characters but line breaks and tabs."""
    return normalise(NOT_TEXT.sub("", text))


def typed(text: str) -> str:
    """One line of what a person typed, without the control characters that no text holds."""
    return normalise(UNPRINTABLE.sub(" ", text))


def letters(text: str) -> str:
    """What all copies of a text have in common."""
    return INCIDENTAL.sub("", unicodedata.normalize("NFD", text.casefold()))


def fingerprints(text: str) -> list[int]:
    """The text's fingerprint, then one for each sentence in it, so that a paragraph cannot hide a sentence.

    They do not depend on any alphabet, and fit a signed 64-bit column.
    """
    folded = unicodedata.normalize("NFD", text.casefold())
    sentences = [INCIDENTAL.sub("", sentence) for sentence in SENTENCE_END.split(folded)]
    keys = [
        "".join(sentences) or folded,
        *(key for key in sentences if len(key.encode()) >= DISTINCTIVE_BYTES),
    ]
    digests = (hashlib.blake2b(key.encode(), digest_size=8).digest() for key in dict.fromkeys(keys))
    return [int.from_bytes(digest, signed=True) for digest in digests]


def direction(text: str) -> str:
    """`rtl` or `ltr`, by most of its letters. A tag cannot tell: linguists write any language in Latin."""
    kinds = [unicodedata.bidirectional(sign) for sign in text]
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


def is_latin(text: str) -> bool:
    """By most of its letters."""
    return 2 * len(LATIN.findall(text)) >= len(LETTER.findall(text))
