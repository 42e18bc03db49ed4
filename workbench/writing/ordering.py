"""Dictionary order, and the letter that a word is browsed under."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import icu
import regex

from workbench.errors import Refusal
from workbench.writing.folding import APOSTROPHES, MARK, any_of

KEY_BYTES = 120
LAST = "\uffff"
"""ICU sorts this after every letter."""
FIRST_REGULAR = "`"
"""ICU sorts this first after all punctuation."""
AFFIX_SIGNS = "-‐‑=*"
# Thai and Lao write some vowels before the consonant that the word is listed under.
FIRST_LETTER = regex.compile(r"\p{Logical_Order_Exception}?(.)", regex.DOTALL)
# ICU works out every way to spell a tailored letter, which triples with each mark.
MANY_MARKS = regex.compile(r"(?:\p{M}[^\p{M}<=&]*+){7}")


def collator(tag: str = "und", rules: str = "") -> icu.Collator:
    """By these ICU rules or, without any, by what ICU knows of the language."""
    if MANY_MARKS.search(unicodedata.normalize("NFD", rules)):
        raise Refusal(
            "A letter has more than six marks: put spaces between letters, and < between them in rules."
        )
    try:
        made = icu.RuleBasedCollator(rules) if rules else icu.Collator.createInstance(icu.Locale(tag))
    except icu.ICUError as error:
        raise Refusal(
            "ICU cannot sort by these letters and rules. Rules look like &n < ng: correct or remove them."
        ) from error
    made.setAttribute(icu.UCollAttribute.NORMALIZATION_MODE, icu.UCollAttributeValue.ON)
    return made


def by_letter(tag: str = "und", rules: str = "") -> icu.Collator:
    """A collator to which case and marks make no difference."""
    made = collator(tag, rules)
    made.setStrength(icu.Collator.PRIMARY)
    return made


def quoted(text: str) -> str:
    """As ICU rules spell it."""
    return "".join(f"\\{char}" if char.isascii() and not char.isalnum() else char for char in text)


def _tailoring(letters: Sequence[str], rules: str) -> str:
    """Rules that put the letters in order. One that is in place stays, and with it the unlisted ones."""
    key = by_letter(rules=rules).getSortKey
    steps, previous, reached = [rules, "\n"], "[last variable]", key("")
    for letter in letters:
        first = letter[0]
        whole = letter == first or not key(first) <= key(letter) <= key(first + LAST)
        anchor = letter if whole else first
        if (whole or first not in letters) and key(anchor) > reached:
            previous, reached = quoted(anchor), key(anchor + LAST)
        elif reached == key(""):
            reached = key(FIRST_REGULAR)
        if previous != quoted(letter):
            steps.append(f"&{previous}<{quoted(letter)}")
        previous = quoted(letter)
    return "".join(steps)


class Order:
    """Letters sort as listed. ICU rules, or else ICU's defaults, place whatever the list does not."""

    def __init__(self, tag: str = "und", letters: Sequence[str] = (), rules: str = "") -> None:
        listed = "".join(letters)
        written = (
            [sign for sign in APOSTROPHES if sign in listed] or [s for s in "ʼ’ꞌʻ" if s in rules] or ["ʼ"]
        )
        same = {sign: written[0] for sign in APOSTROPHES if sign not in written}
        dotless = {"I": "ı", "İ": "i"} if "ı" in listed else {}
        self._respelt = str.maketrans(
            same | dotless | {sign: "" for sign in AFFIX_SIGNS if sign not in listed}
        )
        self._letters = {self._spelt(letter): letter for letter in reversed(letters)}
        spellings = list(dict.fromkeys(map(self._spelt, letters)))
        self._listed = any_of(spellings)
        self._kept_marks = set("".join(spellings) + unicodedata.normalize("NFD", rules))
        signs = regex.escape("".join(letter[0] for letter in spellings) + written[0], special_only=False)
        self._start = regex.compile(rf"[[\p{{L}}\p{{N}}--{MARK.pattern}]{signs}]", regex.V1)
        self._key = collator(tag, _tailoring(spellings, rules) if letters else rules).getSortKey

    def _spelt(self, text: str) -> str:
        return unicodedata.normalize("NFD", text.translate(self._respelt).lower())

    def _from_first_letter(self, text: str) -> str:
        spelt = self._spelt(text)
        return spelt[start.start() :] if (start := self._start.search(spelt)) else spelt

    def _toneless(self, spelt: str) -> str:
        """Without the marks that no letter has, since a tone on the first half of `aa` does not split it."""
        if spelt.isascii() or not self._letters:
            return spelt
        return MARK.sub(lambda mark: mark[0] if mark[0] in self._kept_marks else "", spelt)

    def sort_key(self, text: str) -> bytes:
        """Letters decide, then marks; last come affix signs and case, so that only equal texts are equal."""
        spelt = self._from_first_letter(text)
        toneless = self._toneless(spelt)
        marks = b"" if toneless == spelt else self._key(spelt)[:KEY_BYTES]
        rest = b"" if text == spelt else bytes([min(len(text), 255)]) + text.swapcase().encode()[:KEY_BYTES]
        return b"\0".join([self._key(toneless)[:KEY_BYTES], marks, rest])

    def initial(self, text: str) -> str:
        spelt = self._toneless(self._from_first_letter(text))
        if (first := FIRST_LETTER.match(spelt)) is None:
            return text[:1]
        listed = self._listed.match(spelt, first.start(1))
        return self._letters[listed[0]] if listed else first[1]


@lru_cache(maxsize=64)
def order(tag: str, letters: tuple[str, ...], rules: str) -> Order:
    """Compiling rules takes milliseconds, so each alphabet's order is made once."""
    return Order(tag, letters, rules)
