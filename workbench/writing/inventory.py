"""The scripts, letters and signs that some text uses, and what any other character is beside them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntFlag
from functools import cache, cached_property, partial
from itertools import chain

import icu
import msgspec
import regex
from langcodes import Language

from workbench.writing.folding import APOSTROPHES
from workbench.writing.words import UNSPACED

MAX_LETTERS = 4000
WORD = regex.compile(r"[\p{L}\p{M}\p{Co}]+")
MAIN_SCRIPT = 0.25
"""A script is the language's if so many of its lines are mostly in it, or so many of those have some."""
REGULAR, FEWEST_REGULAR = 0.02, 3
"""The share and number of lines that make a letter usual, though it is of another script or not listed."""
CHANCE = 0.001
"""A letter in a smaller share of the lines than this is a slip or a quotation."""


class Kind(IntFlag):
    LETTER = 1
    CAPITAL = 2
    STRAY = 4
    """A letter of the language's script that the language does not use."""
    FOREIGN = 8
    """A letter of another script."""
    ALIKE = 16
    """A foreign letter that looks like one of the language's."""
    UNSPACED = 32
    DIGIT = 64
    SIGN = 128
    ODD = 256
    """A sign that is neither usual in the text nor everyday punctuation."""
    SPACE = 512


@cache
def script(character: str) -> str:
    """Its ISO 15924 code, or nothing if scripts share it."""
    code: str = icu.Script.getScript(ord(character)).getShortName()
    return "" if code in ("Zyyy", "Zinh", "Zzzz") else code


def script_name(code: str) -> str:
    return icu.Script(icu.Script.getCode(code)[0]).getName().replace("_", " ")


def named_scripts(tag: str) -> list[str]:
    """Only those that the tag spells out, since linguists write any language in Latin. `Jpan` is three."""
    codes = icu.Script.getCode(named) if (named := Language.get(tag, normalize=False).script) else []
    return [{"Hans": "Hani", "Hant": "Hani"}.get(c := icu.Script(code).getShortName(), c) for code in codes]


def main_script(text: str) -> str:
    counts = Counter(map(script, text))
    del counts[""]
    return max(counts, key=counts.__getitem__, default="")


def folded(character: str) -> str:
    """In lower case, and one character still."""
    return "'" if character in APOSTROPHES else character.lower()[0]


def in_word(character: str) -> bool:
    """Whether it can be a letter in some language."""
    return character in APOSTROPHES or WORD.match(character) is not None


@cache
def _looks(character: str) -> str:
    return _spoofs().getSkeleton(0, character)


@cache
def _spoofs() -> icu.SpoofChecker:
    return icu.SpoofChecker()


class Inventory(msgspec.Struct, dict=True):
    scripts: list[str]
    """With none, no letter is out of place."""
    letters: str
    """Folded, the commonest first."""
    signs: str

    def kind(self, character: str) -> Kind:
        category = unicodedata.category(character)
        if self.uses(character) or category[0] in "LM" or category == "Cf":
            return self._of_letter(character, category)
        if character in "\t\n\v\f\r" or category[0] == "Z":
            return Kind.SPACE
        if category[0] == "N":
            return Kind.DIGIT
        usual = character in self.signs or (category[0] == "P" and character not in "#&*@\\_/[]{}")
        return Kind.SIGN if usual else Kind.SIGN | Kind.ODD

    def uses(self, character: str) -> bool:
        """A letter with a mark counts if the language has both, as tones fall on any vowel."""
        letter = folded(character)
        return letter == "'" or self._parts.issuperset(unicodedata.normalize("NFD", letter))

    def _of_letter(self, character: str, category: str) -> Kind:
        kind = Kind.LETTER
        if category in ("Lu", "Lt"):
            kind |= Kind.CAPITAL
        if UNSPACED.match(character):
            kind |= Kind.UNSPACED
        if self.uses(character) or category == "Cf" or not self.scripts:
            return kind
        if script(character) in ("", *self.scripts):
            # Nobody has seen every ideograph.
            return kind if script(character) == "Hani" else kind | Kind.STRAY
        return kind | Kind.FOREIGN | (Kind.ALIKE if _looks(character) in self._shapes else 0)

    @cached_property
    def _parts(self) -> frozenset[str]:
        return frozenset(unicodedata.normalize("NFD", self.letters))

    @cached_property
    def _shapes(self) -> frozenset[str]:
        return frozenset(map(_looks, chain(self._parts, "".join(self._parts).upper())))


def scripts_of(texts: Sequence[str]) -> list[str]:
    """The commonest first."""
    mains = [main_script(text) for text in texts]
    counts = Counter(filter(None, mains))
    own = [code for code, count in counts.most_common() if count >= MAIN_SCRIPT * counts.total()]
    own = own or [code for code, _ in counts.most_common(1)]
    lines = [set(map(script, set(text))) for text, main in zip(texts, mains, strict=True) if main in own]
    beside = Counter(chain.from_iterable(lines))
    # Latin is left out, since names, units and look-alikes bring it into text of any script.
    often = (code for code, count in beside.most_common() if count >= MAIN_SCRIPT * len(lines))
    return own + [code for code in often if code not in ("", "Latn", *own)]


class Stocktaker:
    """Takes the inventories of several selections from one body of text, reading each line once."""

    def __init__(self, scripts: list[str], alphabet: Iterable[str] = ()) -> None:
        self._scripts, self._stated = scripts, dict.fromkeys(map(folded, "".join(alphabet)))
        self._letters, self._signs = cache(partial(_letters, scripts=scripts)), cache(_signs)

    def __call__(self, texts: Sequence[str], headwords: Iterable[str] = ()) -> Inventory:
        """A stated alphabet stands, and text adds only what it uses often. Names are passed over."""
        lines = Counter(chain.from_iterable(map(self._letters, texts)))
        entries = Counter(chain.from_iterable(map(self._letters, map(str.lower, headwords))))
        stated, regular = self._stated, max(FEWEST_REGULAR, REGULAR * len(texts))

        def is_used(letter: str) -> bool:
            listed = entries[letter] / max(entries.total(), 1)
            if stated or script(letter) not in ("", *self._scripts):
                return lines[letter] >= regular or (entries[letter] >= FEWEST_REGULAR and listed >= CHANCE)
            return lines[letter] > CHANCE * len(texts) or listed > CHANCE / 20

        met = (letter for letter, _ in (lines + entries).most_common())
        used = [letter for letter in met if letter in stated or is_used(letter)]
        signs = Counter(chain.from_iterable(map(self._signs, texts)))
        return Inventory(
            self._scripts,
            "".join(dict.fromkeys(["'", *used, *stated]))[:MAX_LETTERS],
            "".join(sorted(sign for sign, count in signs.items() if count >= 5 * regular)),
        )


def _signs(text: str) -> list[str]:
    return [sign for sign in set(text) if unicodedata.category(sign)[0] in "PS"]


def _letters(text: str, scripts: list[str]) -> list[str]:
    """Those in words with some letter of the scripts. Sorted, so that equal texts give equal results."""
    words = WORD.findall(text.lower() if text.isupper() or text.istitle() else text[:1].lower() + text[1:])
    plain = [word for word in words if not word[0].isupper()]
    found = set("".join(plain))
    if not set(map(script, found)) <= {"", *scripts}:
        found = set("".join(word for word in plain if any(script(letter) in scripts for letter in word)))
    return sorted(set(map(folded, found)))
