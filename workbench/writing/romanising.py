"""Text of any script in plain Latin letters, which every base model reads."""

from functools import cache, lru_cache

import icu
import regex
from anyascii import anyascii

# A stretch of another script, with the marks, digits and punctuation that belong to it.
FOREIGN = regex.compile(
    r"(?:[[^\p{scx=Latin}\p{scx=Common}\p{scx=Inherited}]--\p{Cn}][\p{M}\u200c\u200d]*)+", regex.V1
)
# ICU writes a vowel after every bare Ethiopic consonant, where mostly none is said.
UNFIT_FOR_ICU = regex.compile(r"\p{Ethiopic}")


def romanised(text: str, language: str = "") -> str:
    """Latin letters and their marks stay as written. `language` is a tag, and picks its own rules if any."""
    return FOREIGN.sub(lambda found: _word(found[0], language), text)


@lru_cache(maxsize=200_000)
def _word(word: str, language: str) -> str:
    """ICU knows the vowels that Indic scripts imply. It lacks N'Ko, Tifinagh, Adlam, Vai and many others."""
    if not UNFIT_FOR_ICU.search(word):
        word = _rules(language).transliterate(word)
    return anyascii(word).replace("`", "'")


@cache
def _rules(language: str) -> icu.Transliterator:
    code = icu.Locale.createCanonical(language).getLanguage()
    own = f"{code}-{code}_Latn/BGN"
    known = own in icu.Transliterator.getAvailableIDs()
    return icu.Transliterator.createInstance(f"{own}; Any-Latin" if known else "Any-Latin")
