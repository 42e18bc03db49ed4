"""A statistical draft: each word as the translated examples render it in that context, roughly reordered."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np
import regex
from pydantic import BaseModel

from training.crosslingual.aligning_counts import Unit, align
from training.metrics.chrf import consensus
from training.spec.translating import Cue
from training.synthesis.cues import is_label
from workbench.writing import words
from workbench.writing.text import letters

SURE = 0.3
SILENT = 0.7
"""A word is left out if it says nothing of its own more often than this."""
TRUST = 2.0
"""How many examples the wider context, or at last the dictionary, counts for."""
STEM_LETTERS = 5
CANDIDATES = 8
CLAUSE_END = regex.compile(r"\p{Terminal_Punctuation}")
NEEDLESS_SPACE = regex.compile(
    rf" (?=[\p{{Terminal_Punctuation}}\p{{Pe}}\p{{Pf}}])|(?<=[\p{{Ps}}\p{{Pi}}]) "
    rf"|(?<={words.UNSPACED.pattern}) (?={words.UNSPACED.pattern})"
)


class Linked(NamedTuple):
    """A sentence and its translation. Each of `links` is the cue that says one of `words`, if any does."""

    cues: list[Cue]
    words: list[str]
    links: list[int | None]


def link(pairs: Sequence[tuple[list[Cue], list[str]]]) -> list[Linked]:
    units = [
        ([Unit(_stem(cue), [cue.form, *cue.meanings, *_lexical(cue)]) for cue in cues], said)
        for cues, said in pairs
    ]
    return [
        Linked(cues, said, [int(np.argmax(column)) if column.max() > SURE else None for column in table.T])
        for (cues, said), table in zip(pairs, align(units), strict=True)
    ]


class Drafter(BaseModel):
    """For one direction."""

    said: dict[str, dict[str, int]]
    """For a word in a context, how often each stretch of the translation stood for it."""
    usual: dict[str, dict[str, int]]
    """For a stem, the single words that it was linked to. The empty word counts the times that none was."""
    shifts: dict[str, float]
    """For a stem, how much later in its sentence its translation comes."""
    capitals: bool

    @classmethod
    def learn(cls, examples: Sequence[Linked]) -> Self:
        said, usual = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
        moves = defaultdict(list)
        inside = {word for example in examples for word in example.words[1:]}
        forward = _leans_forward(examples)
        for cues, (first, *rest), links in examples:
            plain = [first.lower() if first.lower() in inside else first, *rest]
            stretches = _stretches(links, forward)
            for at, cue in enumerate(cues):
                for context in _contexts(cues, at):
                    said[context][" ".join(plain[place] for place in stretches[at])] += 1
                usual[_stem(cue)].update([w for w, to in zip(plain, links, strict=True) if to == at] or [""])
                if stretches[at]:
                    moves[_stem(cue)].append(
                        (fmean(stretches[at]) + 0.5) / len(plain) - (at + 0.5) / len(cues)
                    )
        return cls.model_construct(
            said=dict(said),
            usual=dict(usual),
            shifts={stem: round(sum(seen) / (len(seen) + 1), 2) for stem, seen in moves.items()},
            capitals=2 * sum(example.words[0][0].isupper() for example in examples) > len(examples),
        )

    def draft(self, cues: Sequence[Cue]) -> str:
        placed, clause = [], 0
        for at, cue in enumerate(cues):
            ends = CLAUSE_END.fullmatch(cue.form) is not None
            place = at / len(cues) + self.shifts.get(_stem(cue), 0)
            placed.append((clause, ends, place, self._render(cues, at)))
            clause += ends
        text = NEEDLESS_SPACE.sub("", " ".join(said for *_, said in sorted(placed) if said))
        return text[:1].upper() + text[1:] if self.capitals else text

    def renderings(self, cue: Cue) -> Counter[str]:
        return Counter(self.usual.get(_stem(cue)))

    def _render(self, cues: Sequence[Cue], at: int) -> str:
        cue = cues[at]
        shares = {" ".join(_lexical(cue)) if cue.glosses else cue.form: 1.0}
        for context in _contexts(cues, at):
            if seen := self.said.get(context):
                total = sum(seen.values()) + TRUST
                shares = {s: (seen.get(s, 0) + TRUST * shares.get(s, 0)) / total for s in {**shares, **seen}}
        if shares.pop("", 0) > SILENT or not shares:
            return ""
        return consensus(dict(Counter(shares).most_common(CANDIDATES)))


def _stem(cue: Cue) -> str:
    """Where no glosser segments the language, the start of a word stands in for its stem."""
    return cue.stem.casefold() or letters(cue.form)[:STEM_LETTERS] or cue.form


def _lexical(cue: Cue) -> list[str]:
    return [part for gloss in cue.glosses for part in gloss.split(".") if part and not is_label(part)]


def _contexts(cues: Sequence[Cue], at: int) -> list[str]:
    """From the widest evidence to the most particular."""
    before, form, after = (
        cues[n].form.casefold() if 0 <= n < len(cues) else "" for n in (at - 1, at, at + 1)
    )
    return [f"\t{_stem(cues[at])}", form, f"{before}\t{form}\t", f"\t{form}\t{after}"]


def _leans_forward(examples: Sequence[Linked]) -> bool:
    """Whether unlinked words mostly go with the next word, as articles do, and so tend to open a sentence."""
    lexical = (
        [at for word, at in zip(said, links, strict=True) if letters(word)] for _, said, links in examples
    )
    return sum((links[0] is None) - (links[-1] is None) for links in lexical if links) > 0


def _stretches(links: list[int | None], forward: bool) -> defaultdict[int, list[int]]:
    """The places of the words that each cue says. A word that none says goes with a linked neighbour."""
    stretches = defaultdict(list)
    for place, at in enumerate(links):
        beside = place + 1 if forward else place - 1
        if at is None and 0 <= beside < len(links):
            at = links[beside]
        if at is not None:
            stretches[at].append(place)
    return stretches
