"""Which entries are likely the same word, in time that grows in step with the dictionary."""

from collections import Counter, defaultdict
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
COMMON_SHARE = 0.02
BOUND = ("-", "=")

SPELLINGS = {
    "same": "The same headword",
    "marks": "The same headword but for marks or case",
    "variant": "One has the other as a variant",
    "near": "Nearly the same spelling",
}
MEANINGS = {
    "same": "a shared meaning",
    "like": "a similar meaning",
    "mixed": "meanings that agree in only some languages",
    "unknown": "no meanings to compare",
}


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
    common, found = _common(profiles), {}
    for one, other in _candidates(profiles, progress):
        if (one.id, other.id) not in found and (likeness := _compare(one, other, common)):
            found[one.id, other.id] = likeness
    return sorted(found.values(), key=lambda pair: (-pair.score, pair.one, pair.other))


def _words(entry: Profile) -> set[tuple[str, str]]:
    return {(lang, word) for lang, meaning in entry.meanings for word in meaning.split()}


class _Common(NamedTuple):
    words: set[tuple[str, str]]
    """The "to", "of" and "kind" of whatever languages the meanings are in."""
    meanings: set[tuple[str, str]]
    """Those that many entries have, such as "a man's name"."""


def _common(profiles: Sequence[Profile]) -> _Common:
    words = Counter(word for entry in profiles for word in _words(entry))
    meanings = Counter(meaning for entry in profiles for meaning in entry.meanings)
    return _Common(
        {word for word, count in words.items() if count > max(NEIGHBOURS, COMMON_SHARE * len(profiles))},
        {meaning for meaning, count in meanings.items() if count > NEIGHBOURS},
    )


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


def _meaning(one: Profile, other: Profile, common: _Common, spelling: str) -> tuple[str, float] | None:
    languages = {lang for lang, _ in one.meanings} & {lang for lang, _ in other.meanings}
    if not languages:
        return "unknown", 0.06
    mine, theirs = ({m for m in entry.meanings if m[0] in languages} for entry in (one, other))
    if spelling == "near" and mine & theirs <= common.meanings:
        return None
    words = [{w for w in _words(entry) - common.words if w[0] in languages} for entry in (one, other)]
    overlap = len(words[0] & words[1]) / (min(map(len, words)) or 1)
    if not mine & theirs and overlap < 0.5:
        return None
    # Homographs can share a gloss in one language, as when both are borrowed from it.
    if languages - {lang for lang, _ in mine & theirs | words[0] & words[1]}:
        return "mixed", -0.01
    return (
        ("same", 0.2 + 0.2 * len(mine & theirs) / len(mine | theirs))
        if mine & theirs
        else ("like", 0.15 * overlap)
    )


def _attachment(entry: Profile) -> tuple[bool, bool]:
    return entry.written.startswith(BOUND), entry.written.endswith(BOUND)


def _compare(one: Profile, other: Profile, common: _Common) -> Likeness | None:
    if not (spelling := _spelling(one, other)) or not (meaning := _meaning(one, other, common, spelling[0])):
        return None
    score = spelling[1] + meaning[1]
    if one.classes and other.classes:
        score += -0.4 if set(one.classes).isdisjoint(other.classes) else 0.05
    if _attachment(one) != _attachment(other):
        score -= 0.25
    if one.ref in other.related or other.ref in one.related:
        score -= 0.3
    # FLEx numbers every repeated headword, so numbers tell entries apart only where meanings do not agree.
    if one.numbered and other.numbered and spelling[0] == "same" and meaning[0] != "same":
        score -= 0.3
    return Likeness(round(score, 3), one.id, other.id, spelling[0], meaning[0]) if score >= LIKELY else None
