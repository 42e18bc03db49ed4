"""What a finite-state analyser says of a word, as morphemes."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz.distance import LCSseq, Prefix

from lexicon.glossing import transducers
from lexicon.glossing.readings import PREFIX, SUFFIX, ZERO, Reading, Unit, is_grammatical
from lexicon.glossing.spelling import CACHED, PLAIN, exact, written
from workbench.errors import Refusal

MOST_MEGABYTES = 200
MOST = 8
PART = regex.compile(r"<([^<>]+)>|\[\+?([^\[\]]+?)\+?\]|([+=~#-]*)([^+=~#<\[-]+)")
# As Giella and Apertium analysers name them.
PART_OF_SPEECH = regex.compile(
    "n|v|a|adj|adv|noun|verb|pron|prn|num|det|adp|po|pr|prep|postp|pcle|interj|cc|cs|conj|propn|np|vblex",
    regex.I,
)


class Parse(NamedTuple):
    """`na+kori+V+Pst` has the lemma `kori`, the part of speech `V`, and a tag on each side."""

    before: list[str]
    lemma: str
    pos: str
    after: list[str]

    def is_spelt_in(self, word: str) -> bool:
        """If not, the lemma may be a gloss."""
        lemma = PLAIN.key(self.lemma)
        return 2 * LCSseq.similarity(lemma, PLAIN.key(word)) > len(lemma)

    def reading(self, word: str, stem: Unit) -> Reading:
        """The tags go to what is left of the word around the lemma, or else to the stem."""
        key, lemma = exact(word), exact(self.lemma)
        start = max(range(len(key) if self.before else 1), key=lambda at: Prefix.similarity(key[at:], lemma))
        end = start + Prefix.similarity(key[start:], lemma)
        if end == start or not self.is_spelt_in(word):
            start, end = 0, len(key)
        while end < len(key) and unicodedata.combining(key[end]):
            end += 1
        before, after = (
            [Unit(written(stretch) or ZERO, ".".join(tags)).signed(role)] if tags else []
            for stretch, tags, role in ((key[:start], self.before, PREFIX), (key[end:], self.after, SUFFIX))
        )
        return Reading((*before, stem, *after), len(before))


class Analyser:
    def __init__(self, data: bytes) -> None:
        if len(data) > MOST_MEGABYTES << 20:
            raise Refusal(f"The analyser is larger than {MOST_MEGABYTES} MB: give a smaller one.")
        try:
            self.transducer = transducers.read(data)
        except ValueError as error:
            raise Refusal(
                f"This is not an analyser that can be read, since {error}: give an HFST file or AT&T text."
            ) from None
        letters = [symbol for symbol in self.transducer.reads if not symbol.startswith("@")]
        self._longest = min(max(map(len, letters), default=1), 16) or 1
        self.parses = lru_cache(CACHED)(self._parses)

    def _parses(self, word: str) -> list[Parse]:
        """Best first, for the first way of writing the word that the analyser accepts."""
        key = exact(word)
        apostrophes = (key.replace("'", each) for each in "'’ʼ")
        spellings = (word, word.lower(), *apostrophes, word.capitalize(), PLAIN.loose(key))
        for text in dict.fromkeys(unicodedata.normalize(f, s) for s in spellings for f in ("NFC", "NFD")):
            outputs = self.transducer.outputs(text, self._longest)[:MOST]
            if parses := [parse for _, symbols in outputs if (parse := _parse(symbols))]:
                return parses
        return []


def _parse(symbols: tuple[str, ...]) -> Parse | None:
    """Analysers write `kori+V+Pst`, `kori<v><pst>`, `kori[V][PST]` or `CAUS-tire=OBJ`."""
    named = {symbol.strip("+-=") for symbol in symbols if len(symbol) > 2}
    parts = [
        (written(angled or squared or plain), bool(angled or squared) or plain in named)
        for angled, squared, _, plain in PART.findall("".join(symbols))
    ]
    if not parts:
        return None
    at = min(range(len(parts)), key=lambda n: (parts[n][1], is_grammatical(parts[n][0]), -len(parts[n][0])))
    if not parts[0][1] and not is_grammatical(parts[0][0]) and not parts[at][0].islower():
        at = 0
    tags = [text.upper() if is_tag or text.istitle() else text for text, is_tag in parts]
    pos = parts[at + 1][0] if tags[at + 1 :] and PART_OF_SPEECH.fullmatch(tags[at + 1]) else ""
    return Parse(tags[:at], parts[at][0], pos, tags[at + 1 + bool(pos) :])


def check(data: bytes) -> str:
    """A sentence that describes the analyser, or a refusal."""
    transducer = Analyser(data).transducer
    if sum(bool(regex.fullmatch(r"\+\w+|<\w+>|\[\w+\]", symbol)) for symbol in transducer.reads) > 1:
        raise Refusal("This transducer reads tags, so it generates words: invert it, as with `hfst-invert`.")
    return f"An {transducer.kind} analyser with {transducer.size:,} arcs."
