"""Search keys: what is left of a text when all that people type in different ways is made one."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

import regex

APOSTROPHES = "'’ʼ‘ʻꞌꞋʹ′`´"
# Tone, stress, length and vowel points, and the joiners. A script's own vowel signs and viramas are letters.
MARK = regex.compile(
    r"[[[\p{Script=Inherited}[\p{Mn}&&\p{Diacritic}]]--\p{ccc=9}]\p{Cf}ˈˌːˑˆˇˉˊˋ˥-˩꜀-꜡⁰¹²³⁴-⁹ـ]", regex.V1
)
_ONE_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))


def unmarked(text: str) -> str:
    return unicodedata.normalize("NFC", MARK.sub("", unicodedata.normalize("NFD", text)))


def _plain(text: str) -> str:
    """Decomposed, so that a Korean syllable half typed is a prefix of the whole."""
    if text.isascii():
        return text.lower().replace("`", "'")
    return MARK.sub("", unicodedata.normalize("NFD", text.casefold().translate(_ONE_APOSTROPHE)))


def _stand_ins(groups: Iterable[Sequence[str]]) -> dict[str, str]:
    """For each confusable spelling, its group's easiest to type. Groups that meet are one."""
    joined: list[set[str]] = []
    for group in groups:
        members = set(map(_plain, group)) - {""}
        met = [other for other in joined if other & members]
        joined = [other for other in joined if other not in met] + [members.union(*met)]
    easiest = ((group, min(group, key=lambda s: (not s.isascii(), len(s), s))) for group in joined if group)
    return {member: stand_in for group, stand_in in easiest for member in group if member != stand_in}


def any_of(spellings: Iterable[str]) -> regex.Pattern[str]:
    """Matches the longest of these that fits."""
    return regex.compile("|".join(map(regex.escape, sorted(spellings, key=len, reverse=True))) or "(?!)")


class Folding:
    """Drops case, marks and punctuation, but for the alphabet's signs, and joins confusable letters."""

    def __init__(self, letters: Iterable[str] = (), confusables: Iterable[Sequence[str]] = ()) -> None:
        self._stand_ins = _stand_ins(confusables)
        self._confusable = any_of(self._stand_ins)
        signs = regex.escape(_plain("".join(letters)), special_only=False)
        self._between_words = regex.compile(rf"[^\p{{L}}\p{{M}}\p{{N}}'{signs}]+")

    def __call__(self, text: str) -> str:
        key = _plain(text)
        if self._stand_ins:
            key = self._confusable.sub(lambda found: self._stand_ins[found[0]], key)
        if key.isascii() and key.isalnum():
            return key
        # A headword can be nothing but a tone or a sign, and is then its own key.
        return self._between_words.sub(" ", key).strip() or " ".join(text.split())


@lru_cache(maxsize=64)
def folding(letters: tuple[str, ...], confusables: tuple[tuple[str, ...], ...]) -> Folding:
    return Folding(letters, confusables)
