"""Carrying a translation's tags, names and dependency tree across a word alignment."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from training.crosslingual.aligning import Link

SURE = 0.5
"""The score from which a link carries a label."""
LEAST_COVERED = 0.35
"""The share of a sentence's words that must have such a link. With fewer, the translation is loose."""
WIDEST_GAP = 1
"""Words that a name may hold besides those linked to it, as "de" in "Banque de France"."""
OUTSIDE, ROOT, UNKNOWN_RELATION = "O", "root", "dep"


@dataclass(frozen=True)
class Annotated:
    """A sentence's words. Each other field is empty, or has a value for each word."""

    words: Sequence[str]
    tags: Sequence[str] = ()
    """Parts of speech: "" where one is unknown."""
    names: Sequence[str] = ()
    """In IOB2: "" where it is unknown whether a word is in a name."""
    heads: Sequence[int] = ()
    """As in CoNLL-U: words count from 1, and the root's head is 0."""
    relations: Sequence[str] = ()

    @classmethod
    def of(cls, pos: Mapping[str, Any] | None = None, ner: Mapping[str, Any] | None = None) -> Self:
        """From the `data` of one or both of a sentence's annotations. Names need the same tokens as tags."""
        pos, ner = pos or {}, ner or {}
        words = (pos or ner)["tokens"]
        names = ner["tags"] if ner.get("tokens") == words else ()
        return cls(words, pos.get("tags", ()), names, pos.get("heads", ()), pos.get("relations", ()))


def project(words: Sequence[str], translation: Annotated, links: Sequence[Link]) -> Annotated:
    """The language's `words` with whatever the translation has. `links` align them to `translation.words`."""
    sure = [link for link in links if link.score >= SURE]
    tags: list[str] = []
    if translation.tags:
        tags = ["" if link is None else translation.tags[link.other] for link in best(len(words), sure)]
    found = names(len(words), translation.names, sure) if translation.names else []
    heads, relations = _tree(len(words), translation, sure) if translation.heads and words else ([], [])
    return Annotated(words, tags, found, heads, relations)


def is_close(words: Sequence[str], links: Sequence[Link]) -> bool:
    """Whether enough of the language's words are surely linked for projected labels to be trusted."""
    places = {at for at, word in enumerate(words) if any(map(str.isalnum, word))}
    linked = places.intersection(link.own for link in links if link.score >= SURE)
    return bool(places) and len(linked) >= LEAST_COVERED * len(places)


def best(count: int, links: Iterable[Link]) -> list[Link | None]:
    """For each of the language's words, its surest link."""
    found = {link.own: link for link in sorted(links, key=lambda link: link.score)}
    return [found.get(at) for at in range(count)]


def spans(tags: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """The start, end and type of each name in IOB2."""
    start = 0
    for end in range(1, len(tags) + 1):
        if end == len(tags) or tags[start] in (OUTSIDE, "") or tags[end] != f"I-{tags[start][2:]}":
            if tags[start] not in (OUTSIDE, ""):
                yield start, end, tags[start][2:]
            start = end


def names(count: int, theirs: Sequence[str], links: Sequence[Link]) -> list[str]:
    """Each name crosses as one span, in any order of its words.

    A word without a link is in no name only if every name has crossed whole, and is otherwise unknown.
    """
    partners = [link and link.other for link in best(count, links)]
    found = [OUTSIDE if other is not None and theirs[other] == OUTSIDE else "" for other in partners]
    in_names = {at for at, other in enumerate(partners) if other is not None and not found[at]}
    whole = "" not in theirs
    for start, end, kind in spans(theirs):
        places = [at for at, other in enumerate(partners) if other is not None and start <= other < end]
        between = [at for at in range(places[0], places[-1]) if at not in places] if places else []
        if not places or len(between) > WIDEST_GAP or not in_names.isdisjoint(between):
            whole = False
            continue
        first, last = places[0], places[-1]
        found[first : last + 1] = [f"B-{kind}", *[f"I-{kind}"] * (last - first)]
        whole &= len({partners[at] for at in places}) == end - start
    return [tag or OUTSIDE for tag in found] if whole else found


def _tree(count: int, translation: Annotated, links: Sequence[Link]) -> tuple[list[int], list[str]]:
    """One root and no cycle, whatever the links (after Hwa et al., 2005).

    Each word of the translation has at most one counterpart, which hangs from that of its nearest ancestor
    that has one. Any other word hangs from a neighbour by the relation `dep`.
    """
    chosen = [link for link in best(count, links) if link]
    counterpart = {link.other: link.own for link in sorted(chosen, key=lambda link: link.score)}

    def ancestors(other: int) -> list[int]:
        found: list[int] = []
        while (other := translation.heads[other] - 1) >= 0 and len(found) < len(translation.heads):
            found.append(other)
        return found

    above = {other: ancestors(other) for other in counterpart}
    top = min(above, key=lambda other: (len(above[other]), other), default=None)
    root = 0 if top is None else counterpart[top]
    placed = sorted(counterpart.values()) or [root]
    heads = [min(placed, key=lambda other: abs(other - at)) for at in range(count)]
    relations = [UNKNOWN_RELATION] * count
    for link in chosen:
        heads[link.own] = counterpart[link.other]
    for other, at in counterpart.items():
        nearer = (each for each in above[other] if each in above and len(above[each]) < len(above[other]))
        head = next(nearer, None)
        heads[at] = root if head is None else counterpart[head]
        # A relation is true only of the two words that it joined.
        if head == translation.heads[other] - 1 and translation.relations:
            relations[at] = translation.relations[other]
    heads[root], relations[root] = -1, ROOT
    return [head + 1 for head in heads], relations
