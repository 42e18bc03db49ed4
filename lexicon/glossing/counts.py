"""What is counted in glossed text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

import msgspec

from lexicon.glossing.readings import PREFIX, ROLES, STEM, SUFFIX, ZERO, Reading, Unit
from lexicon.glossing.spelling import Spelling, exact

EDGE = ""
"""Follows the outermost morpheme."""
ANY_STEM, ANY_AFFIX = "\0stem", "\0affix"
MOST_FOR_A_KEY = 24
Seen = tuple[str, Reading, int]
"""An exact key, a reading of it, and how often it had that reading."""
Piece = tuple[str, Unit, int]
"""An exact key, a morpheme that it stands for, and in how many distinct words it does."""
T = TypeVar("T")


class Analysis(NamedTuple):
    key: str
    """Of the written word."""
    reading: Reading
    stretches: list[str]
    """Of the key, one for each unit."""
    given: bool
    """Whether a person segmented it."""


class Counts(msgspec.Struct, gc=False):
    """Keys are loose. Pairs are for written words, then for words that come segmented."""

    words: tuple[dict[str, list[Seen]], ...]
    pieces: tuple[tuple[dict[str, list[Piece]], ...], ...]
    """Each of the pair has a table for each role."""
    spread: tuple[dict[str, int], ...]
    """For each role, the number of distinct words that have a gloss."""
    follows: tuple[dict[str, dict[str, int]], ...]
    """For each role of an affix, the glosses that come next, outward, after a gloss or a class of stems."""
    classes: dict[str, str]
    """The class of each stem's gloss: its part of speech, or else its commonest affix."""
    patterns: dict[str, int]


def segments_key(forms: Iterable[str]) -> str:
    return "\0".join([exact(form).replace("\0", "") or ZERO for form in forms])


def pattern(glosses: tuple[str, ...], stem: int) -> str:
    """The glosses of the affixes, around a gap."""
    return "-".join((*glosses[:stem], "", *glosses[stem + 1 :]))


def stem_context(gloss: str) -> str:
    return "\1" + gloss


def class_context(name: str) -> str:
    return "\2" + name


def counted(analyses: Iterable[tuple[Analysis, int]], spelling: Spelling) -> Counts:
    """From each analysis and the number of times that it was seen."""
    words = [Counter[tuple[str, Reading]]() for _ in range(2)]
    pieces = [[Counter[tuple[str, Unit]]() for _ in ROLES] for _ in range(2)]
    spread = [Counter[str]() for _ in ROLES]
    follows = [defaultdict[str, Counter[str]](Counter) for _ in ROLES]
    parts_of_speech, patterns = dict[str, str](), Counter[str]()
    for (key, reading, stretches, _), times in analyses:
        units, at = reading
        words[0][key, reading] += times
        words[1][segments_key(unit.bare for unit in units), reading] += times
        patterns[pattern(reading.glosses, at)] += 1
        for index, unit in enumerate(units):
            role = reading.role(index)
            pieces[0][role][stretches[index], unit] += 1
            spread[role][unit.gloss] += 1
        if units[at].pos:
            parts_of_speech.setdefault(units[at].gloss, units[at].pos)
        for role, affixes in ((PREFIX, units[:at][::-1]), (SUFFIX, units[at + 1 :])):
            inner = stem_context(units[at].gloss)
            for gloss in [*(affix.gloss for affix in affixes), EDGE]:
                follows[role][inner][gloss] += 1
                inner = gloss
    for role in ROLES:
        pieces[0][role] = _signed(pieces[0][role], role)
        for (_, unit), times in list(pieces[0][role].items()):
            pieces[1][role][exact(unit.bare), unit] += times
        for each in pieces[1][role]:
            pieces[0][role].setdefault(each, 0)
    classes = {gloss: parts_of_speech.get(gloss) or _usual_affix(gloss, follows) for gloss in spread[STEM]}
    for role in (PREFIX, SUFFIX):
        for affix in spread[role]:
            follows[role][ANY_AFFIX].update(follows[role][affix])
        for gloss, name in classes.items():
            for context in (class_context(name), ANY_STEM):
                follows[role][context].update(follows[role][stem_context(gloss)])
    return Counts(
        tuple(_by_loose_key(each, spelling) for each in words),
        tuple(tuple(_by_loose_key(each, spelling) for each in mode) for mode in pieces),
        tuple(map(dict, spread)),
        tuple({context: dict(after) for context, after in each.items()} for each in follows),
        classes,
        dict(patterns),
    )


def _signed(pieces: Counter[tuple[str, Unit]], role: int) -> Counter[tuple[str, Unit]]:
    found = Counter[tuple[str, Unit]]()
    for (key, unit), times in pieces.items():
        found[key, unit.signed(role)] += times
    return found


def _usual_affix(gloss: str, follows: list[defaultdict[str, Counter[str]]]) -> str:
    after = follows[SUFFIX][stem_context(gloss)], follows[PREFIX][stem_context(gloss)]
    return max(((n, affix) for each in after for affix, n in each.items() if affix), default=(0, ""))[1]


def _by_loose_key(
    counts: Mapping[tuple[str, T], int], spelling: Spelling
) -> dict[str, list[tuple[str, T, int]]]:
    """Commonest first."""
    found: dict[str, list[tuple[str, T, int]]] = {}
    for (key, value), times in sorted(counts.items(), key=lambda item: -item[1]):
        if len(others := found.setdefault(spelling.loose(key), [])) < MOST_FOR_A_KEY:
            others.append((key, value, times))
    return found
