"""Which entries are likely the same word, in time that grows in step with the dictionary."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import regex
from rapidfuzz.distance import OSA

from lexicon.documents.parts import Field, Part
from lexicon.documents.reading import headword, senses

NEIGHBOURS = 12
"""How many others an entry is compared with, of those that share a form or a meaning."""
LIKELY = 0.5
WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
BETWEEN_MEANINGS = regex.compile(r"[,;،؛，；、]")
COMMON_SHARE, COMMON_COUNT = 0.02, 20

SPELLINGS = {
    "same": "The same headword",
    "marks": "The same headword but for marks or case",
    "variant": "One has the other as a variant",
    "near": "Nearly the same spelling",
}
MEANINGS = {"same": "a shared meaning", "like": "a similar meaning", "unknown": "no meanings to compare"}


class Profile(NamedTuple):
    """What is compared of an entry."""

    id: int
    written: str
    folded: str
    forms: tuple[str, ...]
    """Its other headwords and its variants, folded."""
    numbered: bool
    meanings: tuple[tuple[str, str], ...]
    """Each gloss or definition's language, and its words."""
    classes: tuple[str, ...]
    related: tuple[str, ...]
    ref: str


class Likeness(NamedTuple):
    score: float
    one: int
    other: int
    spelling: str
    meaning: str


def profile(id_: int, entry: Part, own: Sequence[str], fold: Callable[[Field], str]) -> Profile:
    head = headword(entry, own)
    variants = [field for part in entry.of_kind("variant") for field in part.named("form")]
    forms = {fold(field) for field in (*entry.named("lexeme", "citation"), *variants) if field is not head}
    meanings = {
        (field.lang.lower(), " ".join(WORD.findall(piece.casefold())))
        for sense in senses(entry)
        for field in sense.named("gloss", "definition")
        for piece in (BETWEEN_MEANINGS.split(field.text) if field.name == "gloss" else [field.text])
    }
    return Profile(
        id_,
        head.text,
        fold(head),
        tuple(sorted(forms - {""})),
        bool(entry.text("homograph")),
        tuple(sorted(meaning for meaning in meanings if meaning[1])),
        tuple({field.text.casefold() for part in entry.walk() for field in part.named("pos")}),
        tuple(field.ref for part in entry.walk() for field in part.named("relation") if field.ref),
        entry.id,
    )


def likely(profiles: Sequence[Profile], progress: Callable[[float], None]) -> list[Likeness]:
    """Pairs that a linguist should look at, the likeliest first."""
    common, found = _common_words(profiles), {}
    for one, other in _candidates(profiles, progress):
        if (one.id, other.id) not in found and (likeness := _compare(one, other, common)):
            found[one.id, other.id] = likeness
    return sorted(found.values(), key=lambda pair: (-pair.score, pair.one, pair.other))


def _words(entry: Profile) -> set[tuple[str, str]]:
    return {(lang, word) for lang, meaning in entry.meanings for word in meaning.split()}


def _common_words(profiles: Sequence[Profile]) -> set[tuple[str, str]]:
    """The "to", "of" and "kind" of whatever languages the meanings are in."""
    counts: dict[tuple[str, str], int] = defaultdict(int)
    for entry in profiles:
        for word in _words(entry):
            counts[word] += 1
    return {word for word, count in counts.items() if count > max(COMMON_COUNT, COMMON_SHARE * len(profiles))}


def _candidates(
    profiles: Sequence[Profile], progress: Callable[[float], None]
) -> Iterator[tuple[Profile, Profile]]:
    groups: dict[object, list[Profile]] = defaultdict(list)
    for entry in profiles:
        for key in {entry.folded, *entry.forms, *entry.meanings} if entry.folded else ():
            groups[key].append(entry)
    for done, group in enumerate(groups.values()):
        if len(group) < 2:
            continue
        progress(done / len(groups))
        # In a large group, the second order brings together words that differ near their start.
        orders = [sorted(group, key=lambda entry: (entry.folded, entry.meanings))]
        if len(group) > NEIGHBOURS:
            orders.append(sorted(group, key=lambda entry: (entry.folded[::-1], entry.meanings)))
        for order in orders:
            for index, one in enumerate(order, 1):
                for other in order[index : index + NEIGHBOURS]:
                    yield (one, other) if one.id < other.id else (other, one)


def _spelling(one: Profile, other: Profile) -> tuple[str, float] | None:
    if one.folded == other.folded:
        return ("same", 0.55) if one.written == other.written else ("marks", 0.45)
    if one.folded in other.forms or other.folded in one.forms:
        return "variant", 0.4
    length = max(len(one.folded), len(other.folded))
    allowed = 0 if length < 4 else 1 if length < 9 else 2
    if (distance := OSA.distance(one.folded, other.folded, score_cutoff=allowed)) > allowed:
        return None
    return "near", 0.3 * (1 - distance / length)


def _meaning(one: Profile, other: Profile, common: set[tuple[str, str]]) -> tuple[str, float]:
    languages = {lang for lang, _ in one.meanings} & {lang for lang, _ in other.meanings}
    if not languages:
        return "unknown", 0.06
    mine, theirs = ({m for m in entry.meanings if m[0] in languages} for entry in (one, other))
    if mine & theirs:
        return "same", 0.2 + 0.2 * len(mine & theirs) / len(mine | theirs)
    mine, theirs = (
        {word for word in _words(entry) - common if word[0] in languages} for entry in (one, other)
    )
    shared = len(mine & theirs) / (min(len(mine), len(theirs)) or 1)
    return ("like", 0.15 * shared) if shared >= 0.5 else ("", -1)


def _compare(one: Profile, other: Profile, common: set[tuple[str, str]]) -> Likeness | None:
    if (spelling := _spelling(one, other)) is None:
        return None
    meaning = _meaning(one, other, common)
    score = spelling[1] + meaning[1]
    if one.classes and other.classes:
        score += -0.3 if set(one.classes).isdisjoint(other.classes) else 0.05
    # Someone has already seen both, and kept them apart.
    if (one.numbered and other.numbered and spelling[0] == "same") or (
        one.ref in other.related or other.ref in one.related
    ):
        score -= 0.3
    return Likeness(round(score, 3), one.id, other.id, spelling[0], meaning[0]) if score >= LIKELY else None
