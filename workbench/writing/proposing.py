"""Guessing an alphabet from words, for a linguist to correct."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

import icu
import regex

from workbench.errors import Refusal
from workbench.writing.alphabet import MAX_LETTER, MAX_LETTERS, Alphabet, likely_confusables
from workbench.writing.folding import APOSTROPHES, MARK, any_of, unmarked
from workbench.writing.ordering import by_letter, collator
from workbench.writing.text import normalise

WORD = regex.compile(rf"[\p{{L}}\p{{M}}]+(?:[{APOSTROPHES}][\p{{L}}\p{{M}}]+)*")
CHARACTER = regex.compile(r"(\P{M})(\p{M}*)")
IDEOGRAPH = regex.compile(r"\p{Han}")
VOWELS = "aeiouɛɔəɨʉɩʊæøаеиоуыэюя"
# Dots, hooks and the like make letters, on however many they stand. Others do on consonants, as in ñ and č.
MAKES_LETTERS = "\u0308\u031b\u0323\u0327\u0328\u0331"
MAKES_CONSONANTS = "\u0302\u0303\u0307\u030c"
TONE_BEARERS = 3
"""A mark on this many different letters is a tone or an accent, and no part of them."""
USUAL_DIGRAPH = r"[bcdgkpstz]h|m[bpv]|n[cdgjktyz]|ŋ[gkm]|kp|gb|t[sʃ]|d[zʒ]|д[жз]"
MODIFIED = regex.compile(rf"(?:{USUAL_DIGRAPH}|[^{VOWELS}])[{APOSTROPHES}ʰʷʲˤъьӏ]")
STARTING_DIGRAPH = regex.compile(USUAL_DIGRAPH)
DIGRAPH_SHARE = 0.003
LETTER_SHARE = 0.0005
BOUND = 0.95


def propose(texts: Iterable[str], tag: str) -> Alphabet:
    text = unicodedata.normalize("NFD", _one_apostrophe("\n".join(texts).lower()))
    written = _in_main_script(set(WORD.findall(text)))
    characters = Counter(found for word in written for found in CHARACTER.findall(word))
    tones = _tones(characters)
    words = [_toneless(word, tones) for word in written]
    enough = max(1, len(words) * LETTER_SHARE)
    letter = regex.compile(rf"{any_of(_digraphs(words)).pattern}|.{MARK.pattern}*", regex.V1)
    counts = Counter(found for word in words for found in letter.findall(word))
    commonest = counts.most_common(MAX_LETTERS)
    letters = [normalise(each) for each, count in commonest if count >= enough and _is_letter(each)]
    if not letters:
        raise Refusal("There are no words in an alphabet to go by: import some first, or type the letters.")
    key, finely = by_letter(tag).getSortKey, collator(tag).getSortKey
    letters.sort(key=lambda each: (key(each[0]), finely(each[0]), finely(each)))
    marked = {
        normalise(base + marks)
        for (base, marks), count in characters.most_common(MAX_LETTERS // 4)
        if count >= enough and all(map(MARK.match, marks))
    }
    return Alphabet(letters, likely_confusables(letters, sorted(marked - set(letters), key=finely)))


def _in_main_script(words: set[str]) -> list[str]:
    """Text quotes names in other scripts. Sorted, so that the same words always give the same proposal."""
    scripts = {
        word: icu.Script.getScript(word.lstrip(APOSTROPHES)[:1] or word[0]).getName()
        for word in sorted(words)
    }
    main = dict(Counter(scripts.values()).most_common(1))
    return [word for word, script in scripts.items() if script in main]


def _tones(characters: Iterable[tuple[str, str]]) -> set[str]:
    bearers = defaultdict(set)
    for base, marks in characters:
        for mark in MARK.findall(marks):
            bearers[mark].add(base)
    return {mark for mark, bases in bearers.items() if len(bases) >= TONE_BEARERS} - set(MAKES_LETTERS)


def _toneless(word: str, tones: set[str]) -> str:
    def bare(found: regex.Match[str]) -> str:
        base, marks = found.groups()
        kept = MAKES_CONSONANTS if base.isascii() and base not in VOWELS else ""
        return base + "".join(mark for mark in marks if mark not in tones or mark in kept)

    return word if word.isascii() else CHARACTER.sub(bare, word)


def _digraphs(words: list[str]) -> list[str]:
    """Usual pairs that begin words, modified letters, and pairs whose first half never stands alone."""
    counts = Counter(found for word in words for found in MODIFIED.findall(word))
    counts.update(found[0] for word in words if (found := STARTING_DIGRAPH.match(word)))
    singles = Counter("".join(words))
    pairs = Counter(word[at : at + 2] for word in words for at in range(len(word) - 1))
    counts.update({p: n for p, n in pairs.items() if n >= max(10, BOUND * singles[p[0]]) and p.isalpha()})
    shares = {digraph: LETTER_SHARE if MODIFIED.fullmatch(digraph) else DIGRAPH_SHARE for digraph in counts}
    return [d for d, share in shares.items() if counts[d] >= max(2, len(words) * share) and d[0].isalpha()]


def _is_letter(spelling: str) -> bool:
    """Vowel signs and ideographs need no listing."""
    first = unmarked(spelling)[:1]
    return (
        (first.isalpha() or first in set(APOSTROPHES))
        and len(spelling) <= MAX_LETTER
        and not IDEOGRAPH.match(first)
    )


def _one_apostrophe(text: str) -> str:
    """Spelt with the apostrophe that it uses most."""
    return text.translate(str.maketrans(dict.fromkeys(APOSTROPHES, max(APOSTROPHES, key=text.count))))
