"""The text that pretraining learns from: which kinds, and how much of each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from random import Random
from typing import get_args

from pydantic import JsonValue

from training.spec import needs
from training.spec.events import Choice
from training.spec.languages import ENGLISH, written_language
from training.spec.options import Options, TextKind
from training.spec.rows import TextRow
from training.synthesis import english, pseudo_text
from training.synthesis.lexicon import Lexicon
from training.synthesis.similarity import RELATED, Profile
from training.synthesis.usage import Usage
from workbench.errors import Refusal
from workbench.writing import tags
from workbench.writing.romanising import romanised

TEMPERATURE = 3.0
OWN_SHARE = 0.6
"""The least that the project's text gets, unless the temperature is given."""
MOST_REPEATS = 4
"""Passes over a small source for one over the project's text, unless the temperature is given."""
LONGEST = 20_000
"""Characters in a document: far more than a model reads at once, and few enough to shuffle a whole book."""
PLENTY = 1_000_000
"""Characters of real text beyond which synthetic text is left out."""
USAGE_WORDS = 100_000
"""Of real text, which choose among the senses in synthetic text."""
FEWEST_TEST_LINES = 5
ASKED = "you asked for it"


@dataclass(frozen=True)
class Source:
    kind: TextKind
    name: str
    documents: list[str]
    pairs: list[tuple[str, str]] = field(default_factory=list)
    """The project's language and a gloss language. Only parallel text has them, and it has no documents."""
    share: float = 0.0

    @property
    def size(self) -> int:
        """In characters."""
        return sum(map(len, self.documents)) + sum(len(ours) + len(theirs) for ours, theirs in self.pairs)


class Blend:
    def __init__(self, data: needs.Texts, options: Options, seed: int) -> None:
        data.check(options)
        self.data, self.options, self.seed = data, options, seed
        self.choices: list[Choice] = []
        self.notes: list[str] = []
        self.own: dict[str, list[TextRow]] = defaultdict(list)
        for row in data.train:
            self.own[row.language].append(row)
        self.replay_test = self._english_test()
        self.related = self._related()
        self.sources = self._shared(self._chosen())
        self.notes += [
            f"{source.share:.1%} of the training is {source.name}: {source.size:,} characters in "
            + (f"{len(source.pairs):,} pairs." if source.pairs else f"{len(source.documents):,} documents.")
            for source in self.sources
        ]
        spelt = "".join([*data.alphabet, *(word.headword for words in data.words.values() for word in words)])
        self.letters = "".join(sorted({*spelt, *spelt.upper(), *spelt.lower()}))

    def _choose(self, name: str, value: JsonValue, reason: str) -> None:
        self.choices.append(Choice(name=name, value=value, reason=reason))

    def _english_test(self) -> list[str]:
        """Never a part of the replayed text, on which a model gains while it forgets the rest."""
        if len(self.data.english_test) >= FEWEST_TEST_LINES:
            return self.data.english_test
        self.notes.append(
            "What English lost is measured on Kusanya's own short, model-written sample. To use your own, "
            "import an English test set (--as sentences --language en --split test)."
        )
        return english.paragraphs("test")

    def _related(self) -> list[str]:
        """Keys of `data.foreign`."""
        named, kinds = self.options.related, self.options.texts
        candidates = {key: rows for key, rows in self.data.foreign.items() if key != ENGLISH}
        ours = [Profile([row.text for row in rows]) for rows in self.own.values() if candidates]
        scores = {
            key: max(map(Profile([row.text for row in rows]).similarity, ours))
            for key, rows in candidates.items()
        }
        ranked = sorted(scores, key=lambda key: -scores[key])
        if ranked:
            listed = ", ".join(f"{self._name(key)} ({self._tag(key)}) {scores[key]:.2f}" for key in ranked)
            self.notes.append(f"Similarity to the project's text, from 0 to 1: {listed}.")
        if kinds and "related" not in kinds:
            return []
        if named is not None:
            chosen, reason = list(dict.fromkeys(map(written_language, named))), ASKED
        elif chosen := [key for key in ranked if scores[key] >= RELATED]:
            reason = f"a similarity of {RELATED} or more marks a close language"
        elif kinds:
            chosen, reason = ranked[:1], f"it is the most similar, though below {RELATED}"
        elif ranked:
            reason = f"no imported language has a similarity of {RELATED} or more"
        else:
            reason = "no text in a related language has been imported (--as sentences --language TAG)"
        self._choose("related", [self._tag(key) for key in chosen], reason)
        return chosen

    def _chosen(self) -> list[Source]:
        makers = {
            "own": self._own_text,
            "related": self._related_text,
            "replay": self._replay,
            "parallel": self._parallel,
            "romanised": self._romanised,
            "synthetic": self._synthetic,
        }
        asked, reason = self.options.texts, "these are all the kinds that the project has"
        kinds = [kind for kind in get_args(TextKind) if self.data.has(kind) and kind in (asked or [kind])]
        if not asked and "synthetic" in kinds and sum(len(row.text) for row in self.data.train) > PLENTY:
            kinds.remove("synthetic")
            reason = "the project has these, and enough real text to do without synthetic text"
        sources = [source for kind in kinds for source in makers[kind]() if source.size]
        found: list[JsonValue] = list(dict.fromkeys(source.kind for source in sources))
        if asked and "synthetic" in asked and "synthetic" not in found:
            raise Refusal(
                "The dictionary translates too few words of the gloss language's text to make synthetic "
                "text: import more words (--as dictionary), or plainer text (--as sentences --language TAG)."
            )
        self._choose("texts", found, ASKED if asked else reason)
        return sources

    def _own_text(self) -> Iterator[Source]:
        for tag, rows in self.own.items():
            yield Source("own", f"the project's text in {tags.name(tag)}", documents(rows))

    def _related_text(self) -> Iterator[Source]:
        for key in self.related:
            yield Source("related", f"related text in {self._name(key)}", documents(self._foreign(key)))

    def _replay(self) -> Iterator[Source]:
        """English, and the gloss languages, which a model must keep if it is to translate or transfer."""
        glossed_in = {
            *self.data.words,
            *(written_language(row.translation_language) for row in self.data.pairs),
        }
        for key in self.data.foreign:
            if key != ENGLISH and key in glossed_in and key not in self.related:
                yield Source("replay", f"replay of {self._name(key)}", documents(self._foreign(key)))
        imported, built_in = documents(self._foreign(ENGLISH)), english.paragraphs("replay")
        if sum(map(len, imported)) >= sum(map(len, built_in)):
            yield Source("replay", "replay of English", imported)
        else:
            self.notes.append(
                "The project has little English to replay, so Kusanya's own short, model-written sample is "
                "added. To keep more of the model's English, import some (--as sentences --language en)."
            )
            yield Source("replay", "replay of English", imported + built_in)

    def _parallel(self) -> Iterator[Source]:
        pairs = dict.fromkeys((row.text, row.translation) for row in self.data.pairs)
        yield Source("parallel", "parallel text", [], list(pairs))

    def _romanised(self) -> Iterator[Source]:
        for tag, rows in self.own.items():
            if tag in self.data.unromanised:
                texts = [romanised(document, tag) for document in documents(rows)]
                yield Source("romanised", f"romanised {tags.name(tag)}", texts)

    def _synthetic(self) -> Iterator[Source]:
        random, made = Random(self.seed), []
        for key, words in self.data.words.items():
            if not (lines := [row.text for row in self._foreign(key)]):
                continue
            for tag, rows in self.own.items():
                if spelt := [
                    word for word in words if written_language(word.language) == written_language(tag)
                ]:
                    usage = Usage([row.text for row in rows], [word.headword for word in spelt], USAGE_WORDS)
                    texts, coverage = pseudo_text.rewritten(Lexicon(spelt, usage), lines, random)
                    made += texts
                    self.notes.append(
                        f"The dictionary puts {coverage:.0%} of the words of the {self._name(key)} text into "
                        f"{tags.name(tag)}, and rewrites {len(texts):,} of its lines."
                    )
        yield Source("synthetic", "synthetic text", made)

    def _foreign(self, key: str) -> list[TextRow]:
        """The gate withholds an imported test set, but does not know the built-in one."""
        tested = set(self.replay_test)
        return [row for row in self.data.foreign.get(key, []) if row.text not in tested]

    def _tag(self, key: str) -> str:
        return self.data.foreign[key][0].language

    def _name(self, key: str) -> str:
        return tags.name(self._tag(key))

    def _shared(self, sources: list[Source]) -> list[Source]:
        if temperature := self.options.temperature:
            self._choose("temperature", temperature, ASKED)
            weights = [source.size ** (1 / temperature) for source in sources]
        else:
            self._choose(
                "temperature",
                TEMPERATURE,
                f"it lifts small sources, while the project's text keeps {OWN_SHARE:.0%} or more and nothing "
                f"is repeated over {MOST_REPEATS} times as often",
            )
            weights = _guarded(sources)
        total = sum(weights)
        return [
            replace(source, share=weight / total) for source, weight in zip(sources, weights, strict=True)
        ]


def _guarded(sources: Sequence[Source]) -> list[float]:
    """Weights by temperature, within `MOST_REPEATS` and `OWN_SHARE`."""
    sizes, own = [source.size for source in sources], [source.kind == "own" for source in sources]
    main = max(zip(own, sizes, strict=True))[1]
    weights = [min((size / main) ** (1 / TEMPERATURE), MOST_REPEATS * size / main) for size in sizes]
    ours = sum(weight for weight, is_own in zip(weights, own, strict=True) if is_own)
    room, others = ours * (1 - OWN_SHARE) / OWN_SHARE, sum(weights) - ours
    scale = room / others if 0 < room < others else 1
    return [weight if is_own else weight * scale for weight, is_own in zip(weights, own, strict=True)]


def documents(rows: Iterable[TextRow]) -> list[str]:
    """Each document's lines in order, one below the other. A very long one is cut between lines."""
    found: list[list[str]] = []
    for number, lines in groupby(rows, lambda row: row.document):
        size = LONGEST
        for row in lines:
            if not number or size + len(row.text) > LONGEST:
                found.append([])
                size = 0
            found[-1].append(row.text)
            size += len(row.text) + 1
    return list(dict.fromkeys("\n".join(lines) for lines in found))
