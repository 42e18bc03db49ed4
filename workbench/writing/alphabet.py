"""An alphabet as people state it, and what it must be for sorting and search to be built on it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import icu

from workbench.errors import Refusal
from workbench.writing.folding import unmarked
from workbench.writing.ordering import order
from workbench.writing.text import storable, typed

MAX_LETTERS = 600
MAX_LETTER = 8
MAX_RULES = 20_000
# How people type a letter that their keyboard lacks, where ICU has no spelling for it or another one.
TYPED_AS = {"ŋ": "ng", "ɲ": "ny", "ə": "e", "ǝ": "e", "ɔ": "o", "ɣ": "gh", "ʃ": "sh", "ʒ": "zh", "ʊ": "u"}
TYPED_AS |= {"ɩ": "i", "ʌ": "a", "ɑ": "a", "ʔ": "'", "ǃ": "!", "ӏ": "1"}
FINAL_FORMS = ("כך", "מם", "נן", "פף", "צץ")
LOOKALIKES = (*FINAL_FORMS, "يیى", "كک", "هة")


class Alphabet(NamedTuple):
    letters: list[str]
    confusables: list[list[str]]
    rules: str = ""


def checked(alphabet: Alphabet, tag: str) -> Alphabet:
    """In NFC and without repeats. A capital is the same letter as its small one."""
    letters = _spellings(alphabet.letters)
    groups = [group for group in map(_spellings, alphabet.confusables) if group]
    rules = storable(alphabet.rules)
    if max(len(letters), sum(map(len, groups))) > MAX_LETTERS:
        raise Refusal(
            f"List at most {MAX_LETTERS} letters, and as many confusable ones: the rest need no listing."
        )
    if len(rules) > MAX_RULES:
        raise Refusal(f"The ICU rules are longer than {MAX_RULES:,} characters: shorten them.")
    if alone := next((group[0] for group in groups if len(group) == 1), None):
        raise Refusal(f"“{alone}” is alone on its line: add what it is confused with, after a space.")
    order(tag, tuple(letters), rules)
    return Alphabet(letters, groups, rules)


def _spellings(given: Iterable[str]) -> list[str]:
    distinct: dict[str, str] = {}
    for spelling in " ".join(map(typed, given)).split():
        if len(spelling) > MAX_LETTER:
            raise Refusal(f"“{spelling[:20]}” is too long for a letter: put spaces between the letters.")
        if spelling.islower() or spelling.lower() not in distinct:
            distinct[spelling.lower()] = spelling
    return list(distinct.values())


def likely_confusables(letters: Sequence[str], marked: Iterable[str] = ()) -> list[list[str]]:
    """Each special letter with what people type for it, and each letter with the marks that it takes."""
    ascii_ = icu.Transliterator.createInstance("Latin-ASCII").transliterate
    groups: dict[str, list[str]] = {}
    for letter in letters:
        plain = TYPED_AS.get(letter) or ascii_(letter)
        if letter == unmarked(letter) and plain != letter and (letter in TYPED_AS or plain.isalpha()):
            groups.setdefault(plain, [plain]).append(letter)
    for alike in LOOKALIKES:
        if not set(alike).isdisjoint(letters):
            groups[alike[0]] = list(alike)
    for spelling in marked:
        if (base := unmarked(spelling)) not in ("", spelling):
            home = next((group for group in groups.values() if base in group), None)
            (home or groups.setdefault(base, [base])).append(spelling)
    return list(groups.values())
