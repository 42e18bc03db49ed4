"""How a sentence is put to a sequence-to-sequence model: in few tokens, and mostly in words that it knows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

import regex
from rapidfuzz import fuzz

from training.crosslingual.aligning_counts import Unit, align
from training.spec.translating import Cue
from training.synthesis.cues import is_label
from training.synthesis.drafts import Drafter
from workbench.writing.text import letters, normalise

OR = "|"
INTO_OWN = "⇒"
FEWEST_USES = 4
"""Of a label, for it to have a token of its own."""
FAMILIAR = 3
"""A stem in more translated examples than this needs no help from the dictionary."""
MOST_ALTERNATIVES = 2
LONGEST_MEANING = 4
USUAL_SHARE = 0.3
SAME_WORD, ALIKE_NAME = 75, 55
LIKE_WORDS = 4
PLACEHOLDER = regex.compile(r"<.+>")
"""A gloss such as `<place>`, which says only that its word is a name."""


def glossed(cues: Sequence[Cue], drafter: Drafter, labels: Collection[str]) -> str:
    """As in `1SG.NOM REFL duty | job to go PFV MSG .`"""
    return " ".join(_word(cue, drafter, labels) for cue in cues)


def drafted(cues: Sequence[Cue], drafter: Drafter) -> str:
    """The sentence, and a draft in the project's language to copy from."""
    return f"{' '.join(cue.form for cue in cues)} {INTO_OWN} {drafter.draft(cues)}"


def common_labels(pairs: Sequence[tuple[list[Cue], list[str]]]) -> dict[str, dict[str, float]]:
    """Each common label, with the words that tend to translate it and how often each does."""
    uses = Counter(part for cues, _ in pairs for cue in cues for part in _parts(cue.glosses, None))
    kept = {part for part, count in uses.items() if is_label(part) and count >= FEWEST_USES}
    parts = [[part for cue in cues for part in _parts(cue.glosses, kept)] or [""] for cues, _ in pairs]
    units = [[Unit(part, [] if is_label(part) else [part]) for part in sentence] for sentence in parts]
    said = [words for _, words in pairs]
    links = defaultdict[str, Counter[str]](Counter)
    for sentence, words, table in zip(parts, said, align(list(zip(units, said, strict=True))), strict=True):
        for part, row in zip(sentence, table.tolist(), strict=True):
            if part in kept:
                for word, chance in zip(words, row, strict=True):
                    links[part][word.lower() if len(word) > 1 else word] += chance
    # Taking one link off each leaves out the words that a label met by chance.
    return {
        label: {word: (n - 1) / uses[label] for word, n in links[label].most_common(LIKE_WORDS) if n > 1}
        for label in sorted(kept)
    }


def _word(cue: Cue, drafter: Drafter, labels: Collection[str]) -> str:
    unknown = cue.form in cue.glosses
    parts = list(_parts([_as_name(gloss) if gloss == cue.form else gloss for gloss in cue.glosses], labels))
    lexical = [at for at, part in enumerate(parts) if not is_label(part)]
    if not lexical or not letters(cue.form):
        return " ".join(parts) or cue.form
    seen = drafter.renderings(cue)
    # A link seen once is often chance, unless the word is a name or there is nothing better.
    offered = [
        word
        for word, count in seen.most_common(2)
        if count >= USUAL_SHARE * seen.total()
        and (count > 1 or unknown or fuzz.ratio(letters(word), letters(cue.form)) >= ALIKE_NAME)
        and letters(word)
    ]
    offered += [" ".join(p for p in _parts([gloss], ()) if not is_label(p)) for gloss in cue.rivals]
    if seen.total() <= FAMILIAR:
        offered += [meaning for meaning in cue.meanings if len(meaning.split()) <= LONGEST_MEANING]
    if any(map(PLACEHOLDER.fullmatch, cue.glosses)) and not offered:
        offered.append(_as_name(cue.stem))
    known, added = [parts[at] for at in lexical], list[str]()
    for other in offered:
        if len(added) < MOST_ALTERNATIVES and not all(_among(word, known) for word in other.split()):
            known += other.split()
            added.append(f"{OR} {other}")
    end = lexical[-1] + 1
    return " ".join([*parts[:end], *added, *parts[end:]])


def _as_name(form: str) -> str:
    """Without the tone marks and dots that a translation would leave off."""
    return normalise(letters(form)).capitalize() or form


def _among(word: str, known: list[str]) -> bool:
    return any(fuzz.ratio(letters(word), letters(other)) >= SAME_WORD for other in known)


def _parts(glosses: list[str], labels: Collection[str] | None) -> Iterator[str]:
    """`go.PFV.MSG` is `go` and `PFV.MSG`, or three parts if that is not one of the `labels`."""
    for gloss in glosses:
        parts = [part for part in gloss.replace("_", ".").strip("<>").split(".") if part] or [gloss]
        for grammar, group in groupby(parts, is_label):
            run = list(group)
            whole = ".".join(run)
            yield from [whole] if grammar and (labels is None or whole in labels) else run
